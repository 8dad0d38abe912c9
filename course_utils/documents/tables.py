"""One spelling for a table, whatever kind of file it came from."""

import re
from collections.abc import Iterable

_BREAK_IN_CHINESE = re.compile(r"(?<=[\u2e80-\u9fff\uff00-\uffef])\n+(?=[\u2e80-\u9fff])")


def table_text(rows: Iterable[Iterable[str | None]]) -> str:
    """A line for each row, with ` | ` between cells. An empty cell keeps its place."""
    lines = []
    for row in rows:
        cells = [one_line(cell or "").replace("|", "\\|") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines.append(" | ".join(cells))
    return "\n".join(lines)


def one_line(text: str) -> str:
    return " ".join(_BREAK_IN_CHINESE.sub("", "\n".join(map(str.strip, text.splitlines()))).split())
