"""Reading and writing a notebook."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from course_utils.errors import CourseError
from course_utils.language import _


def read_notebook(path: Path) -> NotebookNode:
    if not path.is_file():
        raise CourseError(_("There is no notebook at {path}. Check the path.").format(path=path))
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except (ValueError, AttributeError, TypeError, KeyError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0]
        raise CourseError(
            _(
                "{path} is not a valid notebook ({reason}). Restore it, or save it from JupyterLab."
            ).format(path=path, reason=reason)
        ) from None
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def cells_before_exercises(notebook: NotebookNode) -> list[NotebookNode]:
    """Return a lesson's code cells, less the exercises, which are always checked offline."""
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cells.append(cell)
        elif re.search(r"^## Exercises", cell.source, re.MULTILINE):
            break
    return cells


def text_of(cell: Mapping[str, Any]) -> str:
    """Return what a cell printed and the plain-text form of what it displayed."""
    return "".join(
        output.get("text") or output.get("data", {}).get("text/plain", "") + "\n"
        for output in cell.get("outputs", [])
    )
