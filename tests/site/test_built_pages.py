"""The built site, read as files."""

import json
import re
from importlib import import_module
from urllib.parse import unquote, urlsplit

import lxml.html
import pytest

from course_utils.language import languages
from course_utils.lessons.catalogue import lessons
from course_utils.lessons.standing import course_tasks
from tests.site.conftest import BUILT_SITE, SOURCE_URL
from tools.site.addresses import home_of

pytestmark = BUILT_SITE
HAN = re.compile("[\u4e00-\u9fff]")


def read_pages(folder):
    return {
        path: lxml.html.document_fromstring(path.read_text(encoding="utf-8"))
        for path in folder.rglob("*.html")
    }


@pytest.fixture(scope="module")
def pages(site):
    return read_pages(site)


def lesson_page(pages, site, code, lesson):
    return pages[site / home_of(code) / f"notebooks/{lesson.name}.html"]


def bad_links(folder, pages):
    """Links that lead nowhere or out of the folder, and anything loaded from another place."""
    ids = {path: set(page.xpath("//@id")) for path, page in pages.items()}
    bad = []
    for path, page in pages.items():
        for tag, link in {(element.tag, link) for element, _, link, _ in page.iterlinks()}:
            url = urlsplit(link)
            if url.scheme == "data" or (tag == "a" and url.scheme in ("http", "https")):
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            exists = not url.netloc and target.is_relative_to(folder) and target.is_file()
            if not exists or (url.fragment and unquote(url.fragment) not in ids[target]):
                bad.append(link)
    return sorted(bad)


def test_every_link_and_anchor_leads_somewhere(site, pages):
    assert bad_links(site, pages) == []


def test_a_bad_link_is_found(tmp_path):
    good = '<a id="a" href="a.html#a"></a><a href="https://example.org"></a>'
    bad = '<a href="#b"></a><a href="c.html"></a><img src="https://example.org/d.png">'
    (tmp_path / "a.html").write_text(good + bad, encoding="utf-8")
    assert bad_links(tmp_path, read_pages(tmp_path)) == [
        "#b",
        "c.html",
        "https://example.org/d.png",
    ]


def test_no_style_sheet_loads_from_elsewhere(site):
    sheets = "".join(path.read_text(encoding="utf-8") for path in site.rglob("*.css"))
    assert sheets and not re.findall(r"(?:url\(|@import)\s*['\"]?(?:https?:)?//", sheets)


def test_every_picture_has_a_text_alternative(pages):
    texts = [image.get("alt", "") for page in pages.values() for image in page.iter("img")]
    assert texts and [text for text in texts if len(text) < 8 or "None" in text] == []


@pytest.mark.parametrize("code", languages())
def test_a_lesson_has_all_its_code_and_outputs_and_its_neighbours(site, pages, code):
    names = [lesson.name for lesson in lessons()]
    for lesson in lessons():
        page = lesson_page(pages, site, code, lesson)
        cells = [c for c in json.loads(lesson.path.read_bytes())["cells"] if "outputs" in c]
        shown = [block.text_content().strip() for block in page.find_class("highlight")]
        assert {"".join(cell["source"]).strip() for cell in cells} <= set(shown)
        assert len(page.find_class("output")) == sum(bool(cell["outputs"]) for cell in cells)
        after, before = (page.find_class(f"{way}-page")[0].get("href") for way in ("next", "prev"))
        assert lesson.name == names[-1] or after == f"{names[lesson.number + 1]}.html"
        assert lesson.name == names[0] or before == f"{names[lesson.number - 1]}.html"


@pytest.mark.parametrize("code", languages())
def test_hints_and_solutions_are_folded(site, pages, code):
    tasks = course_tasks()
    for lesson in lessons():
        page = lesson_page(pages, site, code, lesson)
        module = import_module(f"exercises.lesson_{lesson.name[:2]}")
        exercises = [getattr(module, t.name) for t in tasks if t.lesson == lesson]
        solutions = page.xpath('//details[@class="solution"][not(@open)]//pre')
        assert [s.text_content().strip() for s in solutions] == [
            exercise.solution_source for exercise in exercises
        ]
        hints = page.xpath('//details[@class="hint"][not(@open)]/p')
        assert len(hints) == sum(len(exercise.hints) for exercise in exercises)


def test_every_page_switches_to_the_same_page_with_the_same_anchors(site, pages):
    for path, page in pages.items():
        if path.is_relative_to(site / "zh") or page.find_class("reveal") or path.stem == "search":
            continue
        (link,) = page.xpath('//a[@hreflang="zh-CN"]/@href')
        twin = (path.parent / link).resolve()
        assert twin == site / "zh" / path.relative_to(site)
        (back,) = pages[twin].xpath('//a[@hreflang="en"]/@href')
        assert (twin.parent / back).resolve() == path
        if path.name != "index.html":
            assert set(page.xpath("//section/@id")) <= set(pages[twin].xpath("//section/@id"))


def test_the_chinese_site_is_chinese_and_says_that_a_model_translated_it(site, pages):
    for name in ("index", "notebooks/04_state_and_reducers", "slides/04_state_and_reducers"):
        assert "模型翻译" in pages[site / f"zh/{name}.html"].text_content()
    chinese, english = (lesson_page(pages, site, code, lessons()[4]) for code in ("zh", "en"))
    parts = '//h1 | //summary | (//details[@class="hint"]/p)[1] | //*[@class="toc-title"]'
    assert all(HAN.search(part.text_content()) for part in chinese.xpath(parts))
    assert not any(HAN.search(part.text_content()) for part in english.xpath(parts))


def test_a_chat_box_is_a_picture(site, pages):
    page = lesson_page(pages, site, "en", lessons()[9])
    assert page.xpath('//figure[@class="chat-picture"]/img/@alt')[0].startswith("A chat box")
    assert not any(page.find_class("course-chat-closed") for page in pages.values())


def test_the_front_page_has_the_map_and_the_commands(site, pages):
    front = pages[site / "index.html"]
    links = front.xpath('//*[@class="course-map"]//a/@href')
    assert links == [f"notebooks/{lesson.name}.html" for lesson in lessons()]
    commands = front.xpath('//*[@class="commands"]//pre/text()')
    assert commands == ["python start.py", "python start.py test"]
    assert SOURCE_URL in front.xpath("//a/@href")
