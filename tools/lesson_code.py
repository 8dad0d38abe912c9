"""Read a lesson's code, and run it in this process, as it is or with a few words changed."""

import io
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from nbformat import NotebookNode

from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.notebooks import cells_before_exercises, read_notebook


def cells_of(path: Path) -> list[NotebookNode]:
    return cells_before_exercises(read_notebook(path))


def code_of(path: Path) -> list[str]:
    return [cell.source for cell in cells_of(path)]


def run_lesson(
    number: int, *, through: str, changes: Mapping[str, str] | None = None
) -> tuple[ModuleType, str]:
    """Run up to the cell whose id is `through`; return the names, and what that cell printed."""
    [path] = [path for path in lesson_paths() if path.name.startswith(f"{number:02}_")]
    last = [cell.id for cell in cells_of(path)].index(through)
    cells = code_of(path)[: last + 1]
    for old, new in (changes or {}).items():
        assert any(old in cell for cell in cells), f"Lesson {number} no longer has {old!r}"
        cells = [cell.replace(old, new) for cell in cells]

    # Dataclasses and state schemas look their module up by name.
    lesson = sys.modules[f"lesson_{number}"] = ModuleType(f"lesson_{number}")
    for cell in cells:
        with redirect_stdout(io.StringIO()) as printed:
            exec(cell, vars(lesson))
    return lesson, printed.getvalue()
