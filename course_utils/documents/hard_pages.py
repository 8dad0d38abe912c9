"""Spot the PDF pages that drawing order would misread, and give them to a layout model."""

import json
import re
from itertools import groupby, pairwise
from typing import Any

import pymupdf

from course_utils.documents.lines import FULL_LINE, Line, span_text
from course_utils.documents.tables import table_text

Row = list[tuple[Line, int]]  # from left to right, each line with its place in drawing order


def is_hard(page: pymupdf.Page, lines: list[Line]) -> bool:
    """Whether it has a form, overprinted text, or a table that is not drawn plainly row by row."""
    rows = _rows(lines)
    if len(rows) == len(lines):
        return False  # nothing stands beside anything else
    shared = [row for row in rows if len(row) > 1]
    if page.first_widget or any(_overprinted(row) for row in shared):
        return True
    cells = [len(row) > 1 and not all(line.is_long for line, _ in row) for row in rows]
    if 2 * sum(cells) < len(shared):  # columns of prose, unless lines are ruled between them
        run = max((len(list(same)) for is_cells, same in groupby(cells) if is_cells), default=0)
        return run >= 3 or len(page.get_cdrawings()) >= 3
    if any(b != a + 1 for row in shared for (_, a), (_, b) in pairwise(row)):
        return True
    return any(_shifted(upper, lower) for upper, lower in pairwise(rows))


def _rows(lines: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for place, line in sorted(enumerate(lines), key=lambda each: each[1].top + each[1].bottom):
        if rows and (line.top + line.bottom) / 2 < rows[-1][0][0].bottom:
            rows[-1].append((line, place))
        else:
            rows.append([(line, place)])
    return [sorted(row, key=lambda each: each[0].left) if len(row) > 1 else row for row in rows]


def _overprinted(row: Row) -> bool:
    return any(b.left < (a.left + a.right) / 2 for (a, _), (b, _) in pairwise(row))


def _shifted(upper: Row, lower: Row) -> bool:
    """Whether the nth cells of two rows stand in different columns, as after an empty cell."""
    (above, _), (below, _) = upper[0], lower[0]
    if len(upper) == 1 == len(lower) or below.top - above.bottom > 2 * (above.bottom - above.top):
        return False
    return any(
        a.right < b.left or b.right < a.left for (a, _), (b, _) in zip(upper, lower, strict=False)
    )


def laid_out_lines(page: pymupdf.Page, drawn: list[Line]) -> list[Line]:
    """Return the lines in reading order, as the model sees it. A whole table is one line."""
    import pymupdf4llm

    with pymupdf.open() as alone:  # the library would go through every page's forms for each page
        alone.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False)
        boxes = json.loads(pymupdf4llm.to_json(alone, use_ocr=False))["pages"][0]["boxes"]
    words = {word.replace("^", ""): word for line in drawn for word in line.text.split()}
    lines = []
    for block, box in enumerate(boxes):
        if box["table"]:
            text = table_text(_whole_words(row, words) for row in box["table"]["extract"])
            # With no height, nothing can seem to stand beside it.
            lines.append(Line(text, box["x0"], box["y0"], box["x0"], box["y0"], block, False))
            continue
        margin = box["x0"] + FULL_LINE * (box["x1"] - box["x0"])
        for line in box["textlines"] or []:
            left, top, right, bottom = line["bbox"]
            text, is_split = _joined(line["spans"])
            lines.append(
                Line(text, left, top, right, bottom, block, right >= margin and not is_split)
            )
    return [line for line in lines if line.text]


def _whole_words(row: list[str | None], words: dict[str, str]) -> list[str]:
    """The model cuts a merged cell in mid-word, and runs a footnote's mark into its number."""
    cells = [cell or "" for cell in row]
    for at, (left, right) in enumerate(pairwise(row)):
        if (left or "").strip() and (right or "").strip():
            end, start = cells[at].split()[-1:], cells[at + 1].split()[:1]
            if end and end[0] not in words and "".join(end + start) in words:
                cells[at : at + 2] = cells[at] + cells[at + 1], ""
    return [re.sub(r"\S+", lambda word: words.get(word[0], word[0]), cell) for cell in cells]


def _joined(spans: list[dict[str, Any]]) -> tuple[str, bool]:
    """Return a line's text, and whether it has a gap as wide as one between cells."""
    parts, is_split = [span_text(spans[0])], False
    for before, span in pairwise(spans):
        gap = (span["bbox"][0] - before["bbox"][2]) / max(span["size"], 1)
        is_cell = gap > 1.5 and not before["text"].rstrip().endswith((":", "：", "."))
        parts += [" | " if is_cell else " " if gap > 0.2 else "", span_text(span)]
        is_split |= gap > 1.5
    return " ".join("".join(parts).split()), is_split
