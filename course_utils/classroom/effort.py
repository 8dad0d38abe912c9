"""Tries and hints, which tell a learner who is stuck from one who has not started."""

import hashlib
import json
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from course_utils.errors import CourseError
from course_utils.lessons.merging import source_of
from course_utils.passes import changing, enclosing_working_copy
from course_utils.paths import NOTEBOOKS


def record_try(lesson: str, exercise: str) -> None:
    """Count an answer that was turned down, unless it is the starter or the last one again."""

    def count(effort: dict[str, Any]) -> None:
        if effort.get("last") != answer:
            effort.update(tries=effort.get("tries", 0) + 1, last=answer)

    if answer := _fingerprint(lesson, exercise):
        _note(lesson, exercise, count)


def record_hints(lesson: str, exercise: str, read: int) -> None:
    _note(lesson, exercise, lambda effort: effort.update(hints=max(read, effort.get("hints", 0))))


def _note(lesson: str, exercise: str, change: Callable[[dict[str, Any]], None]) -> None:
    with suppress(OSError, CourseError):  # the next pass reports what is wrong with the file
        if folder := enclosing_working_copy():
            with changing(folder) as record:
                if exercise not in record.passed.get(lesson, []):
                    change(record.effort.setdefault(lesson, {}).setdefault(exercise, {}))


def _fingerprint(lesson: str, exercise: str) -> str:
    """Of the cell that was run before the check; "" if that is one of the lesson's own.

    Run All checks every starter, and one that is to be repaired is turned down like a wrong answer.
    """
    ipython = sys.modules.get("IPython")
    if not (shell := ipython and ipython.get_ipython()):
        return uuid4().hex[:8]
    own = {
        _code(source_of(cell))
        for path in NOTEBOOKS.glob(f"{lesson.removeprefix('lesson_')}_*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
    }
    for code in map(_code, reversed(shell.history_manager.input_hist_raw)):
        if code not in own and code:
            return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:8]
        if code and f"{exercise}.check(" not in code:
            break
    return ""


def _code(source: str) -> str:
    """A cell without its comments and its calls for help."""
    no_answer = re.compile(r"\s*(#.*|\w+\.(hint|solution)\(\).*)?")
    return "\n".join(line.rstrip() for line in source.splitlines() if not no_answer.fullmatch(line))
