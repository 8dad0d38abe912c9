"""The record of exercises passed, kept in the learner's working copy."""

import json
import os
from pathlib import Path
from uuid import uuid4

from course_utils.errors import CourseError
from course_utils.files import write_atomically
from course_utils.language import N_, _

MANIFEST = ".course.json"  # written by `course init`; marks a folder as a working copy
PROGRESS = "progress.json"
FORMAT = 1
NOT_A_COPY = N_("Passes are recorded only in your working copy, which `course init` makes.")


class DamagedProgress(CourseError):
    """The progress file is not what this module writes."""


def is_working_copy(folder: Path) -> bool:
    """Copying with `*` leaves the hidden manifest behind, so go by the other files too."""
    signs = ("exercises/lesson_00.py", "docs/models.md")
    return os.path.isfile(folder / MANIFEST) or all(os.path.isfile(folder / s) for s in signs)


def enclosing_working_copy() -> Path | None:
    """Return the working copy that the current folder is in, if it is in one."""
    here = Path.cwd()
    return next(filter(is_working_copy, (here, *here.parents)), None)


def default_folder() -> Path:
    return enclosing_working_copy() or Path("my-course").resolve()


def read_passes(folder: Path) -> dict[str, list[str]]:
    """Return the exercises passed in a working copy, by lesson."""
    path = folder / PROGRESS
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (ValueError, RecursionError):
        record = None
    match record:
        case {"format": int(version)} if version > FORMAT:
            raise CourseError(
                _("{path} is from a newer course. Update the course to read it.").format(path=path)
            )
        case {"format": 1, "passed": dict(passed)} if all(
            isinstance(names, list) and all(isinstance(name, str) for name in names)
            for names in passed.values()
        ):
            return passed
    raise DamagedProgress(
        _("{path} is damaged. The next exercise passed starts a new one.").format(path=path)
    )


def record_pass(lesson: str, exercise: str) -> str:
    """Note a pass, or return why it could not be noted. It never stops a lesson."""
    from filelock import FileLock  # here, so that opening a lesson does not pay for it

    try:
        if (folder := enclosing_working_copy()) is None:
            return _(NOT_A_COPY)
        with FileLock(folder / ".progress.lock", timeout=5):
            _add_pass(folder, lesson, exercise)
    except OSError as error:
        return _("{progress} cannot be written ({strerror}). Is the folder read-only?").format(
            progress=PROGRESS, strerror=error.strerror or error
        )
    except CourseError as error:
        return str(error)
    return ""


def _add_pass(folder: Path, lesson: str, exercise: str) -> None:
    try:
        passed = read_passes(folder)
    except DamagedProgress:
        (folder / PROGRESS).replace(folder / f"progress-damaged-{uuid4().hex[:8]}.json")
        passed = {}
    passed[lesson] = sorted({*passed.get(lesson, []), exercise})
    record = {"format": FORMAT, "passed": dict(sorted(passed.items()))}
    write_atomically(folder / PROGRESS, f"{json.dumps(record, indent=2)}\n".encode())
