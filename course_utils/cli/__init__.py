"""The `course` command. A subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from course_utils.errors import CourseError

COMMANDS = {
    "lab": "open your working copy of the lessons in JupyterLab",
    "init": "make or update your working copy of the lessons",
    "model": "connect a model: on your computer, or hosted",
    "doctor": "check the install and the settings",
    "progress": "show the exercises passed, and what to do next",
    "new": "write a project of your own, which stands alone",
    "bundle": "build a folder that sets the course up with no network",
    "refresh": "run lessons again and save their outputs (for authors)",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows code page cannot spell every name
    parser = argparse.ArgumentParser(prog="course", description="The LangGraph course.")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    name = parser.parse_args(words[:1]).command
    command = import_module(f"course_utils.cli.{name}")
    command.add_arguments(subparsers.choices[name])
    args, args_left = parser.parse_known_args(words)
    if name == "lab":
        args.jupyter_arguments = args_left
    elif args_left:
        subparsers.choices[name].error(f"unrecognized arguments: {' '.join(args_left)}")
    try:
        return int(command.run(args))
    except (CourseError, OSError) as error:
        print(f"course {name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
