"""Which language a command speaks, and a working copy is made in."""

import argparse
import locale
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.language import (
    ENGLISH,
    _,
    known_code,
    language_facts,
    language_of_copy,
    languages,
)
from course_utils.passes import default_folder
from course_utils.settings import Entry, lookup


def add_language_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang",
        metavar="|".join(languages()),
        help=_("the lessons' language; switching keeps your answers and progress"),
    )


def chosen_language(flag: str | None, folder: Path) -> str:
    """Return what `--lang` names, or else COURSE_LANG, or else the working copy's language."""
    name, source = Entry(flag, "--lang") if flag is not None else language_setting()
    if not name and flag is None:
        return language_of_copy(folder) or ENGLISH
    if code := known_code(name):
        return code
    raise CourseError(
        _("The course has no language {name!r} (from {source}). Use one of: {known}.").format(
            name=name, source=source, known=", ".join(languages())
        )
    )


def command_language(words: Sequence[str]) -> str:
    """Return the language for a command line, before it is parsed: its help is translated too."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    return chosen_language(parser.parse_known_args(words)[0].lang, default_folder())


def language_setting() -> Entry:
    with suppress(CourseError):  # a fault in .env must not keep a learner from `course doctor`
        return lookup("COURSE_LANG")
    return Entry("", "")


def invitation(current: str) -> str:
    """On a system in another language that the course speaks, say in it how to switch."""
    code = known_code(system_language())
    return language_facts(code).get("invitation", "") if code and code != current else ""


def system_language() -> str:
    if name := next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None):
        return name
    if os.name != "nt":
        return ""
    from ctypes import windll  # type: ignore[attr-defined, unused-ignore]

    return locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
