"""What the docs repeat from the lessons stays true."""

import re

import pytest

import course_utils
from course_utils.lessons.catalogue import lessons
from course_utils.paths import COURSE_ROOT
from tools.overview import pages


def read(name):
    return (COURSE_ROOT / name).read_text(encoding="utf-8")


MINUTES = {lesson.number: lesson.minutes for lesson in lessons()}


def test_the_cheat_sheets_code_runs():
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", read("docs/cheat-sheet.md"), re.S)[1], namespace)
    assert namespace["graph"].get_state(namespace["config"]).values["log"][-1] == "booked"


@pytest.mark.parametrize("name", course_utils.__all__)
def test_every_public_name_is_documented(name):
    assert re.search(rf"^\| [^|]*`{name}[`(]", read("docs/helpers.md"), re.M)


def test_the_readmes_table_and_the_map_follow_the_catalogue():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run: python -m tools.overview"


def test_the_timetables_give_each_lesson_its_own_minutes():
    slots = re.findall(r"\| (\d+):(\d+)–(\d+):(\d+) \| Lesson (\d+)", read("docs/teaching.md"))
    assert slots
    for from_hour, from_minute, to_hour, to_minute, lesson in (map(int, slot) for slot in slots):
        assert 60 * (to_hour - from_hour) + to_minute - from_minute == MINUTES[lesson]
