"""`course refresh`: run lessons on the offline settings and save their outputs."""

import argparse
import sys
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.lessons.outputs import keep_measured_pictures as keep_measured_pictures
from course_utils.lessons.outputs import merge_streams as merge_streams
from course_utils.lessons.outputs import normalise as normalise
from course_utils.lessons.outputs import refresh
from course_utils.paths import NOTEBOOKS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help=_("default: every lesson")
    )


def run(args: argparse.Namespace) -> int:
    failed = False
    for path in args.notebooks or sorted(NOTEBOOKS.glob("*.ipynb")):
        try:
            outcome = _("saved") if refresh(path) else _("unchanged")
            print(f"{path.name}: {outcome}", flush=True)
        except CourseError as error:
            print(error, file=sys.stderr, flush=True)
            failed = True
    return int(failed)
