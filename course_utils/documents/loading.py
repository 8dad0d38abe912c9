"""Turn a file or a folder into `Document`s, and say what could not be read."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path

from langchain_core.documents import Document

from course_utils.documents.progress_bar import with_progress
from course_utils.documents.text import read_text
from course_utils.errors import CourseError

MAX_MEGABYTES = 200
SUFFIXES = (".pdf", ".txt", ".md", ".markdown")

# Not `warnings`, which would stay silent when a cell is run for the second time.
logger = logging.getLogger(__name__)


def load_documents(path: str | os.PathLike[str], *, password: str | None = None) -> list[Document]:
    """Read a PDF, text or Markdown file, or all such files in and below a folder.

    A PDF gives one `Document` a page, with `source` and `page` (from 0) in its metadata. A text
    file gives one, with `source`. A file that cannot be read raises `CourseError`; in a folder it
    is reported and the others load. `password` is tried on every PDF that asks for one.
    """
    path = Path(os.path.expanduser(path))
    if not os.path.isdir(path):
        return _load_file(path, password)

    documents = []
    for file in with_progress(list(_files_below(path)), "Reading files", "file"):
        try:
            documents += _load_file(file, password)
        except CourseError as error:
            logger.warning("Skipped: %s", error)
    if not documents:
        raise CourseError(
            f"The folder {path} has no readable {', '.join(SUFFIXES)} file. Put one there, or "
            "mend those that were reported as skipped."
        )
    return documents


def _files_below(folder: Path, ancestors: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files in an order that is the same on every system."""
    if folder.resolve() in ancestors:
        logger.warning("Skipped: %s is a link back to a folder above it.", folder)
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        logger.warning("Skipped: %s cannot be opened (%s).", folder, error.strerror)
        return
    for name in names:
        entry = folder / name
        if name.startswith("."):  # Jupyter keeps second copies in .ipynb_checkpoints
            logger.warning("Skipped: %s is hidden.", entry)
        elif os.path.isdir(entry):
            yield from _files_below(entry, (*ancestors, folder.resolve()))
        else:
            yield entry


def _load_file(path: Path, password: str | None) -> list[Document]:
    try:
        _check_file(path)
        if path.suffix.lower() != ".pdf":
            return [Document(read_text(path), metadata={"source": str(path)})]

        from course_utils.documents.pdf import read_pdf  # PyMuPDF is slow to import

        return [
            Document(text, metadata={"source": str(path), "page": number})
            for number, text in read_pdf(path, password).items()
        ]
    except OSError as error:
        raise CourseError(
            f"{path} cannot be opened ({error.strerror}). Check that you may read it and that no "
            "other program has locked it."
        ) from None


def _check_file(path: Path) -> None:
    if not os.path.exists(path):
        where = "" if path.is_absolute() else f" in {Path.cwd()}"
        raise CourseError(
            f"{path} does not exist{where}. Check the spelling. Write a Windows path with an r "
            r'before the quotes: r"C:\trips\notes.pdf".'
        )
    if not path.is_file() or path.suffix.lower() not in SUFFIXES:
        raise CourseError(
            f"{path} is an unsupported type of file. Save it as one of {', '.join(SUFFIXES)}."
        )
    size = path.stat().st_size
    if size == 0:
        raise CourseError(f"{path} is empty. Save or download it again.")
    if size > MAX_MEGABYTES * 2**20:
        raise CourseError(
            f"{path} is too large: the limit is {MAX_MEGABYTES} MB a file. Split it into parts."
        )
