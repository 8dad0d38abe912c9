"""The `course` command. A subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from course_utils.errors import CourseError
from course_utils.language import N_, _, speaking
from course_utils.lessons.choosing import command_language

COMMANDS = {
    "lab": N_("open your working copy of the lessons in JupyterLab"),
    "init": N_("make or update your working copy of the lessons"),
    "model": N_("connect a model: on your computer, or hosted"),
    "doctor": N_("check the install and the settings"),
    "progress": N_("show the exercises passed, and what to do next"),
    "hand-in": N_("write a file of your progress, for your teacher"),
    "new": N_("write a project of your own, which stands alone"),
    "bundle": N_("build a folder that sets the course up with no network"),
    "refresh": N_("run lessons again and save their outputs (for authors)"),
}


# Python ships no translation of argparse's own words. These are the ones that our commands meet.
ARGPARSE_WORDS = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("the following arguments are required: %s"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("expected one argument"),
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows code page cannot spell every name
    try:
        with speaking(command_language(words)), translated_argparse():
            return run(words)
    except CourseError as error:  # the language is unknown
        print(f"course: {error}", file=sys.stderr)
        return 1


@contextmanager
def translated_argparse() -> Iterator[None]:
    module = vars(argparse)
    own, module["_"] = module["_"], _
    try:
        yield
    finally:
        module["_"] = own


def run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="course", description=_("The LangGraph course."))
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=_(summary), description=_(summary), allow_abbrev=False)
    name = parser.parse_args(words[:1]).command
    command = import_module(f"course_utils.cli.{name.replace('-', '_')}")
    command.add_arguments(subparsers.choices[name])
    args, args_left = parser.parse_known_args(words)
    if name == "lab":
        args.jupyter_arguments = args_left
    elif args_left:
        subparsers.choices[name].error(_("unrecognized arguments: %s") % " ".join(args_left))
    try:
        return int(command.run(args))
    except (CourseError, OSError) as error:
        print(f"course {name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
