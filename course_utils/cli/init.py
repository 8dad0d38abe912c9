"""`course init`: make or update the learner's own copy of the lessons."""

import argparse
from pathlib import Path

from course_utils.language import _, known_code, speaking
from course_utils.lessons.choosing import (
    add_language_option,
    chosen_language,
    invitation,
    language_setting,
)
from course_utils.lessons.working_copy import ADDED, update
from course_utils.lessons.working_copy import content_for_learner as content_for_learner
from course_utils.lessons.working_copy import course_contents as course_contents
from course_utils.lessons.working_copy import digest as digest
from course_utils.passes import default_folder, is_working_copy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=_("default: my-course"))
    add_language_option(parser)


def run(args: argparse.Namespace) -> int:
    update_and_report(args.folder or default_folder(), getattr(args, "lang", None))
    return 0


def update_and_report(folder: Path, lang: str | None = None) -> str:
    """Return the language that the working copy is now in."""
    is_new, code = not is_working_copy(folder), chosen_language(lang, folder)
    with speaking(code):
        changes = update(folder, code)
        place = _("Made your working copy: {path}") if is_new else _("Your working copy: {path}")
        print(place.format(path=folder.resolve()))
        for change, names in changes.items():
            if not (is_new and change == ADDED):
                print(_("{heading}:").format(heading=_(change)), *names, sep="\n  ")
        name, source = language_setting()
        if name and known_code(name) != code:
            clash = _(
                "COURSE_LANG is {name} in {source}. Remove it, or the next start will follow it."
            )
            print(clash.format(name=name, source=source))
    if is_new and not (lang or name) and (offer := invitation(code)):
        print(offer)
    return code
