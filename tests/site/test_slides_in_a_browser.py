"""Every slide of every language, measured at 1280 by 720."""

from collections import Counter
from pathlib import Path

import lxml.html
import pytest

from course_utils.language import languages
from course_utils.lessons.catalogue import lessons
from tests.site.conftest import BUILT_SITE
from tools.site.addresses import home_of

pytestmark = BUILT_SITE
MEASURE = Path(__file__).with_name("measure_slides.js").read_text(encoding="utf-8")
LIMITS = {
    "smallestType": 18,
    "smallestPicture": 0.8,
}  # in pixels; as a share of a drawing's own size


def open_deck(page, path):
    page.goto(path.as_uri())
    page.locator(".reveal.ready").wait_for()


def characters(html):
    blocks = lxml.html.document_fromstring(html).find_class("block")
    return Counter("".join("".join(block.text_content().split()) for block in blocks))


@pytest.mark.parametrize("code", languages())
def test_no_slide_overflows_or_is_too_small_to_read(page, site, code):
    faults = {}
    for name in [*(lesson.name for lesson in lessons()), "python_primer"]:
        path = site / home_of(code) / f"slides/{name}.html"
        open_deck(page, path)
        faults[name] = page.evaluate(MEASURE, LIMITS)
        if characters(path.read_text(encoding="utf-8")) - characters(page.content()):
            faults[name].append("lost text when slides were divided")
    assert {name: found for name, found in faults.items() if found} == {}


def test_the_measure_finds_faults(page, site):
    open_deck(page, site / "slides/00_start_here.html")
    page.add_style_tag(
        content=".aims ul {padding-top: 600px} .title h2 {font-size: 9px !important}"
    )
    assert page.evaluate(MEASURE, LIMITS) == ["1 has small type", "2 overflows"]


def test_a_predictions_answer_comes_on_the_next_click(page, site):
    open_deck(page, site / "slides/04_state_and_reducers.html")
    slide = page.locator("section", has_text="What will Mei's day look like?").filter(
        has=page.locator(".fragment")
    )
    slide = slide.filter(has=page.locator(".code", has_text="hotpot"))
    slide.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h, 0, -1)")
    assert slide.locator(".code").first.is_visible()
    assert not slide.locator(".output").is_visible() and not slide.locator(".point").is_visible()
    page.mouse.click(640, 650)
    slide.locator(".output", has_text="'breakfast', 'panda base', 'breakfast'").wait_for()
    slide.locator(".point", has_text="Her day has two breakfasts.").wait_for()


def test_the_speakers_notes_open_with_no_server(page, site):
    open_deck(page, site / "slides/04_state_and_reducers.html")
    page.evaluate("Reveal.slide(2)")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.locator(".speaker-controls-notes", has_text="Saturday in Chengdu").wait_for()
