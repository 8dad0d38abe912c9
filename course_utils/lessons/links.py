"""Keep Markdown links working when a page moves into the working copy."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

# Code comes first so that `tools[name](query)` inside it is not taken for a link.
CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`\n]*`|(?P<label>!?\[(?P<text>[^\[\]]*)\])\((?P<target>[^()\s]+)\)", re.DOTALL
)


def is_relative(target: str) -> bool:
    return not re.match(r"[A-Za-z][\w+.-]*:|[#/]", target)


def relink(markdown: str, page: str, new_place: Mapping[str, str], root: Path) -> str:
    """Point links at the new places; a link to something left behind becomes plain text."""

    def replace(match: re.Match[str]) -> str:
        if not match["target"] or not is_relative(match["target"].lstrip("#")):
            return match[0]
        path, hash_sign, fragment = match["target"].partition("#")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page
        if target not in new_place:
            return match["text"]
        if fragment and target.endswith(".md"):
            fragment = _anchors(root / target).get(fragment, fragment)
        folder = posixpath.dirname(f"/{new_place[page]}")
        link = path and posixpath.relpath(f"/{new_place[target]}", folder)
        return f"{match['label']}({link}{hash_sign}{fragment})"

    return CODE_OR_LINK.sub(replace, markdown)


def jupyter_anchor(heading: str) -> str:
    return heading.replace("`", "").strip().replace(" ", "-")


def _anchors(page: Path) -> dict[str, str]:
    """JupyterLab's name for each heading, by the name that a repository's web page gives it."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    anchors = map(jupyter_anchor, headings)
    return {re.sub(r"[^\w-]", "", anchor.lower()): quote(anchor) for anchor in anchors}
