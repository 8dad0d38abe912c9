import asyncio
import os
import re
import threading
import time
from _thread import interrupt_main
from contextlib import suppress

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ToolErrorMiddleware
from langchain.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

from course_utils import chat_model, show_progress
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


def spinning_graph(turns):
    def spin(state):
        while True:
            with suppress(Exception):
                turns.append(None)
                time.sleep(0.01)

    builder = StateGraph(MessagesState).add_node("left", spin).add_node("right", spin)
    return builder.add_edge(START, "left").add_edge(START, "right").compile()


@pytest.mark.parametrize("by", ["stop", "limit"])
@pytest.mark.parametrize("way", ["invoke", "ainvoke", "wait"])
def test_stop_or_the_time_limit_ends_a_check_in_every_thread(monkeypatch, way, by):
    turns = []
    graph = spinning_graph(turns)

    async def wait(_):
        turns.append(None)
        await asyncio.Event().wait()

    def stop_once_it_runs():
        while not turns:
            time.sleep(0.01)
        interrupt_main()

    endless = kit.Exercise(lambda: getattr(graph, way, wait)({"messages": []}), [], "")
    if by == "stop":
        threading.Thread(target=stop_once_it_runs).start()
        with pytest.raises(KeyboardInterrupt):
            endless.attempt()
    else:
        monkeypatch.setattr(kit, "TIME_LIMIT", 0.5)
        assert "still running after 0.5 seconds" in endless.attempt().detail
    so_far = len(turns)
    time.sleep(0.1)
    assert len(turns) == so_far


def test_a_huge_answer_or_error_is_cut():
    for answer in lambda n: "x" * 10**6, lambda n: {}["x" * 10**6]:
        detail = doubling.attempt(answer).detail
        assert len(detail) < 5100
        assert "more characters" in detail


def test_a_pass_gives_the_count_and_the_next_step_or_says_that_it_was_not_kept(
    shown, tmp_path, monkeypatch
):
    from exercises.lesson_00 import stay_price

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("course_utils.display.progress_map.display", kit.display)
    for prepare in lambda: None, (tmp_path / ".course.json").touch:
        prepare()
        stay_price.check(lambda nights: 600 * nights + 50)
    show_progress()
    (tmp_path / "progress.json").unlink()
    (tmp_path / "progress.json").mkdir()
    stay_price.check(lambda nights: 600 * nights + 50)
    outside, recorded, board, unwritable = (bundle["text/plain"] for bundle in shown)
    assert outside.startswith("Passed. It was not recorded. Passes are recorded only")
    assert recorded == f"Passed. {board}"
    assert re.fullmatch(r"1 of \d+ exercises passed\. Next: lesson 0, “2\. .+”\.", board)
    assert shown[2]["text/html"].count("●") == 1
    assert "not recorded. progress.json cannot be written" in unwritable
