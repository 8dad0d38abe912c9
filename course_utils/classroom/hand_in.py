"""The one small file that a learner hands in: a name and a record, with no code and no key."""

import json
import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from course_utils import passes
from course_utils.errors import CourseError
from course_utils.files import write_atomically
from course_utils.language import _
from course_utils.passes import Record

KIND = "langgraph-course hand-in"
FORMAT = 1
LONGEST_NAME = 60  # characters; at four bytes each, it still fits in a file's name
LARGEST = 2**20  # bytes; a record of the whole course takes under 20,000


class Learner(NamedTuple):
    name: str
    record: Record
    source: Path
    made: datetime | None = None  # when it was handed in


def write_hand_in(copy: Path, name: str) -> Path:
    """Write a working copy's hand-in file, in place of its last one under this name."""
    if not (isinstance(name, str) and _is_name(name := " ".join(name.split()))):
        raise CourseError(
            _("Give a name of 1 to {most} characters, in quotes, such as {example}.").format(
                most=LONGEST_NAME, example='"Li Mei"'
            )
        )
    safe = re.sub(r"\W+", "-", name).strip("-") or "learner"
    path = copy / f"hand-in-{safe}.json"
    try:
        with passes.changing(copy) as record:
            record.id = record.id or uuid4().hex
        write_atomically(path, _as_json(name, record))
    except OSError as error:
        raise CourseError(
            _("{progress} cannot be written ({strerror}). Is the folder read-only?").format(
                progress=path, strerror=error.strerror or error
            )
        ) from None
    return path


def _as_json(name: str, record: Record) -> bytes:
    effort = {
        lesson: {
            exercise: {kind: counts.get(kind, 0) for kind in ("tries", "hints")}
            for exercise, counts in exercises.items()
        }
        for lesson, exercises in record.effort.items()
    }
    about = {"kind": KIND, "format": FORMAT, "name": name, "made": datetime.now(UTC).isoformat()}
    stored = about | {"id": record.id, "passed": record.passed, "effort": effort}
    return f"{json.dumps(stored, indent=1)}\n".encode()  # in ASCII, which no editor garbles


def read_hand_in(path: Path) -> Learner:
    """Read a hand-in file, or a `progress.json` that was renamed after its learner."""
    stored = None
    with suppress(ValueError, RecursionError):
        stored = json.loads(path.read_bytes()) if path.stat().st_size <= LARGEST else None
    if isinstance(stored, dict) and isinstance(version := stored.get("format"), int):
        kind, record = stored.get("kind"), Record.of(stored)
        if version > (FORMAT if kind else passes.FORMAT):
            raise passes.too_new(path)
        match stored:
            case {"format": 1} if record and kind is None and "name" not in stored:
                return Learner(path.stem, record, path)
            case {"format": 1, "name": str(name), "made": str(made)} if record and kind == KIND:
                with suppress(ValueError, OverflowError, OSError):
                    if _is_name(name):
                        when = datetime.fromisoformat(made).astimezone()
                        return Learner(name.strip(), record, path, when)
    raise CourseError(
        _(
            "{path} is damaged, or is not a hand-in file. Ask for a new one from `course hand-in`."
        ).format(path=path)
    )


def _is_name(name: str) -> bool:
    is_text = not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    return is_text and 0 < len(name.strip()) <= LONGEST_NAME
