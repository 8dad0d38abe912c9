"""The record of exercises passed and tried, kept in the learner's working copy."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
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


@dataclass
class Record:
    """By lesson, and then by exercise."""

    passed: dict[str, list[str]] = field(default_factory=dict)
    # Until the pass: `tries` that were turned down, `hints` read, and the `last` try's fingerprint.
    effort: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    id: str = ""  # random, from the first hand-in on; tells two learners of one name apart

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Record | None":
        """Return None for what is no record. Only `passed` is in every file."""
        record = cls(stored.get("passed", []), stored.get("effort", {}), stored.get("id", ""))
        is_whole = (
            _is_table(record.passed, _is_names)
            and _is_table(record.effort, lambda lesson: _is_table(lesson, _is_effort))
            and isinstance(record.id, str)
        )
        return record if is_whole else None


def _is_table(value: object, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, dict) and all(map(fits, value.values()))


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _is_effort(value: object) -> bool:
    return isinstance(value, dict) and all(
        type(count := value.get(kind, 0)) is int and 0 <= count < 10**9
        for kind in ("tries", "hints")
    )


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
    return read_record(folder).passed


def read_record(folder: Path) -> Record:
    path = folder / PROGRESS
    try:
        stored = json.loads(path.read_bytes())
    except FileNotFoundError:
        return Record()
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"format": int(version)} if version > FORMAT:
            raise too_new(path)
        case {"format": 1} if record := Record.of(stored):
            return record
    raise DamagedProgress(
        _("{path} is damaged. The next exercise passed starts a new one.").format(path=path)
    )


def too_new(path: Path) -> CourseError:
    return CourseError(
        _("{path} is from a newer course. Update the course to read it.").format(path=path)
    )


@contextmanager
def changing(folder: Path, set_damaged_aside: bool = False) -> Iterator[Record]:
    """Read the record, and save it when the block ends. Other kernels wait meanwhile."""
    from filelock import FileLock  # here, so that opening a lesson does not pay for it

    with FileLock(folder / ".progress.lock", timeout=5):
        try:
            record = read_record(folder)
        except DamagedProgress:
            if not set_damaged_aside:
                raise
            (folder / PROGRESS).replace(folder / f"progress-damaged-{uuid4().hex[:8]}.json")
            record = Record()
        yield record
        stored = {"format": FORMAT, "passed": dict(sorted(record.passed.items()))}
        stored |= {key: value for key in ("effort", "id") if (value := getattr(record, key))}
        write_atomically(folder / PROGRESS, f"{json.dumps(stored, indent=2)}\n".encode())


def record_pass(lesson: str, exercise: str) -> str:
    """Note a pass, or return why it could not be noted. It never stops a lesson."""
    try:
        if (folder := enclosing_working_copy()) is None:
            return _(NOT_A_COPY)
        with changing(folder, set_damaged_aside=True) as record:
            record.passed[lesson] = sorted({*record.passed.get(lesson, []), exercise})
    except OSError as error:
        return _("{progress} cannot be written ({strerror}). Is the folder read-only?").format(
            progress=PROGRESS, strerror=error.strerror or error
        )
    except CourseError as error:
        return str(error)
    return ""
