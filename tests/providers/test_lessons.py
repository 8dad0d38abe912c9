"""Every lesson that uses a model, through the real clients and against contrary models."""

from itertools import cycle

import pytest

from benchmarks.real_model import uses_a_model
from course_utils.lessons.catalogue import lessons
from tests.kernels import run_cells
from tests.mocks.minds import eager, talkative
from tests.mocks.provider import MOST_CALLS, MockProvider
from tools.lesson_code import code_of

# Each lesson meets both models, on two of the clients; test_chat.py holds the clients alike.
CLIENTS = cycle(["qwen", "tongyi", "deepseek"])
RUNS = [
    pytest.param(lesson, mind, next(CLIENTS), id=f"{lesson.name}-{mind.__name__}")
    for lesson in filter(uses_a_model, lessons())
    for mind in (talkative, eager)
]


@pytest.mark.full
@pytest.mark.parametrize(("lesson", "mind", "provider"), RUNS)
def test_a_lesson_ends_cleanly_on_a_contrary_model(lesson, mind, provider):
    with MockProvider(provider, mind) as mock:
        run_cells(code_of(lesson.path), mock.settings())
    assert 0 < len(mock.usage) < MOST_CALLS, "the lesson got no answer, or it looped"
