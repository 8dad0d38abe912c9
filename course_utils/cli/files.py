"""Finding, reading and writing the course's files."""

import os
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_utils.errors import CourseError
from course_utils.paths import NOTEBOOKS

LEFTOVER = re.compile(r"\..*|__pycache__|concierge-data")


def lesson_paths() -> list[Path]:
    """Return the lessons, in order."""
    return sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))


def read_notebook(path: Path) -> NotebookNode:
    if not path.is_file():
        raise CourseError(f"There is no notebook at {path}. Check the path.")
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, TypeError, KeyError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0]
        raise CourseError(
            f"{path} is not a valid notebook ({reason}). Restore it, or save it from JupyterLab."
        ) from None
    return notebook


def write_atomically(path: Path, content: bytes) -> None:
    """Write the whole file or, if interrupted, leave the old one."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def files_under(folder: Path) -> list[Path]:
    """Return a folder's files, without caches, the service's data or hidden files like `.env`."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(map(LEFTOVER.fullmatch, path.relative_to(folder).parts))
    ]
