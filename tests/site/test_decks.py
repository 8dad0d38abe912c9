"""What goes on the slides. These need no browser."""

import json
import re

import lxml.html
import pytest

from course_utils.language import languages, speaking
from course_utils.lessons.catalogue import lessons
from tools.site.front import file_of
from tools.site.slides.deck import deck
from tools.site.slides.reading import Cell
from tools.site.slides.sentences import sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["Run `a.b()`. ", "It costs 2.5 yuan!"],
        ["**Never do it. Ever.** ", "See [a. b](c.md). (Really.) ", 'Say "Why? No." to it.'],
        ["**不要这样做**。", "为什么？", "运行 `a。b`。（真的。）", "完。"],
    ],
)
def test_sentences_keep_code_and_emphasis_whole(parts):
    found = sentences("".join(parts))
    assert "".join(found) == "".join(parts)
    assert [part.strip() for part in found] == [part.strip() for part in parts]


def test_a_cell_loses_only_its_imports_and_notes():
    function = "def f():\n    import a\n\n    return a"
    source = f"from a import (\n    b,\n)\n\n\n{function}\n\n\nf()\nnote_unless(\n    b,\n)"
    assert Cell(source, []).paragraphs() == [function, "f()"]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_a_deck_has_every_part_of_its_lesson_in_every_language(lesson):
    cells = json.loads(lesson.path.read_bytes())["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if "outputs" not in cell)
    claims = len(re.findall("^## ", prose.partition("## Exercises")[0], re.MULTILINE))
    chosen = []
    for code in languages():
        with speaking(code):
            page = lxml.html.document_fromstring(deck(file_of(lesson), code))
        kinds = [frame.get("class").split()[1] for frame in page.find_class("frame")]
        assert kinds[:2] == ["title", "aims"] and {"exercises", "key-points"} <= set(kinds)
        assert page.find_class("title")[0].xpath("string(.//strong)").endswith(("?", "？"))
        assert kinds.count("drawing") == prose.count("![")
        assert kinds.count("question") == prose.count("<details>")
        headings = {heading.text_content() for heading in page.xpath("//section/div/h2")}
        assert len(headings) == claims + 4 + ("question" in kinds)
        for asked in page.find_class("prediction"):
            assert re.search("[?？]", asked.find_class("lead")[0].text_content())
            assert asked.find_class("fragment")
        assert not any("**" in part.text_content() for part in page.xpath("//p[not(code)]"))
        shown = page.find_class("code") + page.find_class("output")
        chosen.append((kinds.count("prediction"), [block.text_content() for block in shown]))
    assert all(choice == chosen[0] for choice in chosen)
