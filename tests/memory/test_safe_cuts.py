"""The cuts that lessons 10 and 11 recommend never part a tool call from its result.

The code under test is read from the notebooks. The model refuses a malformed conversation, so a
run that finishes has sent only well-formed ones, those for summaries included.
"""

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from course_utils import count_tokens
from tools.lesson_code import run_lesson

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=40)
TEXTS = st.sampled_from(["Yes.", "I live in Oslo.", "我对芝麻过敏。", "So many words. " * 12])
BUDGETS = st.integers(1, 300)


@st.composite
def conversations(draw):
    """Turns with rounds of parallel tool calls, ending where a model would reply."""
    messages = []
    for _ in range(draw(st.integers(1, 4))):
        messages.append(HumanMessage(draw(TEXTS)))
        for parallel in draw(st.lists(st.integers(1, 3), max_size=2)):
            ids = [f"call_{len(messages)}_{number}" for number in range(parallel)]
            calls = [{"name": "look", "args": {}, "id": call_id} for call_id in ids]
            messages.append(AIMessage(draw(st.sampled_from(["", "Wait."])), tool_calls=calls))
            messages += [ToolMessage(draw(TEXTS), tool_call_id=call_id) for call_id in ids]
        messages.append(AIMessage(draw(TEXTS)))
    for number, message in enumerate(messages):
        message.id = str(number)
    return messages[:-1]


def is_paired(messages):
    calls = [call["id"] for m in messages if m.type == "ai" for call in m.tool_calls]
    return calls == [m.tool_call_id for m in messages if m.type == "tool"]


def current_turn(messages):
    return messages[max(i for i, m in enumerate(messages) if m.type == "human") :]


def run(graph, messages):
    graph.checkpointer.delete_thread("test")
    state = graph.invoke({"messages": messages}, {"configurable": {"thread_id": "test"}})
    assert is_paired(state["messages"])
    assert state["messages"][-1].type == "ai"
    return state


@pytest.fixture(scope="module")
def trimming():
    return run_lesson(10, through="c2027017")[0]


@pytest.fixture(scope="module")
def summarizing():
    return run_lesson(11, through="268c9105")[0]


def test_these_conversations_do_break_a_careless_cut():
    assert find(conversations(), lambda messages: not is_paired(messages[-2:]), settings=SEEDED)


@SEEDED
@given(conversations())
def test_recent_turns_keeps_whole_turns_at_every_budget(trimming, summarizing, messages):
    # The result can change only where the budget reaches the size of some tail.
    tails = [count_tokens(messages[start:]) for start in range(len(messages))]
    for budget in {0, *tails, *(size - 1 for size in tails)}:
        kept = trimming.recent_turns(messages, budget)
        assert kept == summarizing.recent_turns(messages, budget) == messages[-len(kept) :]
        assert kept[0].type == "human"
        assert is_paired(kept)
        assert count_tokens(kept) <= budget or kept == current_turn(messages)


@pytest.mark.parametrize("graph", ["trimming", "agent", "deleting"])
@SEEDED
@given(messages=conversations(), budget=BUDGETS)
def test_lesson_10_graphs(trimming, graph, messages, budget):
    trimming.BUDGET = budget
    kept = run(getattr(trimming, graph), messages)["messages"][:-1]
    assert kept == (trimming.recent_turns(messages, budget) if graph == "deleting" else messages)


@SEEDED
@given(conversations(), BUDGETS, BUDGETS)
def test_running_summary(summarizing, messages, limit, keep):
    summarizing.LIMIT, summarizing.KEEP = limit, keep
    state = run(summarizing.concierge, messages)
    assert ("summary" in state) == (len(state["messages"]) <= len(messages))
    assert state["messages"][0].type == "human"


@SEEDED
@given(conversations(), BUDGETS, BUDGETS)
def test_summarization_middleware(summarizing, messages, limit, keep):
    middleware = [
        SummarizationMiddleware(summarizing.model, trigger=("tokens", limit), keep=("tokens", keep))
    ]
    agent = create_agent(summarizing.model, middleware=middleware)
    assert is_paired(agent.invoke({"messages": messages})["messages"])
