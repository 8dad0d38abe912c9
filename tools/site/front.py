"""The front page, the page that lists the decks, and the map of the course that both show."""

from collections.abc import Callable
from itertools import cycle

from course_utils.language import ENGLISH, _
from course_utils.lessons.catalogue import Lesson, lessons
from course_utils.lessons.edition import Edition
from course_utils.lessons.standing import course_tasks
from course_utils.paths import COURSE_ROOT
from tools.overview import COLOURS, parts
from tools.site.addresses import deck_of, page_of, path_between
from tools.site.outputs import markdown
from tools.site.pages import code_cell, fenced, raw
from tools.site.templating import render

PRIMER = "notebooks/python_primer.ipynb"
SAMPLE_LESSON, SAMPLE_CELL = "notebooks/03_first_graph.ipynb", "2074433b"  # a graph that loops


def file_of(lesson: Lesson) -> str:
    return f"notebooks/{lesson.path.name}"


def part_colours() -> dict[str, str]:
    return dict(zip(parts(), cycle(COLOURS)))


def course_map(page: str, target: Callable[[str], str] = page_of) -> str:
    """The parts and their lessons, as links from `page`."""
    entries = {
        _(part): [
            {
                "number": lesson.number,
                "title": _(lesson.title),
                "covers": _(lesson.covers).replace("`", ""),
                "link": path_between(page, f"{target(file_of(lesson))}.html"),
            }
            for lesson in members
        ]
        for part, members in parts().items()
    }
    return render("map.html", parts=zip(entries.items(), part_colours().values(), strict=True))


def docs() -> list[str]:
    """The pages of docs/, in the order in which the README's last table lists them."""
    readme = (COURSE_ROOT / "README.md").read_text(encoding="utf-8")
    names = sorted(f"docs/{path.name}" for path in (COURSE_ROOT / "docs").glob("*.md"))
    return sorted(names, key=lambda name: (name not in readme, readme.rfind(name)))


def front_page(code: str, source_url: str) -> str:
    cells = Edition(code).notebook(SAMPLE_LESSON)["cells"]
    sample = next(cell for cell in cells if cell["id"] == SAMPLE_CELL)
    start = "python start.py" + ("" if code == ENGLISH else f" lab --lang {code}")
    pitch = _(
        "Build an AI assistant that remembers, asks before it acts and survives a crash. All "
        "{lessons} Jupyter lessons and {exercises} checked exercises run with **no API key and no "
        "network**."
    ).format(lessons=len(lessons()), exercises=len(course_tasks()))
    buttons = {
        _("Start reading"): f"{page_of(file_of(lessons()[0]))}.html",
        _("Download"): source_url,
        _("Slides"): "slides/index.html",
    }
    opening = render(
        "front.html",
        pitch=markdown.renderInline(pitch),
        buttons={label: link for label, link in buttons.items() if link},
        needs=_("To run it, you need Python 3.11 to 3.14. In the course's folder:"),
        commands={
            start: _("sets everything up, and opens the lessons"),
            "python start.py test": _("runs every lesson and checks its outputs"),
        },
    )
    reasons = [
        _(
            "**Real LangGraph, never wrapped.** Every graph is written out as you would write it "
            "at work. You predict what it will do, run it, and see each step."
        ),
        _(
            "**A model that cannot cheat.** The offline model knows only what your code sends it. "
            "One command switches to [a real one](docs/models.html): local, Qwen, DeepSeek or "
            "OpenAI."
        ),
        _(
            "**Exercises that answer back.** A check tries your code and says what is still "
            "wrong. Hints come one at a time."
        ),
    ]
    return "\n\n".join(
        [
            "---\nhide-toc: true\n---",
            "# " + _("Learn LangGraph by running it"),
            raw(opening + course_map("index")),
            "## " + _("What a lesson is like"),
            "{.reasons}\n" + "\n".join(f"- {reason}" for reason in reasons),
            _(
                "In this cell of [lesson 3]({link}), a graph shortens a trip until it fits the "
                "budget:"
            ).format(link=f"{page_of(SAMPLE_LESSON)}.html"),
            raw('<div class="sample">'),
            *code_cell(sample),
            raw("</div>"),
            *_contents(),
        ]
    )


def slides_page() -> str:
    keys = _(
        "Each lesson has a deck that is made from the lesson itself. **Space** goes on, and shows "
        "the answer to a question. **F** fills the screen, **O** shows all slides, and **S** opens "
        "the speaker's notes, which hold the lesson's full text. "
        "[Teaching](../docs/teaching.html) has timetables."
    )
    decks = raw(course_map("slides/index", deck_of))
    return "\n\n".join(["---\nhide-toc: true\n---", "# " + _("Slides"), keys, decks])


def _contents() -> list[str]:
    """The sidebar, which also sets the order of Previous and Next."""
    groups = {_(part): list(map(file_of, members)) for part, members in parts().items()}
    about = _("About the course")
    groups[_("Docs")] = [f"{about} <README>", PRIMER, "slides/index", *docs()]
    return [
        fenced(
            "{toctree}", "\n".join([":hidden:", f":caption: {caption}", "", *map(page_of, names)])
        )
        for caption, names in groups.items()
    ]
