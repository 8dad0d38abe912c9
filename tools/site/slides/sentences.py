"""Shorten a paragraph of Markdown by whole sentences, in English or Chinese."""

import re
from collections.abc import Iterable

from wcwidth import wcswidth

# Code, emphasis, links, quotations and brackets are kept whole, whatever stops they hold.
_PIECE = re.compile(
    r'`[^`]*`|\*\*.+?\*\*|\*[^*\s][^*]*\*|\[[^\]]*\]\([^)]*\)|\([^()]*\)|（[^（）]*）|"[^"]*"|“[^”]*”|.',
    re.DOTALL,
)
_STOP = re.compile(r"[.?!](\*+|\))?$|[。？！](\*+|）)?$")


def sentences(paragraph: str) -> list[str]:
    """Split a paragraph so that joining the parts gives it back."""
    found = [""]
    for piece in _PIECE.finditer(paragraph):
        if piece[0][0] in "(（" and len(found) > 1 and not found[-1].strip():
            found[-2:] = ["".join(found[-2:])]  # an aside belongs to the sentence before it
        found[-1] += piece[0]
        stop = _STOP.search(piece[0])
        if stop and (not stop[0][0].isascii() or paragraph.startswith(" ", piece.end())):
            found.append("")
    return [sentence for sentence in found if sentence.strip()]


def width(parts: Iterable[str]) -> int:
    """The columns that a text takes, where a Chinese character takes two."""
    return wcswidth(re.sub(r"\]\([^)]*\)|[`*\[\n]", "", "".join(parts)))


def first(parts: list[str], room: int) -> list[str]:
    """As many sentences from the start as there is room for, and at least one."""
    count = len(parts)
    while count > 1 and width(parts[:count]) > room:
        count -= 1
    return parts[:count]


def last(parts: list[str], room: int) -> list[str]:
    return first(parts[::-1], room)[::-1]
