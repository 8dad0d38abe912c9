from xml.etree import ElementTree

import pytest
from langchain.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState
from langgraph.types import Command, interrupt

from course_utils import CourseError, show_history
from tests.display.graphs import AWKWARD, THREAD, chain, lines, visit


def forked():
    graph = chain(a=visit("A"), b=visit("B")).compile(InMemorySaver())
    graph.invoke({}, THREAD)
    [before_b] = [s.config for s in graph.get_state_history(THREAD) if s.next == ("b",)]
    graph.invoke(None, graph.update_state(before_b, {"note": AWKWARD}))
    return graph, before_b


def test_a_fork_is_a_branch_of_the_tree(shown):
    graph, _ = forked()
    bundle = shown(show_history, graph, THREAD)
    assert bundle["text/plain"].splitlines() == [
        "step -1: input | next: START",
        "step 0: after START | next: a",
        "step 1: after a | next: b",
        "    stops: ['A']",
        "├─ step 2: after b | finished",
        "│      stops: ['A', 'B']",
        "└─ step 2: update_state | next: b",
        f"       note: {AWKWARD!r}",
        "   step 3: after b | finished (latest)",
        "       stops: ['A', 'B']",
    ]
    assert bundle["image/svg+xml"].count('class="edge"') == 5
    assert repr(AWKWARD) in "".join(ElementTree.fromstring(bundle["image/svg+xml"]).itertext())


def test_the_picture_depends_on_no_id_or_time_and_shows_the_whole_thread(shown):
    assert shown(show_history, *forked()) == shown(show_history, forked()[0], THREAD)


def test_messages_added_edited_and_removed(shown):
    graph = chain(MessagesState, reply=lambda _: {"messages": AIMessage("Hello", id="2")})
    graph = graph.compile(InMemorySaver())
    graph.invoke({"messages": HumanMessage("Hi", id="1")}, THREAD)
    graph.update_state(THREAD, {"messages": [RemoveMessage("1"), AIMessage("Hey", id="2")]})
    changes = [line for line in lines(shown(show_history, graph, THREAD)) if "|" not in line]
    assert changes == ["+ human: Hi", "+ ai: Hello", "- 1 message", "edited ai: Hey"]


def test_a_pause_or_failure_shows_only_while_it_lasts(shown):
    graph = chain(ask=lambda _: {"note": interrupt("?")}, fail=lambda _: 1 / 0).compile(
        InMemorySaver()
    )
    graph.invoke({}, THREAD)
    assert "paused in ask" in shown(show_history, graph, THREAD)["text/plain"]
    with pytest.raises(ZeroDivisionError):
        graph.invoke(Command(resume=1), THREAD)
    text = shown(show_history, graph, THREAD)["text/plain"]
    assert "failed in fail" in text
    assert "paused" not in text


def test_a_long_thread_shows_its_end_and_says_so(shown):
    graph = chain(a=lambda _: None).compile(InMemorySaver())
    for _ in range(30):
        graph.invoke({}, THREAD)
    note, *boxes = lines(shown(show_history, graph, THREAD))
    assert "older ones are not shown" in note
    assert len(boxes) == 40
    assert boxes[-1] == "step 88: after a | finished (latest)"


@pytest.mark.parametrize(
    ("saver", "config", "fix"),
    [
        (None, THREAD, "checkpointer="),
        (InMemorySaver(), {"thread_id": "1"}, "configurable"),
        (InMemorySaver(), "1", "configurable"),
        (InMemorySaver(), THREAD, "has no checkpoints"),
    ],
)
def test_mistakes_are_explained(saver, config, fix):
    with pytest.raises(CourseError, match=fix):
        show_history(chain(a=visit(1)).compile(saver), config)
