"""The numbers that lessons 10 and 12 take from a real tokenizer and a real embedding model."""

import json
import runpy

import dashscope
import pytest

from course_utils import data_path
from course_utils.paths import NOTEBOOKS
from tools.lesson_code import run_lesson


def test_lesson_10_quotes_qwens_own_counts():
    lesson, _ = run_lesson(10, through="8a9ca4bd")
    qwen = dashscope.get_tokenizer("qwen-turbo")
    english, chinese = (len(qwen.encode(text * 10)) for text in (lesson.english, lesson.chinese))
    prose = (NOTEBOOKS / "10_trimming_and_deleting.ipynb").read_text(encoding="utf-8")
    assert f"{english} tokens of the English text and {chinese} of the Chinese" in prose


@pytest.mark.full
def test_the_command_remakes_the_recorded_vectors(downloads, tmp_path):
    script = runpy.run_path(str(data_path("sources") / "record_memory_vectors.py"))
    script["record"](tmp_path / "vectors.json")
    fresh, saved = (
        json.loads(path.read_text(encoding="utf-8"))
        for path in (tmp_path / "vectors.json", data_path("memory_vectors.json"))
    )
    assert fresh["model"] == saved["model"]
    assert fresh["vectors"].keys() == saved["vectors"].keys()
    for text, vector in saved["vectors"].items():
        assert fresh["vectors"][text] == pytest.approx(vector, abs=1e-3)
