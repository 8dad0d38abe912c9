"""`course progress`: one learner's exercises and next step, or a table of a whole class."""

import argparse
import csv
import glob
import io
import os
import re
import sys
from collections import Counter
from pathlib import Path

from wcwidth import wcswidth

from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.lessons.standing import Task, course_tasks, tasks_left
from course_utils.passes import PROGRESS, default_folder, is_working_copy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="*", type=Path, metavar="DIR", help=_("working copies; default: yours")
    )
    parser.add_argument("--csv", action="store_true", help=_("print CSV, one row for each folder"))


def run(args: argparse.Namespace) -> int:
    folders = expand(args.folders) or [default_folder()]
    course = course_tasks()
    if len(folders) == 1 and not args.csv:
        print_learner(course, left_in(folders[0], course))
        return 0
    rows = [["learner", *(name[:2] for name in passed_by_lesson(course, [])), "total", "note"]]
    rows.append(["(out of)", *counts(course, []), ""])
    for name, folder in zip(learner_names(folders), folders, strict=True):
        try:
            rows.append([name, *counts(course, left_in(folder, course)), ""])
        except (CourseError, OSError) as error:  # one bad folder must not hide the class
            rows.append([name, *[""] * (len(rows[0]) - 2), str(error)])
    if args.csv:
        print_csv(rows)
    else:
        print_table(rows)
    return int(any(row[-1] for row in rows[1:]))


def expand(folders: list[Path]) -> list[Path]:
    """Expand `class/*`, which a shell on Windows leaves to the program."""
    found: list[Path] = []
    for folder in folders:
        matches = [] if folder.exists() else sorted(map(Path, glob.glob(str(folder))))
        found += matches or [folder]
    return found


def left_in(folder: Path, course: list[Task]) -> list[Task]:
    for copy in (folder, folder / "my-course"):
        if (copy / PROGRESS).is_file() or is_working_copy(copy):
            return tasks_left(course, copy)
    raise CourseError(
        _("{folder} is not a working copy. Name the folder that `course init` made.").format(
            folder=folder
        )
    )


def passed_by_lesson(course: list[Task], left: list[Task]) -> Counter[str]:
    passed = Counter(task.lesson.name for task in course)
    passed.subtract(task.lesson.name for task in left)
    return passed


def counts(course: list[Task], left: list[Task]) -> list[str]:
    return [*map(str, passed_by_lesson(course, left).values()), str(len(course) - len(left))]


def learner_names(folders: list[Path]) -> list[str]:
    """Name each learner by the part of the path that tells them apart."""
    paths = [Path(os.path.abspath(folder)) for folder in folders]
    paths = [path.parent if path.name == "my-course" else path for path in paths]
    names = [path.name for path in paths]
    names = names if len(set(names)) == len(names) else [str(folder) for folder in folders]
    return [os.fsencode(name).decode(errors="backslashreplace") for name in names]  # not UTF-8


def print_learner(course: list[Task], left: list[Task]) -> None:
    passed, out_of = passed_by_lesson(course, left), passed_by_lesson(course, [])
    print_table(
        [[name, f"{passed[name]}/{n}", "done" * (passed[name] == n)] for name, n in out_of.items()]
    )
    print(
        _("\n{total} of {count} exercises passed.").format(total=passed.total(), count=len(course))
    )
    if left:
        print(
            _("Next: open {name} and do the exercise {heading}.").format(
                name=left[0].lesson.path.name, heading=left[0].heading
            )
        )
    else:
        print(_("You have finished the course."))


def print_table(rows: list[list[str]]) -> None:
    rows = [["".join(c if c.isprintable() else " " for c in cell) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]  # 梅 is two wide
    for row in rows:
        cells = zip(row, widths, strict=True)
        print(" ".join(cell + " " * (width - wcswidth(cell)) for cell, width in cells).rstrip())


def print_csv(rows: list[list[str]]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
        is_ascii = all(cell.isascii() for row in rows for cell in row)
        sys.stdout.reconfigure(encoding="utf-8" if is_ascii else "utf-8-sig", errors="replace")
    # A spreadsheet would run a name that starts like a formula.
    safe = [[re.sub(r"^(?=[=+\-@\t\r])", "'", cell) for cell in row] for row in rows]
    csv.writer(sys.stdout, lineterminator="\n").writerows(safe)
