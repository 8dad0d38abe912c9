import os

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ToolErrorMiddleware
from langchain.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

from course_utils import chat_model
from course_utils import exercise as kit
from course_utils.exercise import Outcome, exercise, expect, todo
from course_utils.offline.model import OfflineChatModel


@exercise(hints=["first", "second"], solution="def double(n): return 2 * n")
def doubling(double):
    expect(double(2), 4, "I tried 2.")


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(kit, "display", lambda bundle, raw: bundles.append(bundle))
    return bundles


def test_three_outcomes():
    assert doubling.attempt(lambda n: todo()).status == "not started"
    assert doubling.attempt(lambda n: n) == Outcome(
        "not yet", "I tried 2.\nExpected: 4\nGot:      2"
    )
    assert doubling.attempt(lambda n: 2 * n).status == "passed"


def test_a_placeholder_counts_even_when_a_tool_swallows_it():
    @tool
    def ping() -> str:
        """Ping."""
        return todo()

    agent = create_agent(chat_model(), [ping], middleware=[ToolErrorMiddleware(lambda *_: "oops")])
    assert doubling.attempt(lambda n: agent.invoke({"messages": "ping()"})).status == "not started"


def test_an_endless_loop_is_stopped_whatever_limit_the_answer_sets():
    loop = StateGraph(MessagesState).add_node("spin", lambda state: {})
    graph = loop.add_edge(START, "spin").add_edge("spin", "spin").compile()
    outcome = doubling.attempt(lambda n: graph.invoke({"messages": []}, {"recursion_limit": 10**6}))
    assert "still running" in outcome.detail


def test_the_model_is_offline_during_a_check_and_only_then(monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", "deepseek:deepseek-flash")
    answer = doubling.attempt(lambda n: 4 if isinstance(chat_model(), OfflineChatModel) else 0)
    assert answer.status == "passed"
    assert os.environ["COURSE_MODEL"] == "deepseek:deepseek-flash"


async def test_an_async_check_runs_inside_a_running_loop():
    @exercise(hints=["wait"], solution="")
    async def waiting(answer):
        expect(answer(), 1, "I waited.")

    assert waiting.attempt(lambda: 1).status == "passed"
    assert waiting.attempt(todo).status == "not started"


def test_what_an_answer_returns_stays_text(shown):
    doubling.check(lambda n: "<img src=x>")
    assert "&lt;img src=x&gt;" in shown[0]["text/html"]


def test_hints_come_one_at_a_time(shown):
    counts = []
    for _ in range(3):
        shown.clear()
        doubling.hint()
        counts.append(len(shown))
    assert counts == [1, 2, 2]


def test_a_builder_that_was_not_compiled_is_pointed_out():
    assert "compile()" in doubling.attempt(lambda n: StateGraph(MessagesState).invoke({})).detail
