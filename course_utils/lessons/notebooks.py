"""Reading and writing a notebook."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_utils.errors import CourseError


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


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
