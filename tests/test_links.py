"""Every relative link leads somewhere, in the repository and in a learner's working copy."""

import re
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from mistune import html

from course_utils.cli.bundle import FOLDERS
from course_utils.files import files_under
from course_utils.language import languages
from course_utils.lessons import working_copy
from course_utils.lessons.links import is_relative
from course_utils.lessons.notebooks import read_notebook
from course_utils.paths import COURSE_ROOT


def rendered(page):
    if page.suffix == ".md":
        parts = [page.read_text(encoding="utf-8")]
    else:
        parts = [cell.source for cell in read_notebook(page).cells if cell.cell_type == "markdown"]
    return BeautifulSoup("".join(map(html, parts)), "html.parser")


def anchors(page):
    """The ids that a repository's web page gives to the headings."""
    headings = rendered(page).find_all(re.compile(r"^h\d$"))
    named = {tag["id"] for tag in rendered(page).select("[id]")}
    if page.suffix == ".ipynb":
        named |= {slug(f"cell-id={cell.id}") for cell in read_notebook(page).cells}
    return named | {slug(heading.get_text()) for heading in headings}


def slug(text):
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def broken_links(files):
    broken = []
    for page in (path for path in files if path.suffix in (".md", ".ipynb")):
        for tag in rendered(page).select("a[href], img[src]"):
            link = unquote(tag.get("href") or tag["src"])
            if not (is_relative(link) or link.startswith("#")):
                continue
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and slug(anchor) not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    return broken


def test_in_the_repository():
    files = [path for folder in FOLDERS for path in files_under(COURSE_ROOT / folder)]
    files = [path for path in files if path.parent.name != "lessons"]  # overlays, checked below
    assert broken_links([*COURSE_ROOT.glob("*.md"), *files]) == []


@pytest.mark.parametrize("language", languages())
def test_in_a_working_copy(tmp_path, language):
    working_copy.update(tmp_path, language)
    assert broken_links(files_under(tmp_path)) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "a.md"
    text = "# Set-up, again\n[a](a.md#set-up-again) [b](#gone) ![c](c.png) `d[0](e)`"
    page.write_text(text, encoding="utf-8")
    assert broken_links([page]) == ["a.md: #gone", "a.md: c.png"]
