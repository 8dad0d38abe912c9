"""The record of exercises passed, kept in the learner's working copy."""

import json
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from course_utils.errors import CourseError
from course_utils.files import write_atomically

MANIFEST = ".course.json"  # written by `course init`; marks a folder as a working copy
PROGRESS = "progress.json"
FORMAT = 1


class DamagedProgress(CourseError):
    """The progress file is not what this module writes."""


def enclosing_working_copy() -> Path | None:
    """Return the working copy that the current folder is in, if it is in one."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / MANIFEST).is_file()), None)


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
            raise CourseError(f"{path} is from a newer course. Update the course to read it.")
        case {"format": 1, "passed": dict(passed)} if all(
            isinstance(names, list) and all(isinstance(name, str) for name in names)
            for names in passed.values()
        ):
            return passed
    raise DamagedProgress(f"{path} is damaged. The next exercise passed starts a new one.")


def record_pass(lesson: str, exercise: str) -> None:
    """Note a pass. Outside a working copy it does nothing, and it never stops a lesson."""
    from filelock import FileLock  # here, so that opening a lesson does not pay for it

    with suppress(OSError, CourseError):
        folder = enclosing_working_copy()
        if folder is not None:
            with FileLock(folder / ".progress.lock", timeout=5):
                _add_pass(folder, lesson, exercise)


def _add_pass(folder: Path, lesson: str, exercise: str) -> None:
    try:
        passed = read_passes(folder)
    except DamagedProgress:
        (folder / PROGRESS).replace(folder / f"progress-damaged-{uuid4().hex[:8]}.json")
        passed = {}
    passed[lesson] = sorted({*passed.get(lesson, []), exercise})
    record = {"format": FORMAT, "passed": dict(sorted(passed.items()))}
    write_atomically(folder / PROGRESS, f"{json.dumps(record, indent=2)}\n".encode())
