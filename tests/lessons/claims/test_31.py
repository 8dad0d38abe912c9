"""The traces of lesson 31 show what it says, and only what it says leaves the program."""

import json

import langsmith
import pytest
from langchain.messages import HumanMessage

from course_utils.offline.model import OfflineChatModel
from tools.lesson_code import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(31, through="otel-sent")[0]


def test_each_fault_shows_in_its_trace_and_is_gone_after_its_fix(lesson):
    def again(request):
        return lesson.trace_of(lesson.concierge, request)

    def sent(trace):
        return lesson.spans_of(trace, "llm")[0].inputs["prompts"][0]

    assert lesson.failures(lesson.slow) == ["main_service"]
    assert lesson.failures(again(lesson.WEATHER)) == []
    assert lesson.tokens_in(lesson.costly) > 1000 > 5 * lesson.tokens_in(again(lesson.CHEAPEST))
    assert "peanuts" not in sent(lesson.forgetful)
    assert "peanuts" in sent(again(lesson.ALLERGY))


def test_the_local_tree_stays_whole_when_langsmith_is_on(lesson):
    with lesson.receiver() as (address, bodies):
        client = langsmith.Client(
            address, api_key="not-a-real-key", auto_batch_tracing=False, info={}
        )
        langsmith.configure(client=client, enabled=True)
        try:
            trace = lesson.trace_of(lesson.concierge, lesson.ALLERGY)
        finally:
            langsmith.configure(client=None, enabled=None)
    assert [span.name for _, span in lesson.walk(trace)] == [
        "concierge",
        "model",
        "OfflineChatModel",
    ]
    assert bodies == []


def test_no_held_out_case_reaches_a_prompt(lesson):
    assert lesson.examples
    assert not {message.text for message in lesson.examples} & lesson.HELD_OUT.keys()
    assert set(lesson.scores.values()) == {2}


@pytest.mark.parametrize(
    ("reply", "desk"),
    [("**Care**.", "care"), ("care or duty", "(unclear)"), ("Be careful.", "(unclear)")],
)
def test_a_reply_counts_only_if_it_names_one_desk(lesson, reply, desk):
    model = OfflineChatModel(stand_in=lambda messages, tools: reply)
    assert lesson.desk_in(lesson.trace_of(model, [HumanMessage("Hello.")])) == desk


def test_hidden_spans_keep_their_shape_and_lose_the_travellers_words(lesson):
    assert "peanuts" not in json.dumps(lesson.spans)
    assert {"concierge", "model", "OfflineChatModel"} < {span["name"] for span in lesson.spans}


def test_the_collector_receives_the_same_tree(lesson):
    names = {span.span_id: span.name for span in lesson.arrived}
    arrived = [(names.get(span.parent_span_id, ""), span.name) for span in lesson.arrived]
    ours = [(span.name, c.name) for _, span in lesson.walk(lesson.slow) for c in span.child_runs]
    assert sorted(arrived) == sorted([("", "concierge"), *ours])
