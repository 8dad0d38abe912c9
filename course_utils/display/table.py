"""A table of text, as HTML and as plain text. All escaping happens here.

A repository's web page strips styles, and an untrusted notebook keeps only simple inline ones. So
the meaning is in the words and tags; colours are translucent tints that suit any theme.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise, zip_longest
from typing import Literal
from unicodedata import east_asian_width

from IPython.display import display

from course_utils.display.values import count
from course_utils.language import _

FOLD_AT = 400  # characters; the rest of a long text opens on a click
CUT_AT = 5000
MOST_LINES = 100  # in one cell

Tint = Literal["blue", "green", "amber", "red", "grey"]
_RGB = {
    "blue": "59,130,246",
    "green": "16,185,129",
    "amber": "245,158,11",
    "red": "239,68,68",
    "grey": "128,128,128",
}
_CELL = "text-align:left;vertical-align:top;padding:4px 10px;line-height:1.5"


@dataclass(frozen=True)
class Text:
    """A run of text in one style. A tint as the style makes it a small coloured label."""

    text: str
    style: Literal["plain", "code", "name", "note"] | Tint = "plain"
    whole: bool = False  # never folded or cut, however long


Line = Sequence[Text]
Cell = Sequence[Line]


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    joined: bool = False  # no rule above: it belongs with the row before


def show_table(rows: Sequence[Row], header: Sequence[str] = ()) -> None:
    display({"text/html": as_html(rows, header), "text/plain": as_text(rows, header)}, raw=True)


def as_html(rows: Sequence[Row], header: Sequence[str] = ()) -> str:
    titles = "".join(f'<th align="left" style="{_CELL}">{escape(title)}</th>' for title in header)
    lines = [f'<tr style="background:transparent">{titles}</tr>'] if header else []
    for number, row in enumerate(rows):
        ruled = not row.joined and (number > 0 or header)
        rule = ";border-top:1px solid rgba(128,128,128,0.3)" if ruled else ""
        cells = "".join(
            f'<td valign="top" style="{_CELL}{rule}">{_cell_html(cell)}</td>' for cell in row.cells
        )
        lines.append(f'<tr style="background:transparent">{cells}</tr>')
    # The classes stop MathJax from reading "$5 or $6" as a formula.
    return (
        '<table class="tex2jax_ignore mathjax_ignore" style="border-collapse:collapse;'
        'table-layout:auto;margin:0 0 8px;font-size:13px">\n' + "\n".join(lines) + "\n</table>"
    )


def as_text(rows: Sequence[Row], header: Sequence[str] = ()) -> str:
    grid: list[Sequence[str]] = [header] if header else []
    for row in rows:
        grid += zip_longest(*map(_cell_lines, row.cells), fillvalue="")
    widths = [max(map(_width, column)) for column in zip(*grid, strict=True)]
    return "\n".join(
        "  ".join(
            text + " " * (width - _width(text)) for text, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in grid
    )


def _cell_html(cell: Cell) -> str:
    return "".join(f"<div>{' '.join(map(_text_html, line))}</div>" for line in _first(cell))


def _text_html(part: Text) -> str:
    def styled(text: str) -> str:
        html = "<wbr>".join(escape(piece, False) for piece in _breakable(text))
        html = re.sub(r"(?m)^ +| {2,}", lambda gap: "&nbsp;" * len(gap[0]), html)
        html = "<br>".join(html.splitlines())
        match part.style:
            case "plain":
                return html
            case "name":
                return f"<b>{html}</b>"
            case "note":
                return f'<i style="opacity:0.7">{html}</i>'
            case "code":
                look = "background:transparent;padding:0;font-size:12px;white-space:pre-wrap"
                return f'<code style="{look}">{html}</code>'
        look = f"background:rgba({_RGB[part.style]},0.22);padding:1px 7px;border-radius:9px"
        return f'<b style="{look};font-size:12px;white-space:nowrap">{html}</b>'

    text = _cut(part.text)
    if part.whole or len(text) <= FOLD_AT * 1.5:
        return styled(part.text)
    fold = text.rfind(" ", FOLD_AT - 40, FOLD_AT) + 1 or FOLD_AT
    more = _("{count:,} more characters").format(count=len(part.text) - fold)
    summary = f'<summary style="opacity:0.7;cursor:pointer">{more}</summary>'
    return f"{styled(text[:fold])}…<details>{summary}{styled(text[fold:])}</details>"


def _cell_lines(cell: Cell) -> list[str]:
    return "\n".join(
        " ".join(_cut(part.text) for part in line) for line in _first(cell)
    ).splitlines()


def _first(cell: Cell) -> Cell:
    if len(cell) <= MOST_LINES:
        return cell
    return [
        *cell[:MOST_LINES],
        [Text(f"{count(len(cell) - MOST_LINES, 'line')} not shown", "note")],
    ]


def _breakable(text: str) -> list[str]:
    """Pieces between which a line may break, so that a long word cannot widen the table."""
    # Single spaces break anyway, and so does Chinese; a run of spaces is kept together.
    runs = re.finditer(r"(?:(?!(?<! ) (?! ))[^\n\u2e80-\u9fff]){31,}", text)
    piece = re.compile(r".{1,30}?(?:[._/=,(-]|$)|.{15}")  # after punctuation, if there is any
    cuts = [cut.start() for run in runs for cut in [*piece.finditer(text, *run.span())][1:]]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _cut(text: str) -> str:
    if len(text) <= CUT_AT:
        return text
    return f"{text[:CUT_AT]}… ({count(len(text) - CUT_AT, 'character')} not shown)"


def _width(text: str) -> int:
    """Columns on a terminal, where a Chinese character takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
