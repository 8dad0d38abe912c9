"""Rebuild paragraphs, table rows and columns from the loose lines on a PDF page.

A PDF breaks a line wherever the paper ends, even inside a word. Left in, those breaks hide
phrases from a search and invite the splitter to cut there.
"""

from itertools import pairwise

from course_utils.documents.lines import UNSPACED, Line


def page_text(lines: list[Line]) -> str:
    """Return the text with a blank line between paragraphs and ` | ` between table cells."""
    lines = _untangle_columns(lines)
    if not lines:
        return ""
    unbroken = "\n".join(line.text for line in lines)
    parts = [lines[0].text]
    in_table_row = False
    for before, line in pairwise(lines):
        height = before.bottom - before.top
        is_cell = False
        if _side_by_side(before, line):
            # Justified text can leave a wide gap too, after a sentence.
            is_cell = line.left - before.right > height and not before.text.endswith(".")
            parts.append(" | " if is_cell else " ")
        elif line.block != before.block or abs(line.top - before.bottom) > height:
            parts.append("\n\n")
        elif in_table_row or not before.is_full:
            parts.append("\n")
        elif before.text.endswith("-") and before.text[-2:-1].isalnum():
            if _is_split_word(before.text, line.text, unbroken):
                parts[-1] = parts[-1][:-1]
        elif not (
            before.text.endswith("\u00ad") or UNSPACED.search(before.text[-1] + line.text[0])
        ):
            parts.append(" ")
        parts.append(line.text)
        in_table_row = is_cell
    return "".join(parts)


def _side_by_side(first: Line, second: Line) -> bool:
    return second.left > first.left and first.top < (second.top + second.bottom) / 2 < first.bottom


def _untangle_columns(lines: list[Line]) -> list[Line]:
    """Put two columns of prose that were drawn row by row one after the other."""
    rows = [
        number
        for number, (first, second) in enumerate(pairwise(lines))
        if _side_by_side(first, second) and first.is_long and second.is_long
    ]
    if len(rows) < 3:
        return lines
    start, stop = rows[0], rows[-1] + 2
    gutter = min(lines[number + 1].left for number in rows) - 1
    if any(line.left < gutter < line.right for line in lines[start:stop]):
        return lines
    columns = sorted(lines[start:stop], key=lambda line: line.left > gutter)
    return lines[:start] + columns + lines[stop:]


def _is_split_word(before: str, after: str, page: str) -> bool:
    """Tell "cancel-/lation" from "check-/in", which the page also spells with a hyphen."""
    compound = before.split()[-1] + after.split()[0].rstrip(".,;:!?)")
    return before[-2].isalpha() and after[0].islower() and compound.lower() not in page.lower()
