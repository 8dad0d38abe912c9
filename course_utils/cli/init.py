"""`course init`: make or update the learner's own copy of the lessons."""

import argparse
from pathlib import Path

from course_utils.lessons.working_copy import ADDED, update
from course_utils.passes import default_folder, is_working_copy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="default: my-course")


def run(args: argparse.Namespace) -> int:
    update_and_report(args.folder or default_folder())
    return 0


def update_and_report(folder: Path) -> None:
    is_new = not is_working_copy(folder)
    changes = update(folder)
    print(f"{'Made your' if is_new else 'Your'} working copy: {folder.resolve()}")
    for change, names in changes.items():
        if not (is_new and change == ADDED):
            print(f"{change}:", *names, sep="\n  ")
