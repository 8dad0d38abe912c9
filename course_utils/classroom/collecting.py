"""A class, read from working copies, hand-in files and folders of either."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from course_utils.classroom.hand_in import Learner, read_hand_in
from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.passes import PROGRESS, is_working_copy, read_record

DEPTH = 2  # a school's upload site may give each learner's file a folder of its own
# What systems leave in a folder, and what a teacher makes from it.
_MAC = "__MACOSX"
_NOBODYS = re.compile(rf"\..*|{_MAC}|Thumbs\.db|desktop\.ini|.*\.(html|csv)", re.IGNORECASE)


class Entry(NamedTuple):
    """A row of the class's table."""

    name: str
    learner: Learner | None  # None if the file is not counted
    note: str = ""


def expand(paths: list[Path]) -> list[Path]:
    """Expand `class/*`, which a shell on Windows leaves to the program."""
    found: list[Path] = []
    for path in paths:
        matches = [] if path.exists() else sorted(map(Path, glob.glob(str(path))))
        found += matches or [path]
    litter = [p for p in found if _NOBODYS.fullmatch(p.name) and (p.is_file() or p.name == _MAC)]
    return [path for path in found if path not in litter] or found


def copy_in(folder: Path) -> Path | None:
    """Return where one learner's progress is, if this folder is theirs."""
    for copy in (folder, folder / "my-course"):
        if is_working_copy(copy) or (os.path.isfile(copy / PROGRESS) and not _is_pile(copy)):
            return copy
    return None


def _is_pile(folder: Path) -> bool:
    """Whether `progress.json` is only one of the files that a class handed in."""
    for path in folder.glob("*.json"):
        with suppress(CourseError, OSError):
            if path.name != PROGRESS and path.is_file() and read_hand_in(path):
                return True
    return False


def sources_in(path: Path, depth: int = DEPTH) -> Iterator[Path]:
    """Yield each learner's file or folder. One that holds nothing stands for itself."""
    inside = []
    with suppress(OSError):
        if depth and not copy_in(path):
            inside = [each for each in sorted(path.iterdir()) if not _NOBODYS.fullmatch(each.name)]
    for each in inside:
        yield from sources_in(each, depth - 1)
    if not inside:
        yield path


def read_learner(source: Path, name: str) -> Learner:
    if source.is_file():
        learner = read_hand_in(source)
        return learner if learner.made else learner._replace(name=name)
    if copy := copy_in(source):
        return Learner(name, read_record(copy), source)
    raise CourseError(
        _(
            "{folder} is not a working copy, and holds no hand-in file. Name the folder that "
            "`course init` made, or the one with your class's files."
        ).format(folder=source)
    )


def read_class(sources: list[Path]) -> list[Entry]:
    entries = []
    for name, source in zip(_names(sources), sources, strict=True):
        try:
            learner = read_learner(source, name)
            entries.append(Entry(learner.name, learner))
        except (CourseError, OSError) as error:  # one bad file must not hide the class
            entries.append(Entry(name, None, as_text(str(error))))
    return _with_namesakes_noted(_without_repeats(entries))


def _names(sources: list[Path]) -> list[str]:
    """Name each learner by the part of the path that tells them apart."""
    paths = [Path(os.path.abspath(source)) for source in sources]
    for unnamed in (PROGRESS, "my-course"):
        paths = [path.parent if path.name == unnamed else path for path in paths]
    names = [path.name.removesuffix(".json") for path in paths]
    names = names if len(set(names)) == len(names) else [str(source) for source in sources]
    return [*map(as_text, names)]


def as_text(name: object) -> str:
    """A file's name need not be UTF-8."""
    return os.fsencode(str(name)).decode(errors="backslashreplace")


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Of one learner's several hand-in files, only the newest counts."""
    handed_in = [each.learner for each in entries if each.learner and each.learner.made]
    by_time = sorted(reversed(handed_in), key=lambda learner: learner.made or 0)
    newest = {(learner.name.casefold(), learner.record.id): learner for learner in by_time}

    def judged(entry: Entry) -> Entry:
        if not (learner := entry.learner) or not learner.made:
            return entry
        if (kept := newest[learner.name.casefold(), learner.record.id]) is learner:
            return entry
        note = _("{path} is repeated. Only this learner's newest file counts: {newest}")
        return Entry(
            entry.name, None, as_text(note.format(path=learner.source, newest=kept.source))
        )

    return [*map(judged, entries)]


def _with_namesakes_noted(entries: list[Entry]) -> list[Entry]:
    times = Counter(each.name.casefold() for each in entries if each.learner)
    note = _("{path} repeats a name from another working copy. Both are counted.")
    return [
        each._replace(note=as_text(note.format(path=each.learner.source)))
        if each.learner and each.learner.made and times[each.name.casefold()] > 1
        else each
        for each in entries
    ]
