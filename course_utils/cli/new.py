"""`course new DIR`: write a small project that needs nothing from the course."""

import argparse
import re
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.files import files_under, write_atomically
from course_utils.language import _
from course_utils.paths import DATA, NOTEBOOKS
from course_utils.pins import core_pins


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help=_("a new or empty folder"))


def run(args: argparse.Namespace) -> int:
    folder = args.folder.resolve()
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise CourseError(
            _("{folder} is not empty. Name a new or empty folder.").format(folder=folder)
        )
    for source, place in (
        (DATA / "project", folder),
        (NOTEBOOKS / "agent_service", folder / "agent_service"),
    ):
        for path in files_under(source):
            # Hidden files are stored under another name, or packaging would leave them out.
            name = re.sub(r"^dot-", ".", path.relative_to(source).as_posix())
            content = path.read_bytes()
            write_atomically(
                place / name, with_versions(content) if name == "pyproject.toml" else content
            )
    print(
        _("Made {folder}. Its README.md says how to install, test and run it.").format(
            folder=folder
        )
    )
    return 0


def with_versions(pyproject: bytes) -> bytes:
    """Ask for at least the versions that the course is tested with."""
    floors = {
        pin.name.encode(): str(pin.specifier).replace("==", ">=").encode() for pin in core_pins()
    }
    dependency = re.compile(rb'^    "([\w-]+)(\[.*\])?(?=",)', re.MULTILINE)
    return dependency.sub(lambda found: found[0] + floors.get(found[1], b""), pyproject)
