"""The loose lines on a PDF page."""

import re
from typing import Any, NamedTuple

import pymupdf

FULL_LINE = 0.75  # a line that reaches this far across its block was wrapped, not ended
COLUMN_CHARACTERS = 25  # lines of prose are at least this long; most table cells are shorter
UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")  # Chinese and Japanese


class Line(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    block: int
    is_full: bool

    @property
    def is_long(self) -> bool:
        """Whether it could be running prose. A Chinese character is as wide as two letters."""
        size = len(self.text)
        return (
            size >= COLUMN_CHARACTERS
            or size + len(UNSPACED.findall(self.text)) >= COLUMN_CHARACTERS
        )


def drawn_lines(page: pymupdf.Page) -> list[Line]:
    """Return the lines in the order in which they were drawn, which is usually reading order."""
    lines = []
    for block in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        block_left, _, block_right, _ = block["bbox"]
        margin = block_left + FULL_LINE * (block_right - block_left)
        for line in block["lines"]:
            if text := "".join(map(span_text, line["spans"])).strip():
                left, top, right, bottom = line["bbox"]
                lines.append(Line(text, left, top, right, bottom, block["number"], right >= margin))
    return lines


def span_text(span: dict[str, Any]) -> str:
    """Mark raised digits, so that a price of 450 with footnote 1 does not become 4501."""
    is_raised = span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT and span["text"][:1].isdigit()
    return f"^{span['text']}" if is_raised else span["text"]
