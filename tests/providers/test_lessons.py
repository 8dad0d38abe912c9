"""Every lesson that uses a model, through the real clients and against contrary models."""

import pytest

from tests.mocks.lessons import lessons_with_a_model, run_lessons
from tests.mocks.minds import eager, talkative
from tests.mocks.provider import MOST_CALLS, MockProvider

pytestmark = [
    pytest.mark.full,
    pytest.mark.parametrize("lesson", lessons_with_a_model(), ids=lambda path: path.stem),
]


def assert_runs(lesson, **mocks):
    run_lessons((lesson, name, mock) for name, mock in mocks.items())
    for name, mock in mocks.items():
        assert mock.usage, f"the lesson never got an answer from {name}"
        assert len(mock.usage) < MOST_CALLS, f"the lesson looped on {name}"


def test_runs_on_each_provider(lesson):
    with (
        MockProvider("qwen") as qwen,
        MockProvider("tongyi") as tongyi,
        MockProvider("deepseek") as deepseek,
    ):
        assert_runs(lesson, qwen=qwen, tongyi=tongyi, deepseek=deepseek)


def test_survives_a_contrary_model(lesson):
    with MockProvider("qwen", talkative) as prose, MockProvider("qwen", eager) as extra:
        assert_runs(lesson, talkative=prose, eager=extra)
