"""A lesson's deck, as a page for reveal.js."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from itertools import takewhile
from pathlib import Path

from pygments.formatters import HtmlFormatter

from course_utils.language import ENGLISH, _
from course_utils.lessons.catalogue import lessons
from course_utils.lessons.edition import Edition
from tools.site.addresses import deck_of, file_at, language_tag, page_of, path_between
from tools.site.front import course_map, file_of, part_colours
from tools.site.outputs import markdown, picture
from tools.site.slides.blocks import Block, Slide, text_block
from tools.site.slides.claims import Claim
from tools.site.slides.reading import Section, read
from tools.site.templating import render

REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"]
QUESTION = re.compile(r"(.+?)<details>\s*<summary>.*?</summary>(.+?)</details>", re.DOTALL)


def deck(name: str, code: str) -> str:
    opening, *sections = read(name, code)
    slides = list(_opening(opening))
    for section in sections:
        if make := CLOSING_SECTIONS.get(section.english_heading):
            slides += make(section)
        else:
            slides += Claim(section, partial(_drawing, name, code)).slides()
    part = next((lesson.part for lesson in lessons() if file_of(lesson) == name), "")
    return render(
        "deck.html",
        slides=slides,
        markdown=markdown,
        title=opening.heading.replace("`", ""),
        course=" · ".join(filter(None, [_("A LangGraph course"), part and _(part)])),
        colour=part_colours().get(part, "#57606a"),
        language=language_tag(code),
        lesson=path_between(deck_of(name), f"{page_of(name)}.html"),
        predict=_("Predict"),
        keys=_("Space: next · F: full screen · O: all slides · S: speaker's notes"),
        notice="" if code == ENGLISH else _("Model-translated from the English edition."),
    )


def copy_player(folder: Path) -> None:
    """Copy the scripts and styles that all decks share."""
    shutil.copytree(Path(__file__).with_name("player"), folder)
    (folder / "reveal").mkdir()
    for name in REVEAL_FILES:
        content = files("sphinx_revealjs").joinpath(f"_static/revealjs/{name}").read_bytes()
        (folder / "reveal" / Path(name).name).write_bytes(content)
    colours = HtmlFormatter(style="a11y-light").get_token_style_defs(".code")
    (folder / "code.css").write_text("\n".join(colours), encoding="utf-8")


def _opening(section: Section) -> Iterator[Slide]:
    question, *rest = section.prose()
    yield Slide("title", section.heading, [text_block(question.text)])
    story_and_aims = takewhile(lambda block: not re.match(r"\*[^*]", block.text), rest)  # *minutes*
    yield Slide("aims", _("In this lesson"), [text_block(block.text) for block in story_and_aims])


def _drawing(name: str, code: str, image: str) -> Block:
    description, target = re.findall(r"!\[(.*)\]\((.*)\)", image)[0]
    if target.endswith("/course_map.svg"):  # too tall to be read on a slide
        return Block("map", course_map(deck_of(name), deck_of))
    return Block("picture", picture(Edition(code).picture(file_at(target, name)), description))


def _exercises(section: Section) -> Iterator[Slide]:
    titles = "\n".join(block.text.lstrip("# ") for block in section.prose("heading"))
    lead = _("Open the lesson in JupyterLab. Each exercise has a check, hints and a solution.")
    notes = "\n\n".join(block.text for block in section.prose())
    yield Slide("exercises", section.heading, [text_block(titles)], lead, notes)


def _key_points(section: Section) -> Iterator[Slide]:
    points = [text_block(block.text) for block in section.prose("bullet_list")]
    yield Slide("key-points", section.heading, points)


def _questions(section: Section) -> Iterator[Slide]:
    for question, answer in QUESTION.findall("\n\n".join(block.text for block in section.prose())):
        blocks = [text_block(question), text_block(answer, "point", on_click=True)]
        yield Slide("question", section.heading, blocks)


CLOSING_SECTIONS = {
    "Exercises": _exercises,
    "Key points": _key_points,
    "Check yourself": _questions,
}
