"""The gettext catalogues: what the source asks for, what is wrong with them, and compiling."""

import ast
import html
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from course_utils.language import language_facts
from course_utils.lessons.catalogue import lessons
from course_utils.lessons.edition import LABEL, label_context
from course_utils.lessons.merging import source_of
from course_utils.paths import COURSE_ROOT
from tools.translate.comparing import differences_in_message
from tools.translate.terms import Glossary

NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # so that the same messages give the same bytes


class Wanted(NamedTuple):
    id: str | tuple[str, ...]
    context: str | None = None


@cache
def wanted() -> dict[str, list[Wanted]]:
    """Return every message of the course, by the area whose catalogue holds it."""
    areas = defaultdict(list)
    folders = ("course_utils", "notebooks/exercises", "tools/site")
    sources = [path for folder in folders for path in sorted((COURSE_ROOT / folder).rglob("*.py"))]
    for path in [*sources, COURSE_ROOT / "start.py"]:
        for _line, id_, _comments, context in extract_from_file("python", path):
            areas[_area_of(path)].append(Wanted(id_, context))
    for lesson in lessons():
        areas["catalogue"] += map(Wanted, (lesson.title, lesson.part, lesson.covers))
        areas["notes"] += map(Wanted, _notes_in(lesson.path))
    for path in sorted(COURSE_ROOT.glob("docs/images/*.svg")):
        context = label_context(path.name) or None
        for _tag, label in LABEL.findall(path.read_text(encoding="utf-8")):
            if re.search(r"[A-Za-z]{2}", label):
                area = "pictures" if context else "catalogue"
                areas[area].append(Wanted(html.unescape(label), context))
    return {area: list(dict.fromkeys(messages)) for area, messages in areas.items()}


def _notes_in(lesson: Path) -> Iterator[str]:
    """What a lesson passes to `note_unless`, which translates it."""
    for cell in json.loads(lesson.read_bytes())["cells"]:
        if cell["cell_type"] == "code" and "note_unless(" in source_of(cell):
            for node in ast.walk(ast.parse(source_of(cell))):
                match node:
                    case ast.Call(ast.Name("note_unless"), [_, ast.Constant(str(note))]):
                        yield note


def _area_of(path: Path) -> str:
    match path.relative_to(COURSE_ROOT).parts:
        case ("notebooks", _, name):
            return path.stem if name.startswith("lesson_") else "exercises"
        case (_, package, _, *_):
            return package
    return "start" if path.name == "start.py" else "helpers"


def catalogues(folder: Path) -> dict[str, Catalog]:
    """Read a language's folder of `translations/`."""
    return {
        path.stem: read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)
        for path in sorted(folder.glob("messages/*.po"))
    }


def updated(folder: Path, area: str) -> Catalog:
    """Return an area's catalogue with the source's messages. Orphans stay until they are reused."""
    old = catalogues(folder)
    known = {_key(m): m for name in [*old, area] for m in old.get(name, []) if _is_done(m)}
    fresh = _empty(folder)
    orphans = [_key(m) for m in old.get(area, []) if _is_done(m)]
    for message in dict.fromkeys([*wanted().get(area, []), *orphans]):
        string = known[message].string if message in known else None
        fresh.add(message.id, string, context=message.context)
    return fresh


def save(folder: Path, area: str, catalogue: Catalog) -> None:
    for message in catalogue:
        message.flags.clear()  # guessed from the text, and "50% of" is no format
    body = io.BytesIO()
    write_po(body, catalogue, width=0, no_location=True, omit_header=True)
    header = (
        'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=utf-8\\n"\n'
        f'"Language: {catalogue.locale}\\n"\n"Plural-Forms: {catalogue.plural_forms}\\n"\n\n'
    )
    path = folder / "messages" / f"{area}.po"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")


def compiled(folder: Path) -> bytes:
    """Return all areas as the one file that gettext reads."""
    whole = _empty(folder)
    for catalogue in catalogues(folder).values():
        for message in filter(_is_done, catalogue):
            whole.add(message.id, message.string, context=message.context)
    file = io.BytesIO()
    write_mo(file, whole)
    return file.getvalue()


def faults(folder: Path, glossary: Glossary) -> Iterator[tuple[str, str]]:
    """Yield each fault with its area."""
    have = catalogues(folder)
    first: dict[Wanted, tuple[str, list[str]]] = {}
    for area in sorted({*wanted(), *have}):
        done = {_key(message): message for message in filter(_is_done, have.get(area, []))}
        asked = wanted().get(area, [])
        yield from ((area, f"missing: {key.id!r}") for key in asked if key not in done)
        for key, message in done.items():
            english, strings = _forms(key.id)[-1], _forms(message.string)
            found = [] if key in asked else ["orphaned"]
            other_area, other = first.setdefault(key, (area, strings))
            found += [f"translated otherwise in {other_area}.po"] * (other != strings)
            for string in strings:
                found += ["placeholders differ"] * (_fields(english) != _fields(string))
                found += differences_in_message(english, string) + glossary.rivals(english, string)
            yield from ((area, f"{fault}: {english!r}") for fault in found)


def _empty(folder: Path) -> Catalog:
    locale = language_facts(folder.name)["locale"]
    return Catalog(locale, fuzzy=False, creation_date=NO_DATE, revision_date=NO_DATE)


def _key(message: Message) -> Wanted:
    return Wanted(message.id if isinstance(message.id, str) else tuple(message.id), message.context)


def _forms(text: object) -> list[str]:
    return list(text) if isinstance(text, list | tuple) else [str(text or "")]


def _is_done(message: Message) -> bool:
    return bool(message.id) and not message.fuzzy and all(_forms(message.string))


def _fields(text: str) -> object:
    try:
        return Counter(
            field[1:] for field in Formatter().parse(text) if field[1] is not None
        ).keys()
    except ValueError:  # never formatted, as in a hint that shows half of a dictionary
        return None
