from uuid import uuid4
from xml.etree import ElementTree

import pytest
from langchain.messages import AIMessage, HumanMessage, RemoveMessage
from langchain_core.documents import Document
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState
from langgraph.types import Command, interrupt

from course_utils import CourseError, show_history
from course_utils.display.canvas import WIDEST, width_of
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
    drawn = "".join(ElementTree.fromstring(bundle["image/svg+xml"]).itertext())
    assert repr(AWKWARD) in " ".join(drawn.split())  # it is wrapped


def test_the_picture_depends_on_no_id_or_time_and_shows_the_whole_thread(shown):
    assert shown(show_history, *forked()) == shown(show_history, forked()[0], THREAD)


def test_messages_added_edited_and_removed(shown):
    graph = chain(MessagesState, reply=lambda _: {"messages": AIMessage("Hello", id="2")})
    graph = graph.compile(InMemorySaver())
    graph.invoke({"messages": HumanMessage("Hi", id="1")}, THREAD)
    graph.update_state(THREAD, {"messages": [RemoveMessage("1"), AIMessage("Hey", id="2")]})
    changes = [line for line in lines(shown(show_history, graph, THREAD)) if "|" not in line]
    assert changes == ["+ human: Hi", "+ ai: Hello", "- 1 message", "edited ai: Hey"]


@pytest.mark.parametrize(
    "make", [uuid4, lambda: str(uuid4()), lambda: Document(f"{'x' * 80}{uuid4()}")]
)
def test_a_change_shows_even_in_a_part_that_is_left_out(shown, make):
    first, second = make(), make()
    writes = [lambda _, note=note: {"note": note} for note in (first, second, second)]
    graph = chain(**dict(zip("abc", writes, strict=True))).compile(InMemorySaver())
    graph.invoke({}, THREAD)
    changes = [line for line in lines(shown(show_history, graph, THREAD)) if "|" not in line]
    assert [line.partition(":")[0] for line in changes] == ["note", "note (changed)"]


@pytest.mark.parametrize("branches", [2, 3, 8])
def test_branches_fit_the_page_and_stay_readable(shown, branches):
    graph, before_b = forked()
    for _ in range(branches - 2):
        graph.update_state(before_b, {"note": "a long note " * 20})
    svg = shown(show_history, graph, THREAD)["image/svg+xml"]
    assert width_of(svg) <= WIDEST
    assert float(svg.partition("scale(")[2].split()[0]) > 0.75
    assert svg.count('class="edge"') == svg.count('class="node"') - 1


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
