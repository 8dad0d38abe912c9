"""The built site in Chromium, opened from the disk with no server."""

import pytest

from course_utils.language import _, speaking
from course_utils.lessons.catalogue import lessons
from tests.site.conftest import BUILT_SITE

pytestmark = BUILT_SITE
ERROR = "wrote to unknown channel branch:to:urgent, ignoring it"
PASTED_ERROR = "ModuleNotFoundError: No module named 'course_utils' in C:\\Users\\Wen\\kurs"


def search(page, site, home, query):
    page.goto((site / home / "index.html").as_uri())
    page.locator(".sidebar-search").fill(query)
    page.keyboard.press("Enter")
    page.locator(".search-summary:not(:empty)").wait_for()
    links = page.locator("ul.search a").evaluate_all("links => links.map(a => a.pathname)")
    return [link.rpartition("/")[2].removesuffix(".html") for link in links]


@pytest.mark.parametrize("home", [".", "zh"])
def test_search_finds_a_name_and_an_errors_text(page, site, home):
    assert search(page, site, home, "Send")[0] == "07_send_map_reduce"
    assert "03_first_graph" in search(page, site, home, ERROR)[:2]
    assert "troubleshooting" in search(page, site, home, PASTED_ERROR)[:3]
    assert search(page, site, home, "xylophone") == []


def test_search_finds_chinese(page, site):
    found = search(page, site, "zh", "检查点")
    assert "09_short_term_memory" in found[:5] and "glossary" in found
    assert "glossary" in search(page, site, ".", "检查点")
    with speaking("zh"):
        title = _(lessons()[4].title)  # several words, with no space between them
    assert search(page, site, "zh", title)[0] == "04_state_and_reducers"
    assert search(page, site, "zh", "木琴演奏") == []


def test_a_result_leads_to_its_heading_with_the_words_marked(page, site):
    search(page, site, ".", "in one step")
    page.locator("ul.search a", has_text="Parallel branches").first.click()
    page.locator("section:target > h2 .highlighted", has_text="step").wait_for()


def test_the_copy_button_copies_a_cell(page, site):
    page.context.grant_permissions(["clipboard-read"])
    page.goto((site / "notebooks/04_state_and_reducers.html").as_uri())
    cell = page.locator(".highlight").nth(1)
    cell.hover()
    cell.locator(".copybtn").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.strip() == cell.locator("pre").inner_text().strip()


def test_the_language_switch_keeps_the_place(page, site):
    page.goto((site / "notebooks/04_state_and_reducers.html").as_uri() + "#key-points")
    page.get_by_role("link", name="简体中文").click()
    assert page.locator("section:target > h2").inner_text().startswith("要点")


def test_light_and_dark(page, site):
    page.goto((site / "notebooks/03_first_graph.html").as_uri())
    red = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
    page.emulate_media(color_scheme="light")
    assert page.evaluate(red) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(red) < 50


@pytest.mark.parametrize("home", [".", "zh"])
def test_pages_fit_a_phone_and_their_pictures_load(page, site, home):
    page.set_viewport_size({"width": 360, "height": 740})
    some = sorted((site / home).glob("notebooks/*.html"))[::9]
    others = ["index", "README", "docs/troubleshooting"]
    for path in [*some, *(site / home / f"{name}.html" for name in others)]:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)"), path
