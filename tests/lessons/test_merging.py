"""An update gives a learner the course's corrections, and never costs them an edit."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_utils.lessons import working_copy
from course_utils.lessons.notebooks import read_notebook
from tests.cli.conftest import course  # noqa: F401

LESSON = {
    "intro": "Old words",
    "teach": "price = 600",
    "show": "print(price)",
    "title": "## Exercises",
    "start": "def stay(): todo()",
    "check": "exercise.check(stay)",
    "close": "Key points",
}
COPY = Path("copy/00_hello.ipynb")


def save(path, sources):
    cells = [
        (new_markdown_cell if text[0].isupper() or text[:2] == "##" else new_code_cell)(
            text, id=id_
        )
        for id_, text in sources.items()
        if text
    ]
    nbformat.write(new_notebook(cells=cells), path)


@pytest.fixture
def update(course):  # noqa: F811
    """Change the learner's lesson and the course's, update, and give its cells and the report."""
    original = course / "notebooks/00_hello.ipynb"
    save(original, LESSON)
    working_copy.update(COPY.parent)

    def run(theirs, ours):
        if theirs is not None:
            save(COPY, theirs)
        save(original, ours)
        report = working_copy.update(COPY.parent)
        return {cell.id: cell.source for cell in read_notebook(COPY).cells}, list(report)

    return run


def test_a_lesson_that_was_only_run_is_updated_and_keeps_its_outputs(update):
    notebook = read_notebook(COPY)
    notebook.metadata["widgets"] = {}
    notebook.cells[2].outputs = [new_output("stream", text="600")]
    nbformat.write(notebook, COPY)
    assert update(None, LESSON) == (LESSON, [])
    newer = LESSON | {"intro": "New words", "teach": "price = 700"}
    assert update(None, newer)[0] == newer
    assert read_notebook(COPY).cells[2].outputs[0].text == "600"


def test_answers_and_added_cells_stay_while_the_rest_is_corrected_twice(update):
    mine = {"top": "My notes"} | LESSON | {"start": "def stay(): return price", "last": "x = 1"}
    newer = LESSON | {"intro": "New words", "show": "", "start": "def stay(n): todo()"}
    save(COPY, mine)
    before = COPY.read_bytes()
    cells, report = update(None, newer | {"quiz": "Questions"})
    assert report == [working_copy.MERGED]
    assert list(cells) == [
        "top",
        "intro",
        "teach",
        "title",
        "start",
        "check",
        "close",
        "last",
        "quiz",
    ]
    assert (cells["intro"], cells["start"]) == ("New words", mine["start"])
    assert [path.read_bytes() for path in Path("copy/before-update").iterdir()] == [before]
    assert update(None, newer | {"quiz": "More"})[0] == cells | {"quiz": "More"}


def test_a_cell_that_the_learner_deleted_stays_deleted(update):
    cells, _ = update(LESSON | {"close": ""}, LESSON | {"intro": "New words"})
    assert "close" not in cells
    assert cells["intro"] == "New words"


@pytest.mark.parametrize(
    ("mine", "changes"),
    [
        (LESSON | {"teach": "price = 1"}, {"teach": "price = [6]", "show": "print(*price)"}),
        (LESSON | {"start": "def stay(): return price"}, {"teach": "cost = 6", "show": "cost"}),
        (dict(reversed(LESSON.items())), {"intro": "New words"}),
        ({f"new-{id_}": text for id_, text in LESSON.items()}, {"quiz": "Questions"}),
    ],
    ids=["both changed teaching code", "an answer needs a name that has gone", "moved", "new ids"],
)
def test_what_might_not_run_together_is_left_as_it_is(update, mine, changes):
    assert update(mine, LESSON | changes) == (mine, [working_copy.KEPT_BEHIND])
