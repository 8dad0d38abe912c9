"""Turn a file or a folder into `Document`s, and say what could not be read."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from langchain_core.documents import Document

from course_utils.documents.office import read_office
from course_utils.documents.progress_bar import with_progress
from course_utils.documents.separated import read_csv
from course_utils.documents.text import read_text, tidy
from course_utils.errors import CourseError, why_not_imported
from course_utils.language import _

MAX_MEGABYTES = 200
OFFICE = (".docx", ".pptx", ".xlsx")
SUFFIXES = (".pdf", *OFFICE, ".html", ".htm", ".csv", ".tsv", ".txt", ".md", ".markdown")

# Not `warnings`, which would stay silent when a cell is run for the second time.
logger = logging.getLogger(__name__)


def load_documents(path: str | os.PathLike[str], *, password: str | None = None) -> list[Document]:
    """Read a document, or all the documents in and below a folder.

    Each `Document` has `source` in its metadata. A PDF page or a slide also has `page` (from 0),
    and a workbook's sheet has `sheet`. A file that cannot be read raises `CourseError`; in a folder
    it is reported and the others load. `password` is tried on every PDF that asks for one.
    """
    path = Path(os.path.expanduser(path))
    if not os.path.isdir(path):
        return _load_file(path, password)

    documents = []
    for file in with_progress(list(_files_below(path)), _("Reading files"), _("file")):
        try:
            documents += _load_file(file, password)
        except CourseError as error:
            logger.warning(_("Skipped: {error}").format(error=error))
    if not documents:
        raise CourseError(
            _(
                "The folder {path} has no readable {suffixes} file. Put one there, or fix those "
                "that were reported as skipped."
            ).format(path=path, suffixes=", ".join(SUFFIXES))
        )
    return documents


def _files_below(folder: Path, ancestors: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files in an order that is the same on every system."""
    if folder.resolve() in ancestors:
        logger.warning(
            _("Skipped: {folder} is a link back to a folder above it.").format(folder=folder)
        )
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        logger.warning(
            _("Skipped: {folder} cannot be opened ({strerror}).").format(
                folder=folder, strerror=error.strerror
            )
        )
        return
    for name in names:
        entry = folder / name
        if name.startswith("."):  # Jupyter keeps second copies in .ipynb_checkpoints
            logger.warning(_("Skipped: {entry} is hidden.").format(entry=entry))
        elif os.path.isdir(entry):
            yield from _files_below(entry, (*ancestors, folder.resolve()))
        else:
            yield entry


def _load_file(path: Path, password: str | None) -> list[Document]:
    try:
        _check_file(path)
        documents = _read(path, password)
    except ImportError as error:
        reader = _("The reader of {suffix} files").format(suffix=path.suffix)
        raise CourseError(why_not_imported(reader, error)) from None
    except OSError as error:
        raise CourseError(
            _(
                "{path} cannot be opened ({strerror}). Check that you may read it and that no "
                "other program has locked it."
            ).format(path=path, strerror=error.strerror)
        ) from None
    for document in documents:
        document.metadata = {"source": str(path), **document.metadata}
        document.page_content = tidy(document.page_content)
    if not (documents := [each for each in documents if each.page_content.strip()]):
        raise CourseError(
            _("{path} has no text. Text inside pictures is not read.").format(path=path)
        )
    return documents


def _read(path: Path, password: str | None) -> list[Document]:
    """Each reader is imported when it is needed, since their libraries are slow to load."""
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        from course_utils.documents.pdf import read_pdf

        pages = read_pdf(path, password).items()
        return [Document(text, metadata={"page": number}) for number, text in pages]
    if suffix in (".html", ".htm"):
        from course_utils.documents.web_page import html_text

        try:
            return [Document(html_text(read_text(path)))]
        except RecursionError:
            raise CourseError(
                _("{path} is nested too deeply. Print it to a PDF.").format(path=path)
            ) from None
    if suffix in OFFICE:
        return read_office(path)
    return read_csv(path) if suffix in (".csv", ".tsv") else [Document(read_text(path))]


def _check_file(path: Path) -> None:
    if not os.path.exists(path):
        missing = (
            _("{path} does not exist.").format(path=path)
            if path.is_absolute()
            else _("{path} does not exist in {cwd}.").format(path=path, cwd=Path.cwd())
        )
        raise CourseError(
            _(
                "{missing} Check the spelling. Write a Windows path with an r before the quotes: "
                'r"C:\\trips\\notes.pdf".'
            ).format(missing=missing)
        )
    if path.suffix.lower() in (".doc", ".ppt", ".xls"):
        raise CourseError(
            _(
                "{path} is an unsupported type of file: Office's old format. Open it, and save it "
                "as {suffix}x."
            ).format(path=path, suffix=path.suffix.lower())
        )
    if not path.is_file() or path.suffix.lower() not in SUFFIXES:
        raise CourseError(
            _("{path} is an unsupported type of file. Save it as one of {suffixes}.").format(
                path=path, suffixes=", ".join(SUFFIXES)
            )
        )
    size = path.stat().st_size
    if size == 0:
        raise CourseError(_("{path} is empty. Save or download it again.").format(path=path))
    limit = MAX_MEGABYTES // 10 if path.suffix.lower() in (".html", ".htm") else MAX_MEGABYTES
    if size > limit * 2**20:
        raise CourseError(
            _("{path} is too large: the limit is {limit} MB a file. Split it into parts.").format(
                path=path, limit=limit
            )
        )
