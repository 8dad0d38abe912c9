"""Word, PowerPoint and Excel files. Each is a zip archive, which is checked before it is opened."""

import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any

from langchain_core.documents import Document

from course_utils.documents.progress_bar import with_progress
from course_utils.documents.tables import table_text
from course_utils.errors import CourseError
from course_utils.language import _

MAX_UNPACKED_MEGABYTES = 500
MAX_TEXT_MEGABYTES = 50  # of XML, which takes many times its size in memory
MAX_CELLS = 5_000_000  # empty ones included
NOT_TEXT = re.compile(r"/(media|embeddings|fonts)/(?!.*\.(xml|rels)$)")

logger = logging.getLogger(__name__)


def read_office(path: Path) -> list[Document]:
    read = {".docx": _word, ".pptx": _slides, ".xlsx": _sheets}[path.suffix.lower()]
    try:
        _check_archive(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no text
            return list(read(path))
    except (CourseError, PermissionError, ImportError):
        raise
    except Exception as error:  # the three libraries share no error class
        raise CourseError(
            _(
                "{path} is damaged, or is not the {suffix} file that its name says. Open it in "
                "Office, and save it again."
            ).format(path=path, suffix=path.suffix)
        ) from error


def _check_archive(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(4) == b"\xd0\xcf\x11\xe0":  # Office's older container, which locks use too
            raise CourseError(
                _(
                    "{path} is locked with a password, or is in Office's old format. Open it, and "
                    "save a copy as {suffix} with no password."
                ).format(path=path, suffix=path.suffix)
            )
    with zipfile.ZipFile(path) as archive:  # zipfile never unpacks past the size that is declared
        members = archive.infolist()
    whole = sum(each.file_size for each in members)
    text = sum(each.file_size for each in members if not NOT_TEXT.search(each.filename))
    if text > MAX_TEXT_MEGABYTES * 2**20 or whole > MAX_UNPACKED_MEGABYTES * 2**20:
        raise CourseError(
            _(
                "{path} is too large once unpacked: the limit is {max_unpacked_megabytes} MB, of "
                "which {max_text_megabytes} MB may be text. Split it into parts."
            ).format(
                path=path,
                max_unpacked_megabytes=MAX_UNPACKED_MEGABYTES,
                max_text_megabytes=MAX_TEXT_MEGABYTES,
            )
        )


def _word(path: Path) -> Iterator[Document]:
    import mammoth

    from course_utils.documents.web_page import html_text

    with path.open("rb") as file:
        html = mammoth.convert_to_html(
            file, convert_image=lambda image: [], external_file_access=False
        ).value
    yield Document(html_text(html))


def _slides(path: Path) -> Iterator[Document]:
    from pptx import Presentation

    for page, slide in enumerate(Presentation(str(path)).slides):
        texts = list(_shape_texts(slide.shapes))
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame:
            texts.append(slide.notes_slide.notes_text_frame.text)
        text = "\n\n".join(filter(str.strip, texts)).replace("\v", "\n")
        if not text:
            logger.warning(
                _("Skipped: {path} has no text on slide {page}.").format(path=path, page=page + 1)
            )
        yield Document(text, metadata={"page": page})


def _shape_texts(shapes: Any) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):  # a group
            yield from _shape_texts(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield table_text([cell.text for cell in row.cells] for row in shape.table.rows)


def _sheets(path: Path) -> Iterator[Document]:
    from openpyxl import load_workbook

    with path.open("rb") as file:
        book, seen = load_workbook(file, read_only=True, data_only=True, keep_links=False), 0
        formulas = load_workbook(file, read_only=True, keep_links=False)
        for sheet in book.worksheets:
            written, rows, uncomputed = formulas[sheet.title], [], 0
            sheet.reset_dimensions(), written.reset_dimensions()  # some programs misstate them
            for row, sources in with_progress(
                zip(sheet.rows, written.rows, strict=True), path.name, "row"
            ):
                if (seen := seen + len(row) + 1) > MAX_CELLS:
                    raise CourseError(
                        _("{path} is too large: the limit is {max_cells:,} cells.").format(
                            path=path, max_cells=MAX_CELLS
                        )
                    )
                rows.append([_shown(cell) for cell in row])
                uncomputed += sum(
                    s.data_type == "f" and c.value is None and c.data_type == "n"
                    for c, s in zip(row, sources, strict=True)
                )
            if uncomputed:
                logger.warning(
                    _(
                        "{path} has formulas with no saved result on the sheet {title}, which "
                        "read as empty. Open it in a spreadsheet, and save it."
                    ).format(path=path, title=sheet.title)
                )
            yield Document(table_text(rows), metadata={"sheet": sheet.title})


def _shown(cell: Any) -> str:
    """A cell as its reader sees it: 20% is kept as 0.2, and 0.1 + 0.2 with a tail of digits."""
    match cell.value:
        case None:
            return ""
        case bool():
            return str(cell.value).upper()
        case int() | float() if "%" in cell.number_format:
            return f"{cell.value * 100:.12g}%"
        case float():
            return f"{cell.value:.15g}"
        case datetime() if cell.value.time() == time():
            return cell.value.date().isoformat()
    return str(cell.value)
