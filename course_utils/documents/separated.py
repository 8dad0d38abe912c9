"""CSV as spreadsheets save it."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

from langchain_core.documents import Document

from course_utils.documents.tables import table_text
from course_utils.documents.text import read_text
from course_utils.errors import CourseError
from course_utils.language import _


def read_csv(path: Path) -> list[Document]:
    """Return the table. Lines above its header go to the metadata, as `title`."""
    text = read_text(path)
    separator = max(",;\t|", key=lambda each: _regularity(text, each))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for row in reader:
            rows.append([cell.strip() for cell in row])
            line = reader.line_num + 1
    except csv.Error as error:
        raise CourseError(
            _(
                "{path} cannot be read from line {line} ({error}). Look for a stray quote there, "
                "or save it again from your spreadsheet."
            ).format(path=path, line=line, error=error)
        ) from None
    filled = [sum(map(bool, row)) for row in rows]
    # One value alone above a header is a title. In a list of one column, it is data.
    start = next((at for at, count in enumerate(filled) if count > 1), 0)
    start = start if sum(filled[:start]) <= 3 else 0
    title = table_text(row for row in rows[:start] if row and not row[0].startswith("sep="))
    return [Document(table_text(rows[start:]), metadata={"title": title} if title else {})]


def _regularity(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows this separator cuts into the same number of cells, and that."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
        widths.update(len(row) for row in islice(rows, 200) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))
