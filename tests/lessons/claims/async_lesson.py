"""Run a lesson whose cells use `await`, in the event loop of the test."""

import ast
import inspect
import sys
from types import ModuleType

from course_utils.lessons.catalogue import lesson_paths
from tools.lesson_code import cells_of


async def await_lesson(number, *, through, **replacements):
    """Run up to the cell whose id is `through`, replacing some names; return the lesson."""
    cells = cells_of(lesson_paths()[number])
    lesson = sys.modules[f"lesson_{number}"] = ModuleType(f"lesson_{number}")
    for cell in cells[: [cell.id for cell in cells].index(through) + 1]:
        code = compile(cell.source, cell.id, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if inspect.iscoroutine(running := eval(code, vars(lesson))):
            await running
        vars(lesson).update(replacements)
    return lesson
