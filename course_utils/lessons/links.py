"""Keep Markdown links working when a page moves into the working copy."""

import posixpath
import re
from collections.abc import Mapping

# Code comes first so that `tools[name](query)` inside it is not taken for a link.
CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`\n]*`|(?P<label>!?\[(?P<text>[^\[\]]*)\])\((?P<target>[^()\s]+)\)", re.DOTALL
)


def is_relative(target: str) -> bool:
    return not re.match(r"[A-Za-z][\w+.-]*:|[#/]", target)


def relink(markdown: str, page: str, new_place: Mapping[str, str]) -> str:
    """Point links at the new places; a link to something left behind becomes plain text."""

    def replace(match: re.Match[str]) -> str:
        if not match["target"] or not is_relative(match["target"]):
            return match[0]
        path, hash_sign, fragment = match["target"].partition("#")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), path))
        if target not in new_place:
            return match["text"]
        link = posixpath.relpath(f"/{new_place[target]}", posixpath.dirname(f"/{new_place[page]}"))
        return f"{match['label']}({link}{hash_sign}{fragment})"

    return CODE_OR_LINK.sub(replace, markdown)
