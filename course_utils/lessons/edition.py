"""The course in one language: its prose laid over the one copy of the code.

A translation is Markdown in blocks. Each opens with the key of the English that it translates (a
cell's id, or a section's anchor) and a hash of that English. A block that is missing or out of date
shows in English, so a translation can never describe other code than the learner sees.
"""

import hashlib
import html
import json
import posixpath
import re
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from course_utils.language import ENGLISH, catalogue, language_facts
from course_utils.lessons.links import headings, move_links, sections, web_anchor
from course_utils.lessons.merging import source_of
from course_utils.paths import COURSE_ROOT

# A page's marker is also an anchor, so that links to the English headings work on a web page.
MARKER = re.compile(r'^(?:<!-- (\S+) |<a id="([^"]+)"></a><!-- )([0-9a-f]{8}) -->\n', re.MULTILINE)
OWN = "<!-- own -->"  # what follows it in a block has no English counterpart
LABEL = re.compile(r"(<(?:text|title)\b[^>]*>)([^<]+)")


class Block(NamedTuple):
    key: str
    english_hash: str
    text: str


def hash_of(english: str) -> str:
    return hashlib.sha256(english.encode()).hexdigest()[:8]


def label_context(picture: str) -> str:
    """The course map's labels are the catalogue's own messages; other labels are per picture."""
    return "" if (stem := Path(picture).stem) == "course_map" else stem


class Edition(NamedTuple):
    """Names are paths from the course's root, such as `docs/install.md`."""

    code: str
    root: Path = COURSE_ROOT

    def notebook(self, name: str) -> dict[str, Any]:
        notebook: dict[str, Any] = json.loads((self.root / name).read_bytes())
        prose = self._translate(name, _prose_of(notebook))
        for cell in notebook["cells"]:
            if cell["id"] in prose:
                cell["source"] = prose[cell["id"]].splitlines(keepends=True)
        return notebook

    def page(self, name: str, anchored: bool = False) -> str:
        """`anchored` puts before each section what `anchors` leads to."""
        if self.code == ENGLISH or not (anchored or self.blocks(name)):
            return (self.root / name).read_text(encoding="utf-8")
        parts = [
            (f'<div id="{key}"></div>\n\n' if anchored else "") + part.strip("\n")
            for key, part in self._translate(name, self.english(name)).items()
        ]
        return "\n\n".join(parts) + "\n"

    def anchors(self, name: str) -> dict[str, str]:
        """What leads to each heading in JupyterLab, which follows no anchor that is not ASCII."""
        return {
            web_anchor(heading): f"cell-id={key}" if name.endswith(".ipynb") else key
            for key, text in self.english(name).items()
            for heading in headings(text)
        }

    def picture(self, name: str) -> bytes:
        if self.code == ENGLISH or not name.endswith(".svg"):
            return (self.root / name).read_bytes()
        messages, context = catalogue(self.code), label_context(name)

        def relabel(found: re.Match[str]) -> str:
            label = html.unescape(found[2])
            label = messages.pgettext(context, label) if context else messages.gettext(label)
            return found[1] + html.escape(label, quote=False)

        svg = LABEL.sub(relabel, (self.root / name).read_text(encoding="utf-8"))
        # Without it, a browser may draw Chinese characters in their Japanese forms.
        return svg.replace("<svg ", f'<svg xml:lang="{self.code}" ', 1).encode()

    def headings(self, name: str) -> dict[str, str]:
        """Return each English heading's wording in this edition."""
        english = self.english(name)
        return {
            heading: ours
            for key, text in self._translate(name, english).items()
            for heading, ours in zip(headings(english[key]), headings(text), strict=False)
        }

    def english(self, name: str) -> dict[str, str]:
        """Return what there is to translate, by key."""
        text = (self.root / name).read_text(encoding="utf-8")
        return _prose_of(json.loads(text)) if name.endswith(".ipynb") else sections(text)

    def overlay(self, name: str) -> str:
        """Return the name of the file that holds this one's translation."""
        if name == "README.md":
            return str(language_facts(self.code).get("readme", f"README.{self.code}.md"))
        if name.endswith(".ipynb"):
            name = f"lessons/{Path(name).stem}.md"
        return f"translations/{self.code}/{name}"

    def blocks(self, name: str) -> list[Block]:
        """Return the translation, with its links as they would be written in the English file."""
        try:
            text = (self.root / self.overlay(name)).read_text(encoding="utf-8-sig")
        except (OSError, ValueError):
            return []
        if name.endswith(".md"):  # read where it stands too, so its links lead from there
            text = move_links(text, self.overlay(name), name, partial(self._original, page=name))
        pieces = MARKER.split(text)[1:]
        rows = zip(*[iter(pieces)] * 4, strict=True)
        return [Block(cell or anchor, hash_, part.strip()) for cell, anchor, hash_, part in rows]

    def _original(self, name: str, page: str) -> str:
        if name == page == "README.md":  # each README links to the other
            return self.overlay(name)
        if name == self.overlay("README.md"):
            return "README.md"
        return posixpath.normpath(name.removeprefix(f"translations/{self.code}/"))

    def _translate(self, name: str, english: dict[str, str]) -> dict[str, str]:
        return english | {
            key: re.sub(rf"\s*{OWN}\s*", "\n\n", text)
            for key, english_hash, text in self.blocks(name)
            if text and key in english and english_hash == hash_of(english[key])
        }


def _prose_of(notebook: dict[str, Any]) -> dict[str, str]:
    return {c["id"]: source_of(c) for c in notebook["cells"] if c["cell_type"] == "markdown"}
