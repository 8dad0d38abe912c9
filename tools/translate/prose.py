"""The translated lessons and pages: what is wrong with them, and renewing their hashes."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from course_utils.language import catalogue, language_facts
from course_utils.lessons.catalogue import lessons
from course_utils.lessons.edition import MARKER, OWN, Edition, hash_of
from course_utils.lessons.links import headings
from course_utils.lessons.merging import source_of
from tools.translate.comparing import differences, unrendered
from tools.translate.terms import Glossary


def originals(edition: Edition) -> list[str]:
    """Return every lesson, and the pages that the language has chosen to translate."""
    notebooks = sorted(f"notebooks/{path.name}" for path in edition.root.glob("notebooks/*.ipynb"))
    return [*notebooks, "README.md", *language_facts(edition.code)["pages"]]


def orphaned_files(edition: Edition) -> Iterator[tuple[str, str]]:
    expected = {edition.root / edition.overlay(name) for name in originals(edition)}
    for path in sorted(set(edition.root.glob(f"translations/{edition.code}/**/*.md")) - expected):
        yield path.stem, "orphaned: no lesson, or page in edition.toml, has this name"


def faults(edition: Edition, name: str, glossary: Glossary) -> Iterator[str]:
    english, blocks = edition.english(name), edition.blocks(name)
    if not blocks:
        yield f"missing, or not UTF-8: {edition.overlay(name)}"
        return
    keys, quotable = [block.key for block in blocks], _quotable(edition.root / name)
    for key, text in english.items():
        if key not in keys:
            yield f"missing: {marker(name, key, text)} {text[:60]!r}"
    for key, english_hash, text in blocks:
        shared, _, own = text.partition(OWN)
        if key not in english or keys.count(key) > 1:
            found = ["orphaned or repeated"]
        elif english_hash != hash_of(english[key]):
            found = [f"stale, as the English has changed: {english[key][:60]!r}"]
        else:
            found = ["not translated"] * (text == english[key] and len(text.split()) > 8)
            found += ["empty"] * (not shared.strip())
            found += differences(english[key], shared, quotable) + unrendered(own)
            found += glossary.in_block(english[key], shared)
        yield from (f"{key}: {fault}" for fault in found)
    for lesson in (each for each in lessons() if each.path.name == Path(name).name):
        title = f"{lesson.number}. {catalogue(edition.code).gettext(lesson.title)}"
        if headings(blocks[0].text)[:1] != [title]:
            yield f"the first heading is not the catalogue's: {title}"
    translation = "\n\n".join(block.text for block in blocks)
    yield from glossary.in_page("\n\n".join(english.values()), translation)


def marker(name: str, key: str, english: str) -> str:
    opening = f"<!-- {key} " if name.endswith(".ipynb") else f'<a id="{key}"></a><!-- '
    return f"{opening}{hash_of(english)} -->"


def accept(edition: Edition, name: str) -> None:
    """Declare that a file's blocks translate today's English."""
    english, path = edition.english(name), edition.root / edition.overlay(name)

    def renew(old: re.Match[str]) -> str:
        key = old[1] or old[2]
        return f"{marker(name, key, english[key])}\n" if key in english else old[0]

    text = MARKER.sub(renew, path.read_text(encoding="utf-8-sig"))
    path.write_text(text, encoding="utf-8", newline="\n")


def _quotable(path: Path) -> str:
    """All that a reader of the lesson or page sees, which a translation may need to explain."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".ipynb":
        return text
    cells = json.loads(text)["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    shown = [output.get("text") or output["data"].get("text/plain", "") for output in outputs]
    return "\n".join([*map(source_of, cells), *map("".join, shown)])
