"""The learner's language, and the course's messages in it.

A language is a folder of `translations/`. English is the key of every message, and is what shows
when a catalogue is missing or damaged.
"""

import gettext
import json
import os
import re
import struct
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent
# As in paths.py, which cannot be imported here: its errors are translated.
TRANSLATIONS = (_PACKAGE / "_course" if (_PACKAGE / "_course").is_dir() else _PACKAGE.parent) / (
    "translations"
)
ENGLISH = "en"
_spoken: list[str] = []


def _(message: str) -> str:
    return catalogue(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return catalogue(language()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant for translation. Pass it to `_` where it is shown."""
    return message


def language() -> str:
    """Return the code that COURSE_LANG names, or else that of the working copy that we are in."""
    if _spoken:
        return _spoken[-1]
    if named := os.environ.get("COURSE_LANG"):
        return known_code(named) or ENGLISH
    try:
        here = os.getcwd()
    except OSError:  # the folder was deleted
        return ENGLISH
    return _language_in(here, named, tuple(_times_saved(here)))


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Use this language in the whole process, until the block ends."""
    _spoken.append(code)
    try:
        yield
    finally:
        _spoken.pop()


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.parent.name for path in TRANSLATIONS.glob("*/edition.toml"))]


def known_code(name: str) -> str | None:
    """Return the course's code for a name such as `zh`, `zh-CN` or `zh_CN.UTF-8`, if it has one."""
    return _known_code(re.split(r"[-_.]", name.strip(" \"'").lower())[0])


def language_facts(code: str) -> dict[str, Any]:
    """Return a language's `edition.toml`."""
    with suppress(OSError, ValueError):
        return tomllib.loads((TRANSLATIONS / code / "edition.toml").read_text(encoding="utf-8"))
    return {"name": "English", "locale": "en"}


def language_of_copy(folder: Path) -> str | None:
    """Return the language that a working copy was made in."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return known_code(json.loads((folder / ".course.json").read_bytes())["language"])
    return None


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    damaged = (OSError, ValueError, LookupError, struct.error)
    with suppress(*damaged), (TRANSLATIONS / code / "messages.mo").open("rb") as file:
        return gettext.GNUTranslations(file)
    return gettext.NullTranslations()


@cache
def _known_code(code: str) -> str | None:
    return code if code in languages() else None


def _times_saved(folder: str) -> Iterator[int]:
    """When the files that may name a language were saved, so that an edit counts at once."""
    while True:
        for name in (".env", ".env.txt", ".course.json"):
            if os.path.exists(path := os.path.join(folder, name)):
                yield os.stat(path).st_mtime_ns
        if folder == (folder := os.path.dirname(folder)):
            return


@lru_cache(maxsize=1)
def _language_in(here: str, variable: str | None, times_saved: tuple[int, ...]) -> str:
    from course_utils.errors import CourseError
    from course_utils.settings import setting

    # A fault in .env is reported by whatever next needs a setting.
    with suppress(CourseError), speaking(ENGLISH):
        if code := known_code(setting("COURSE_LANG")):
            return code
    folders = (Path(here), *Path(here).parents)
    return next(filter(None, map(language_of_copy, folders)), ENGLISH)
