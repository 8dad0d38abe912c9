"""List what needs translating. docs/translating.md explains the files.

python -m tools.translate [NAME...]         what is missing, stale, orphaned or different
python -m tools.translate update [NAME...]  add the source's new messages to the .po files
python -m tools.translate compile           write messages.mo from the .po files
python -m tools.translate accept NAME...    renew the hashes of prose that is up to date again

NAME is the start of a file's name, such as 04, install or lesson_04.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from course_utils.language import TRANSLATIONS, languages
from course_utils.lessons.edition import Edition
from tools.translate import messages, prose
from tools.translate.terms import Glossary


def faults(code: str, names: tuple[str, ...] = ("",)) -> Iterator[str]:
    edition, glossary, folder = Edition(code), Glossary.of(code), TRANSLATIONS / code
    for name in chosen(edition, names):
        yield from (f"{edition.overlay(name)}: {f}" for f in prose.faults(edition, name, glossary))
    for area, fault in [*prose.orphaned_files(edition), *messages.faults(folder, glossary)]:
        if area.startswith(names):
            yield f"{code} {area}: {fault}"
    binary = folder / "messages.mo"
    if "" in names and not (binary.exists() and binary.read_bytes() == messages.compiled(folder)):
        yield f"{code} messages.mo: stale. Run: python -m tools.translate compile"


def chosen(edition: Edition, names: tuple[str, ...]) -> list[str]:
    return [name for name in prose.originals(edition) if Path(name).name.startswith(names)]


def main(words: list[str]) -> int:
    verb = words.pop(0) if words[:1] in (["update"], ["compile"], ["accept"]) else "list"
    names = tuple(words or [""])
    found: list[str] = []
    if {"-h", "--help"} & set(words) or (verb == "accept" and not words):
        print(__doc__)
        return int(verb == "accept")
    for code in languages()[1:]:
        edition, folder = Edition(code), TRANSLATIONS / code
        areas = [area for area in messages.wanted() if area.startswith(names)]
        if not (areas or chosen(edition, names)):
            sys.exit(
                f"No lesson, page or catalogue has a name that starts with {' or '.join(names)}."
            )
        match verb:
            case "list":
                found += faults(code, names)
            case "accept":
                for name in chosen(edition, names):
                    prose.accept(edition, name)
            case "update":
                for area in areas:
                    messages.save(folder, area, messages.updated(folder, area))
            case "compile":
                (folder / "messages.mo").write_bytes(messages.compiled(folder))
    if verb == "list":
        print(*found, f"{len(found)} to fix.", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
