"""The catalogue, the lessons and their recordings agree."""

import json
import re

import pytest

from benchmarks.real_model import cells_to_run, fingerprint, uses_a_model
from course_utils.lessons.catalogue import lesson_paths, lessons
from course_utils.lessons.notebooks import read_notebook, text_of
from course_utils.paths import DATA, NOTEBOOKS


def each(chosen):
    return pytest.mark.parametrize("lesson", list(chosen), ids=lambda lesson: lesson.name[:2])


def tagged(lesson, tag):
    return [cell for cell in cells_to_run(lesson) if tag in cell.metadata.get("tags", [])]


def test_every_numbered_notebook_is_listed():
    assert lesson_paths() == sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))


@each(lessons())
def test_a_lesson_opens_as_the_catalogue_says_and_links_the_help(lesson):
    opening = read_notebook(lesson.path).cells[0].source
    assert opening.startswith(f"# {lesson.number}. {lesson.title}\n")
    line = re.search(rf"^\*{lesson.minutes} minutes\b.*", opening, re.M)[0]
    assert [int(number) for number in re.findall(r"\((\d\d)_", line)] == lesson.builds_on
    for page in ("glossary", "cheat-sheet", "troubleshooting"):
        assert f"(../docs/{page}.md)" in opening


@each(filter(uses_a_model, lessons()))
def test_a_lesson_with_a_model_tests_its_main_result_and_offline_it_holds(lesson):
    [cell] = tagged(lesson, "main-result")
    assert "note_unless(" in cell.source or "expect=" in cell.source  # a wrapper's argument
    assert "did something else" not in text_of(cell)


@each(lessons()[number] for number in (1, 11, 17, 21, 24, 26, 31))
def test_a_recording_is_of_the_cell_as_it_stands_and_is_shown(lesson):
    [cell] = tagged(lesson, "recorded")
    recording = json.loads((DATA / "recordings" / f"{lesson.number:02}.json").read_bytes())
    assert recording["code"] == fingerprint(cell.source), "Run: python -m tools.record"
    shown = "".join(map(text_of, read_notebook(lesson.path).cells))
    assert f"the real model {recording['model']}" in shown
