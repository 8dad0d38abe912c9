"""`course progress`: one learner's exercises and next step, or a whole class."""

import argparse
import csv
import io
import re
import sys
from collections import Counter
from pathlib import Path

from wcwidth import wcswidth

from course_utils.classroom.collecting import (
    Entry,
    copy_in,
    expand,
    read_class,
    read_learner,
    sources_in,
)
from course_utils.classroom.ranking import Row, hardest_first, mark_for
from course_utils.language import N_, _
from course_utils.lessons.standing import Task, course_tasks
from course_utils.passes import Record, default_folder

PAGE = "class.html"
MOST_NAMED = 5  # of the exercises that stop people; the page has them all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    about = _("working copies, hand-in files, or a folder of them; default: your working copy")
    option("folders", nargs="*", type=Path, metavar="DIR", help=about)
    option("--csv", action="store_true", help=_("print CSV, one row for each learner"))
    about = _("write the class's page here; default: class.html, beside the hand-in files")
    option("--html", type=Path, metavar="FILE", help=about)


def run(args: argparse.Namespace) -> int:
    named = expand(args.folders) or [default_folder()]
    sources = [source for path in named for source in sources_in(path)]
    course = course_tasks()
    if len(named) == 1 and sources == named and not (args.csv or args.html or named[0].is_file()):
        print_learner(course, left_in(read_learner(named[0], "").record, course))
        return 0
    entries = read_class(sources)
    ranking = hardest_first(course, [each.learner.record for each in entries if each.learner])
    if args.csv:
        print_csv(class_table(course, entries, translated=False))
    else:
        print_table(class_table(course, entries, translated=True))
        print_hardest(ranking)
    if page := args.html or page_beside(named, entries):
        from course_utils.classroom.page import write_page

        write_page(page, entries, ranking)
        wrote = _("The class on one page: {path}").format(path=page)
        print(f"\n{wrote}", file=sys.stderr if args.csv else sys.stdout)
    return int(any(entry.note for entry in entries))


def page_beside(named: list[Path], entries: list[Entry]) -> Path | None:
    """Where the files were collected. Nothing is written unasked into a learner's own folder."""
    if not any(entry.learner and entry.learner.source.is_file() for entry in entries):
        return None
    piles = [path for path in named if path.exists() and not copy_in(path)]
    folder = piles[0] if len(named) == 1 and piles[0].is_dir() else piles[0].parent
    return folder / PAGE


def class_table(course: list[Task], entries: list[Entry], translated: bool) -> list[list[str]]:
    """Programs read the CSV, so its headings are never translated."""
    headings = [N_("learner"), N_("total"), N_("note"), N_("(out of)")]
    learner, total, note, out_of = map(_, headings) if translated else headings
    rows = [[learner, *(name[:2] for name in passed_by_lesson(course, [])), total, note]]
    rows.append([out_of, *counts(course, []), ""])
    for entry in entries:
        passed = entry.learner and counts(course, left_in(entry.learner.record, course))
        rows.append([entry.name, *(passed or [""] * (len(rows[0]) - 2)), entry.note])
    return rows


def left_in(record: Record, course: list[Task]) -> list[Task]:
    return [task for task in course if mark_for(record, task).status != "passed"]


def passed_by_lesson(course: list[Task], left: list[Task]) -> Counter[str]:
    passed = Counter(task.lesson.name for task in course)
    passed.subtract(task.lesson.name for task in left)
    return passed


def counts(course: list[Task], left: list[Task]) -> list[str]:
    return [*map(str, passed_by_lesson(course, left).values()), str(len(course) - len(left))]


def print_learner(course: list[Task], left: list[Task]) -> None:
    passed, out_of = passed_by_lesson(course, left), passed_by_lesson(course, [])
    done = _("done")
    print_table(
        [[name, f"{passed[name]}/{n}", done * (passed[name] == n)] for name, n in out_of.items()]
    )
    print()
    print(
        _("{passed} of {total} exercises passed.").format(passed=passed.total(), total=len(course))
    )
    if left:
        print(
            _("Next: open {name} and do the exercise {heading}.").format(
                name=left[0].lesson.path.name, heading=left[0].heading
            )
        )
    else:
        print(_("You have finished the course."))


def print_hardest(ranking: list[Row]) -> None:
    if hardest := [row for row in ranking[:MOST_NAMED] if row.having("stuck")]:
        print()
        print(_("Where most are stuck:"))
        print_table([[f"{row.having('stuck'):4}", row.task.title] for row in hardest])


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
