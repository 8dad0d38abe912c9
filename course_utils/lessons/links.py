"""Markdown's links and headings, and keeping links working when a page moves or is translated."""

import posixpath
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from course_utils.paths import COURSE_ROOT

# Code comes first so that `tools[name](query)` inside it is not taken for a link.
CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`\n]*`|(?P<label>!?\[(?P<text>[^\[\]]*)\])\((?P<target>[^()\s]+)\)", re.DOTALL
)
CODE_OR_HEADING = re.compile(r"(?s:^```.*?^```)|^#+ (.+)", re.MULTILINE)


def is_relative(target: str) -> bool:
    return not re.match(r"[A-Za-z][\w+.-]*:|[#/]", target)


def relink(
    markdown: str,
    page: str,
    new_place: Mapping[str, str],
    root: Path = COURSE_ROOT,
    anchors_in: Callable[[str], Mapping[str, str]] | None = None,
) -> str:
    """Point links at the new places; a link to something left behind becomes plain text.

    `anchors_in` gives what leads to each heading of a page in JupyterLab, by its `web_anchor`.
    """

    def replace(match: re.Match[str]) -> str:
        if not match["target"] or not is_relative(match["target"].lstrip("#")):
            return match[0]
        path, hash_sign, fragment = match["target"].partition("#")
        target = _from_root(path, page) if path else page
        if target not in new_place:
            return match["text"]
        if fragment:
            anchors = anchors_in(target) if anchors_in else _jupyter_anchors(root / target)
            fragment = anchors.get(web_anchor(unquote(fragment)), fragment)
        link = path and _from_page(new_place[target], new_place[page])
        return f"{match['label']}({link}{hash_sign}{fragment})"

    return CODE_OR_LINK.sub(replace, markdown)


def move_links(markdown: str, page: str, new_page: str, new_target: Callable[[str], str]) -> str:
    """Return a page's text for another place, where each link leads to `new_target` of the old."""

    def replace(match: re.Match[str]) -> str:
        if not match["target"] or not is_relative(match["target"]):
            return match[0]
        path, hash_sign, fragment = match["target"].partition("#")
        link = _from_page(new_target(_from_root(path, page)), new_page)
        return f"{match['label']}({link}{hash_sign}{fragment})"

    return CODE_OR_LINK.sub(replace, markdown)


def headings(markdown: str) -> list[str]:
    return list(filter(None, CODE_OR_HEADING.findall(markdown)))


def sections(markdown: str) -> dict[str, str]:
    """Cut a page before each heading. The keys are the headings' anchors."""
    found = [match for match in CODE_OR_HEADING.finditer(markdown) if match[1]]
    starts = [0, *(match.start() for match in found[1:]), len(markdown)]
    parts: dict[str, str] = {}
    for match, start, end in zip(found, starts, starts[1:], strict=False):
        key = web_anchor(match[1])
        parts[f"{key}-{len(parts)}" if key in parts else key] = markdown[start:end].strip()
    return parts


def jupyter_anchor(heading: str) -> str:
    return heading.replace("`", "").strip().replace(" ", "-")


def web_anchor(heading: str) -> str:
    """The name that a repository's web page gives a heading."""
    return re.sub(r"[^\w-]", "", jupyter_anchor(heading).lower())


def _from_root(link: str, page: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), link))


def _from_page(target: str, page: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}"))


def _jupyter_anchors(page: Path) -> dict[str, str]:
    text = page.read_text(encoding="utf-8") if page.suffix == ".md" else ""
    return {web_anchor(each): quote(jupyter_anchor(each), ":,'?") for each in headings(text)}
