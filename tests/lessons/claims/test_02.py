"""What lesson 2 says about calls that share a reply."""

import pytest

from tools.lesson_code import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(2, through="5ca56530")[0]


def test_return_direct_ends_the_run_only_when_called_alone(lesson):
    def kinds(question):
        return [m.type for m in lesson.clerk.invoke({"messages": question})["messages"]]

    terms = "What are your cancellation terms?"
    assert kinds(terms) == ["human", "ai", "tool"]
    assert kinds(f"{terms} What is the weather in Beijing?") == [
        "human",
        "ai",
        "tool",
        "tool",
        "ai",
    ]


def test_a_parallel_call_reads_the_old_state(lesson):
    switched, quoted = [m.text for m in lesson.state["messages"] if m.type == "tool"]
    assert (switched, lesson.state["currency"]) == ("Switched to EUR.", "EUR")
    assert "640 CNY" in quoted
