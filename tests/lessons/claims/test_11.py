"""What lesson 11 says of its own summary, and of the two ready-made ones."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import START, MessagesState, StateGraph

from course_utils import count_tokens
from tools.lesson_code import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(11, through="268c9105")[0]


def two_calls():
    calls = [{"name": "look", "args": {}, "id": call_id} for call_id in "ab"]
    return [
        HumanMessage("Look twice.", id="1"),
        AIMessage("", tool_calls=calls, id="2"),
        ToolMessage("Fog.", tool_call_id="a", id="3"),
        ToolMessage("Sun.", tool_call_id="b", id="4"),
    ]


def is_summarized(model, messages, **options):
    agent = create_agent(model, middleware=[SummarizationMiddleware(model, **options)])
    return agent.invoke({"messages": messages})["messages"][0].text != messages[0].text


def test_summarizing_costs_about_as_little_as_trimming(lesson):
    totals = {name: sum(tokens) for name, tokens in lesson.costs.items()}
    assert totals["summarizing"] == pytest.approx(totals["trimming"], rel=0.1)
    assert totals["summarizing"] < 0.6 * totals["full history"]


def test_the_middleware_keeps_an_answer_without_its_question(lesson):
    assert [message.type for message in lesson.result["messages"]] == ["human", "ai", "human", "ai"]


@pytest.mark.parametrize(("keep", "question_is_lost"), [(2, True), (4, False)])
def test_a_keep_shorter_than_the_turn_summarizes_its_question(lesson, keep, question_is_lost):
    options = {"trigger": ("messages", 3), "keep": ("messages", keep)}
    assert is_summarized(lesson.model, two_calls(), **options) == question_is_lost


@pytest.mark.parametrize("reported", [99, 100])
def test_a_token_trigger_also_counts_what_the_provider_reported(lesson, reported):
    reply = AIMessage(
        "Hello.",
        usage_metadata={"input_tokens": reported, "output_tokens": 0, "total_tokens": reported},
        response_metadata={"model_provider": lesson.model._get_ls_params()["ls_provider"]},
    )
    messages = [HumanMessage("Hello!"), reply, HumanMessage("Thanks.")]
    options = {"trigger": ("tokens", 100), "keep": ("messages", 1)}
    assert is_summarized(lesson.model, messages, **options) == (reported == 100)


def test_with_no_trigger_it_never_summarizes(lesson):
    assert not is_summarized(lesson.model, [HumanMessage("Thanks.") for _ in range(70)])


@pytest.mark.parametrize(("cut_after", "left"), [(3, ["tool"]), (4, [])])
def test_langmem_cuts_between_tool_results_and_through_an_open_turn(lesson, cut_after, left):
    node = lesson.SummarizationNode(
        model=RunnableLambda(lambda prompt: AIMessage("They looked.")),
        token_counter=count_tokens,
        max_tokens=1000,
        max_tokens_before_summary=count_tokens(two_calls()[:cut_after]),
    )
    shortened = node.invoke({"messages": two_calls()})["summarized_messages"]
    assert [message.type for message in shortened[1:]] == left


def test_langmem_in_a_graph_as_the_lesson_describes(lesson):
    from langmem.short_term import RunningSummary

    class Transcript(MessagesState):
        summarized_messages: list
        context: dict

    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=[RunningSummary]))
    builder = StateGraph(Transcript).add_node("shorten", lesson.shorten).add_edge(START, "shorten")
    graph = builder.compile(checkpointer=saver)
    graph.invoke({"messages": lesson.finished}, lesson.mei)
    saved = graph.get_state(lesson.mei).values
    assert saved["messages"] == lesson.finished
    assert "Mei" in saved["context"]["running_summary"].summary
