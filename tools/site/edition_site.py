"""One language's site: its pages, then its decks."""

import sys
import tempfile
from pathlib import Path

from course_utils.language import speaking
from course_utils.lessons.catalogue import lessons
from course_utils.lessons.edition import Edition
from course_utils.paths import NOTEBOOKS
from tools.site import front, pages
from tools.site.addresses import Links, deck_of, page_of
from tools.site.generator import generate
from tools.site.slides.deck import copy_player, deck


def build_edition(code: str, site: Path, source_url: str) -> None:
    sys.path.insert(0, str(NOTEBOOKS))  # for the exercises
    edition, links = Edition(code), Links(code)
    notebooks = [*map(front.file_of, lessons()), front.PRIMER]
    names = [*notebooks, "README.md", *front.docs()]
    listed = set(names)
    with speaking(code), tempfile.TemporaryDirectory() as folder:
        source = Path(folder).resolve()
        for name in names:  # grows, as pages link to other files
            heading = "" if name in listed else "---\norphan: true\n---\n"
            _write(source / f"{page_of(name)}.md", heading + pages.page(name, edition, links))
            names += sorted(links.files.difference(names))
        for name in links.pictures:
            _write(source / name, edition.picture(name))
        _write(source / "index.md", front.front_page(code, source_url))
        _write(source / "slides/index.md", front.slides_page())
        generate(code, names, source, site)
        for name in notebooks:
            _write(site / f"{deck_of(name)}.html", deck(name, code))
        copy_player(site / "slides/player")


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
