"""What the docs repeat from the lessons stays true."""

import re

import pytest

import course_utils
from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.notebooks import read_notebook
from course_utils.paths import COURSE_ROOT


def read(name):
    return (COURSE_ROOT / name).read_text(encoding="utf-8")


def minutes_of(path):
    return int(re.search(r"^\*(\d+) minutes", read_notebook(path).cells[0].source, re.M)[1])


MINUTES = {int(path.name[:2]): minutes_of(path) for path in lesson_paths()}


def test_the_cheat_sheets_code_runs():
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", read("docs/cheat-sheet.md"), re.S)[1], namespace)
    assert namespace["graph"].get_state(namespace["config"]).values["log"][-1] == "booked"


@pytest.mark.parametrize("name", course_utils.__all__)
def test_every_public_name_is_documented(name):
    assert f"`{name}" in read("docs/helpers.md")


def test_the_readme_lists_every_lesson_with_its_minutes():
    rows = re.findall(r"\(notebooks/(\d\d)_\w+\.ipynb\) \|.*\| (\d+) \|$", read("README.md"), re.M)
    assert {int(number): int(minutes) for number, minutes in rows} == MINUTES


def test_the_timetables_give_each_lesson_its_own_minutes():
    slots = re.findall(r"\| (\d+):(\d+)–(\d+):(\d+) \| Lesson (\d+)", read("docs/teaching.md"))
    assert slots
    for from_hour, from_minute, to_hour, to_minute, lesson in (map(int, slot) for slot in slots):
        assert 60 * (to_hour - from_hour) + to_minute - from_minute == MINUTES[lesson]
