"""Run the memory lessons' own cells in this process, as they are or with a few words changed."""

import io
import sys
from contextlib import redirect_stdout
from types import ModuleType

from course_utils.cli.files import lesson_paths, read_notebook


def cells_of(number):
    """Return the code of a lesson, up to its exercises."""
    [path] = [path for path in lesson_paths() if path.name.startswith(f"{number:02}_")]
    cells = read_notebook(path).cells
    end = next(i for i, cell in enumerate(cells) if "## Exercises" in cell.source)
    return [cell.source for cell in cells[:end] if cell.cell_type == "code"]


def run_lesson(number, *, through, changes=None):
    """Run up to the first cell that contains `through`; return its names and what it printed."""
    cells = cells_of(number)
    cells = cells[: 1 + next(i for i, cell in enumerate(cells) if through in cell)]
    for old, new in (changes or {}).items():
        assert any(old in cell for cell in cells), f"Lesson {number} no longer has {old!r}"
        cells = [cell.replace(old, new) for cell in cells]

    # Dataclasses and state schemas look their module up by name.
    lesson = sys.modules[f"lesson_{number}"] = ModuleType(f"lesson_{number}")
    for cell in cells:
        with redirect_stdout(io.StringIO()) as printed:
            exec(cell, vars(lesson))
    return lesson, printed.getvalue()
