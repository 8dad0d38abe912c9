"""`course hand-in NAME`: write the file that a learner gives to their teacher."""

import argparse

from course_utils.classroom.hand_in import write_hand_in
from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.passes import NOT_A_COPY, default_folder, is_working_copy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="+", metavar="NAME", help=_("what your teacher will know you by")
    )


def run(args: argparse.Namespace) -> int:
    if not is_working_copy(copy := default_folder()):
        raise CourseError(_(NOT_A_COPY))
    path = write_hand_in(copy, " ".join(args.name))
    print(_("Give your teacher this file: {path}").format(path=path))
    print(_("It holds your name, passes, tries and hints, and no code or key."))
    return 0
