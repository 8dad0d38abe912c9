"""Find the paragraphs in widely spaced prose, of which MuPDF makes a block for each line."""

import re
from itertools import pairwise

from course_utils.documents.lines import FULL_LINE, Line

ENDS_SENTENCE = re.compile(r"[.!?:;。！？：；][\"'”’）)]?$")
STARTS_ITEM = re.compile(
    r"[•·●○■◆▪*–-]\s*|[(（]?(\d{1,2}|[a-z]|[一二三四五六七八九十]+)([)）、]|\.\s)|第.{1,4}[条章节]"
)


def join_spaced_lines(lines: list[Line], page_width: float) -> list[Line]:
    """Put each wrapped line in one block with the next, as if they were set close together."""
    wraps = {}  # the distance to the next line, by the position of a line that may have wrapped
    for at, (before, line) in enumerate(pairwise(lines)):
        if before.block != line.block and _may_wrap(
            before, line, lines[max(at - 4, 0) : at + 5], page_width
        ):
            wraps[at] = line.bottom - before.bottom
    # A line that stops in mid-sentence shows which spacing is the one inside paragraphs.
    inside = [pitch for at, pitch in wraps.items() if not ENDS_SENTENCE.search(lines[at].text)]
    wrapped = {at for at, pitch in wraps.items() if inside and pitch < min(inside) * 1.15}
    joined = list(lines)
    renumbered: dict[int, int] = {}
    for at in sorted(wrapped):
        before, line = joined[at], joined[at + 1]
        renumbered[line.block] = renumbered.get(before.block, before.block)
        joined[at] = before._replace(is_full=True, bottom=max(before.bottom, line.top))
    return (
        [line._replace(block=renumbered.get(line.block, line.block)) for line in joined]
        if wrapped
        else lines
    )


def _may_wrap(before: Line, line: Line, near: list[Line], page_width: float) -> bool:
    height, width = before.bottom - before.top, before.right - before.left
    ends = ENDS_SENTENCE.search(before.text)
    if not (
        before.is_long
        and width > page_width / 4
        and height / 2 < line.bottom - before.bottom < 3.2 * height
        and abs(line.bottom - line.top - height) < height / 3
        and -4 * height < line.left - before.left < (1 if ends else 2 * height)
    ) or STARTS_ITEM.match(line.text):
        return False
    margin = max(each.right for each in near if each.left < before.right)
    # It wrapped only if the next word did not fit.
    word = len(line.text.split()[0]) if line.text[0].isascii() else 1
    needed = (line.right - line.left) * (word + 2) / len(line.text)
    return before.right + needed > margin or (
        not ends and width > FULL_LINE * (margin - before.left) and line.text[0].islower()
    )
