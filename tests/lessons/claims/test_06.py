"""What lesson 6 says about retrying a branch."""

from unittest.mock import Mock

import httpx
import openai
import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy

from tools.lesson_code import run_lesson

REQUEST = httpx.Request("GET", "https://guides.example.com")


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(6, through="eec9b733")[0]


@pytest.mark.parametrize(
    ("error", "policy", "attempts"),
    [
        (ConnectionError(), {}, 3),
        (httpx.ConnectError("refused"), {}, 3),
        (httpx.ReadTimeout("slow"), {}, 3),
        (openai.APIConnectionError(request=REQUEST), {}, 3),
        (openai.APITimeoutError(REQUEST), {}, 3),
        (KeyError("query"), {}, 1),
        (TimeoutError(), {}, 1),
        (httpx.ConnectError("refused"), {"retry_on": ConnectionError}, 1),
    ],
)
def test_which_errors_are_retried(lesson, monkeypatch, error, policy, attempts):
    search = Mock(side_effect=error)
    monkeypatch.setattr(lesson, "web", Mock(invoke=search))
    at_once = RetryPolicy(initial_interval=0, jitter=False, **policy)
    builder = StateGraph(lesson.Research).add_node(lesson.search_web, retry_policy=at_once)
    with pytest.raises(type(error)):
        builder.add_edge(START, "search_web").compile().invoke({"question": "pandas"})
    assert search.call_count == attempts
