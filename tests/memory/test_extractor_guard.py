"""Lessons 13 and 14 keep trustcall from hiding an error, or from trying again and again."""

import pytest
from langchain_core.exceptions import OutputParserException
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.errors import GraphRecursionError
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

from course_utils import CourseError
from tools.lesson_code import run_lesson

MOVED = "I have moved to Faro."
HOME = {"op": "replace", "path": "/home", "value": "Faro"}


def call(name, **args):
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": None}])


class Scripted:
    """A stand-in that gives, or raises, each reply in turn and then repeats the last."""

    def __init__(self, *replies):
        self.replies, self.calls = replies, 0

    def __call__(self, messages, tools):
        reply = self.replies[min(self.calls, len(self.replies) - 1)]
        self.calls += 1
        if isinstance(reply, Exception):
            raise reply
        return reply(messages) if callable(reply) else reply


def lesson_on(model, number, through):
    lesson, _ = run_lesson(number, through=through)
    lesson.model.stand_in = model
    return lesson


def home_in_13(model):
    lesson = lesson_on(model, 13, "13a0c006")
    return lesson.patch_profile(lesson.Profile().model_dump(), MOVED)["home"]


def home_in_14(model):
    lesson, store = lesson_on(model, 14, "14a0c001"), InMemoryStore()
    result = lesson.patch_profile(store, lesson.mei, [HumanMessage(MOVED)])
    home = lesson.load_profile(store, lesson.mei)["home"]
    assert ("up to date" in result) == (home is not None)
    return home


both = pytest.mark.parametrize("home_after", [home_in_13, home_in_14])


@both
def test_a_providers_error_is_raised_as_itself_after_one_call(home_after):
    model = Scripted(CourseError("The key was rejected."))
    with pytest.raises(CourseError, match="key was rejected"):
        home_after(model)
    assert model.calls == 1


@both
@pytest.mark.parametrize(
    ("reply", "calls"),
    [
        ("It depends.", 1),
        (OutputParserException("It replied in prose."), 1),
        (call("PatchDoc", patches=[HOME]), 7),  # With no json_doc_id, trustcall tries again.
    ],
)
def test_no_usable_patch_changes_nothing(home_after, reply, calls):
    model = Scripted(reply)
    assert home_after(model) is None
    assert model.calls == calls


@both
def test_the_limit_leaves_room_for_one_fix(home_after):
    def fix(messages):
        return call("PatchFunctionErrors", json_doc_id=messages[-1].tool_call_id, patches=[HOME])

    model = Scripted(call("PatchDoc", json_doc_id="Profile", patches=[HOME | {"value": 7}]), fix)
    assert home_after(model) == "Faro"
    assert model.calls == 2


@pytest.mark.parametrize(
    ("outer", "few_tries", "calls"),
    [({}, False, 25), ({"recursion_limit": 40}, False, 40), ({"recursion_limit": 40}, True, 7)],
)
def test_left_alone_trustcall_tries_up_to_the_recursion_limit(outer, few_tries, calls):
    model = Scripted(CourseError("The key was rejected."))
    lesson = lesson_on(model, 13, "13a0c006")

    def remember(state):
        request = {"messages": [HumanMessage(MOVED)], "existing": {"Profile": lesson.profile}}
        lesson.profile_extractor.invoke(request, lesson.FEW_TRIES if few_tries else None)

    graph = StateGraph(MessagesState).add_node(remember).add_edge(START, "remember").compile()
    with pytest.raises(GraphRecursionError):
        graph.invoke({"messages": []}, outer)
    assert model.calls == calls
