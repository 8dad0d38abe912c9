"""Read a lesson's code, and run it in this process, as it is or with a few words changed."""

import io
import re
import sys
from contextlib import redirect_stdout
from types import ModuleType

from course_utils.cli.files import lesson_paths, read_notebook


def code_of(path):
    """Return a lesson's code, less the exercises: they are checked offline whatever is set."""
    sources = []
    for cell in read_notebook(path).cells:
        if cell.cell_type == "code":
            sources.append(cell.source)
        elif re.search(r"^## Exercises", cell.source, re.MULTILINE):
            break
    return sources


def run_lesson(number, *, through, changes=None):
    """Run up to the first cell that contains `through`; return its names and what it printed."""
    [path] = [path for path in lesson_paths() if path.name.startswith(f"{number:02}_")]
    cells = code_of(path)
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
