import threading
from dataclasses import dataclass
from uuid import uuid4

import pytest
from langchain.messages import AIMessage
from langchain_core.documents import Document
from langgraph.cache.memory import InMemoryCache
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import CachePolicy, Command, Overwrite, Send, interrupt
from pydantic import BaseModel

from course_utils import show_run
from tests.display.graphs import AWKWARD, THREAD, Markup, Trip, chain, lines, side_by_side, visit


def steps(bundle):
    """The lines between the input and the final state, for graphs with one line of each."""
    return lines(bundle)[2:-1]


def test_nodes_of_one_step_are_listed_by_name_whichever_finishes_first(shown):
    zoo_done = threading.Event()
    builder = side_by_side(
        zoo=lambda _: zoo_done.set(), art=lambda _: {"stops": [zoo_done.wait(10)]}
    )
    builder.add_node("dinner", visit("duck")).add_edge(["zoo", "art"], "dinner")
    assert lines(shown(show_run, builder.compile(), {"stops": []})) == [
        "step node update",
        "input stops: []",
        "1 art stops: [True]",
        "zoo no update",
        "2 dinner stops: ['duck']",
        "state stops: [True, 'duck']",
    ]


def test_workers_keep_the_order_of_their_sends_even_when_one_is_cached(shown):
    builder = StateGraph(Trip).add_node(
        "work", lambda n: {"stops": [n]}, cache_policy=CachePolicy()
    )
    builder.add_conditional_edges(START, lambda trip: [Send("work", n) for n in trip["stops"]])
    graph = builder.compile(cache=InMemoryCache())
    graph.invoke({"stops": [1]})
    assert steps(shown(show_run, graph, {"stops": [2, 1]})) == [
        "1 work given 2",
        "stops: [2]",
        "work given 1",
        "not run again: its saved update is reused",
        "stops: [1]",
    ]


def test_commands_and_a_hand_over_from_a_subgraph(shown):
    escalate = Command(graph=Command.PARENT, goto="boss", update={"stops": Overwrite([1])})
    desk = chain(clerk=lambda _: escalate).compile()
    graph = chain(desk=desk).add_node(
        "boss", lambda _: [Command(update={"stops": [n]}) for n in (2, 3)]
    )
    assert steps(shown(show_run, graph.compile(), {"stops": []})) == [
        "1 desk › clerk hands over to the parent graph",
        "desk stops: Overwrite([1])",
        "2 boss stops: [2]",
        "stops: [3]",
    ]


def test_a_pause_in_a_subgraph_and_its_answer(shown):
    desk = chain(ask=lambda _: {"stops": [interrupt("Where?")]}).compile()
    graph = chain(desk=desk).compile(InMemorySaver())
    assert steps(shown(show_run, graph, {"stops": []}, THREAD)) == ["1 desk › ask paused Where?"]
    [pause] = graph.get_state(THREAD).interrupts
    resumed = lines(shown(show_run, graph, Command(resume={pause.id: "Oslo"}), THREAD))
    assert resumed[1:3] == ["input resume 'Oslo'", "1 desk › ask stops: ['Oslo']"]


def test_a_breakpoint(shown):
    graph = chain(a=visit(1), b=visit(2)).compile(InMemorySaver(), interrupt_before=["b"])
    assert steps(shown(show_run, graph, {"stops": []}, THREAD))[-1] == "paused at a breakpoint"
    assert steps(shown(show_run, graph, None, THREAD)) == ["2 b stops: [2]"]


def test_an_error_is_shown_and_raised(shown):
    graph = chain(a=visit(1), b=lambda _: 1 / 0).compile()
    bundle = shown(show_run, graph, {}, raises=ZeroDivisionError)
    assert lines(bundle)[-1] == "2 b raised ZeroDivisionError: division by zero"


def test_a_long_run_shows_its_start_and_end(shown):
    graph = chain(a=visit(1)).add_edge("a", "a").compile()
    text = lines(shown(show_run, graph, {}, {"recursion_limit": 100}, raises=GraphRecursionError))
    assert "60 rows not shown" in text
    assert text[-1] == "100 a stops: [1]"


def test_messages_and_context(shown):
    graph = chain(MessagesState, greet=lambda _, runtime: {"messages": AIMessage(runtime.context)})
    bundle = shown(show_run, graph.compile(), {"messages": "Hi"}, context=AWKWARD)
    assert lines(bundle)[1:] == [
        "input human Hi",
        f"1 greet ai {AWKWARD}",
        "state messages: 2 messages",
    ]
    assert AWKWARD in Markup(bundle["text/html"]).text


def test_the_functional_api(shown):
    @task
    def double(n):
        return 2 * n

    @entrypoint()
    def total(numbers):
        return sum(future.result() for future in [double(n) for n in numbers])

    text = "\n".join(lines(shown(show_run, total, [1, 2])))
    assert "total returns 6\ndouble returns 2\ndouble returns 4" in text
    assert text.endswith("state 6")


class Room(BaseModel):
    views: set[str]


@dataclass
class Bill:
    reference: str


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Room(views=set("cab")), "Room(views={'a', 'b', 'c'})"),
        ((Bill(str(uuid4())),), "(Bill(reference='<id>'),)"),
        ([Document("Page", id="7"), object()], "[Document('Page'), <object object>]"),
        ({"last": AIMessage("Hi", id="7")}, "{'last': AIMessage('Hi')}"),
    ],
    ids=["set", "uuid", "address", "message"],
)
def test_values_leave_out_what_varies(shown, value, text):
    graph = chain(a=lambda _: {"note": value}).compile()
    assert f"1 a note: {text}" in lines(shown(show_run, graph, {}))
