"""`course progress`: one learner's exercises and next step, or a table of a whole class."""

import argparse
import csv
import glob
import io
import os
import re
import sys
from pathlib import Path

from wcwidth import wcswidth

from course_utils.cli.init import default_folder
from course_utils.errors import CourseError
from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.notebooks import read_notebook
from course_utils.passes import MANIFEST, PROGRESS, read_passes

Exercises = dict[str, list[str]]  # names, by the lesson's file name without .ipynb
CHECK = re.compile(r"^(\w+)\.check\(", re.MULTILINE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folders", nargs="*", type=Path, metavar="DIR", help="working copies; default: yours"
    )
    parser.add_argument("--csv", action="store_true", help="print CSV, one row for each folder")


def run(args: argparse.Namespace) -> int:
    folders = expand(args.folders) or [default_folder()]
    course = course_exercises()
    if len(folders) == 1 and not args.csv:
        print_learner(course, passed_in(folders[0], course))
        return 0
    rows = [["learner", *(lesson[:2] for lesson in course), "total", "note"]]
    rows.append(["(out of)", *counts(course), ""])
    for name, folder in zip(learner_names(folders), folders, strict=True):
        try:
            rows.append([name, *counts(passed_in(folder, course)), ""])
        except (CourseError, OSError) as error:  # one bad folder must not hide the class
            rows.append([name, *[""] * (len(course) + 1), str(error)])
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


def course_exercises() -> Exercises:
    """Read the names off the lessons' check cells; importing the checks would take seconds."""
    course = {}
    for path in lesson_paths():
        cells = [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code"]
        if names := CHECK.findall("\n".join(cells)):
            course[path.stem] = list(dict.fromkeys(names))
    return course


def passed_in(folder: Path, course: Exercises) -> Exercises:
    for copy in (folder, folder / "my-course"):
        if (copy / PROGRESS).is_file() or (copy / MANIFEST).is_file():
            passes = read_passes(copy)
            return {
                lesson: [name for name in names if name in passes.get(f"lesson_{lesson[:2]}", [])]
                for lesson, names in course.items()
            }
    raise CourseError(f"{folder} is not a working copy. Name the folder that `course init` made.")


def counts(exercises: Exercises) -> list[str]:
    sizes = [len(names) for names in exercises.values()]
    return [str(size) for size in (*sizes, sum(sizes))]


def learner_names(folders: list[Path]) -> list[str]:
    """Name each learner by the part of the path that tells them apart."""
    paths = [Path(os.path.abspath(folder)) for folder in folders]
    paths = [path.parent if path.name == "my-course" else path for path in paths]
    names = [path.name for path in paths]
    return names if len(set(names)) == len(names) else [str(folder) for folder in folders]


def print_learner(course: Exercises, passed: Exercises) -> None:
    left = {lesson: [n for n in course[lesson] if n not in passed[lesson]] for lesson in course}
    print_table(
        [
            [lesson, f"{len(passed[lesson])}/{len(names)}", "" if left[lesson] else "done"]
            for lesson, names in course.items()
        ]
    )
    print(f"\n{counts(passed)[-1]} of {counts(course)[-1]} exercises passed.")
    if lesson := next((lesson for lesson in course if left[lesson]), None):
        print(f"Next: open {lesson}.ipynb and do the exercise {left[lesson][0]}.")
    else:
        print("You have finished the course.")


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
        sys.stdout.reconfigure(encoding="utf-8" if is_ascii else "utf-8-sig")
    # A spreadsheet would run a name that starts like a formula.
    safe = [[re.sub(r"^(?=[=+\-@\t\r])", "'", cell) for cell in row] for row in rows]
    csv.writer(sys.stdout, lineterminator="\n").writerows(safe)
