"""Exercises of lesson 5, Streaming."""

import inspect
from collections.abc import Callable
from typing import Any, NoReturn, TypedDict

from langchain.messages import HumanMessage, SystemMessage
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph

from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _


class _Desk(TypedDict, total=False):
    hour: int
    tries: int
    reply: str
    guests: list[str]
    confirmed: list[str]


def _answer(fact: str, question: str) -> str:
    return str(chat_model().invoke([SystemMessage(fact), HumanMessage(question)]).text)


def _front_desk(ran: list[str]) -> Any:
    """A graph that sends progress, a reply and two staff notes. Its nodes sign `ran`."""

    def look_up(state: _Desk) -> None:
        ran.append("look_up")
        get_stream_writer()("Looking it up...")
        _answer("The door code is 4417.", "What is the door code?")

    def write_reply(state: _Desk) -> _Desk:
        ran.append("write_reply")
        return {"reply": _answer(f"The desk opens at {state['hour']}.", "When does it open?")}

    def note_for_staff(state: _Desk) -> None:
        ran.append("note_for_staff")
        _answer("The commission is 15%.", "What is the commission?")
        get_stream_writer()({"filed": True})

    builder = StateGraph(_Desk).add_sequence([look_up, write_reply, note_for_staff])
    return builder.add_edge(START, "look_up").compile()


def _reply_chunks(request: _Desk) -> list[str]:
    pairs = _front_desk([]).stream(request, stream_mode="messages")
    texts = [str(chunk.text) for chunk, at in pairs if at["langgraph_node"] == "write_reply"]
    return [text for text in texts if text]


@exercise(
    hints=[
        N_("Which mode names the node that has just finished?"),
        N_('In the updates mode, the keys of part["data"] are node names.'),
    ],
    solution="""
    def nodes_run(graph: CompiledStateGraph, request: dict) -> list[str]:
        parts = graph.stream(request, stream_mode="updates", version="v2")
        return [node for part in parts for node in part["data"]]
    """,
)
def route_taken(nodes_run: Callable[..., Any]) -> None:
    def ring_hotel(state: _Desk) -> _Desk:
        return {"tries": state["tries"] - 1}

    builder = StateGraph(_Desk).add_node(ring_hotel).add_edge(START, "ring_hotel")
    builder.add_conditional_edges("ring_hotel", lambda s: "ring_hotel" if s["tries"] else END)
    for graph, request, route in (
        (_front_desk([]), {"hour": 8}, ["look_up", "write_reply", "note_for_staff"]),
        (builder.compile(), {"tries": 3}, ["ring_hotel"] * 3),
    ):
        when = _("I ran a graph of my own on {request}.").format(request=request)
        expect(
            nodes_run(graph, request), route, when, _("List a node's name each time that it runs.")
        )


@exercise(
    hints=[
        N_("An unknown mode gives an empty stream and no error. Check the spelling."),
        N_('The metadata says who is speaking: metadata["langgraph_node"].'),
    ],
    solution="""
    def reply_chunks(graph: CompiledStateGraph, request: dict) -> list[str]:
        texts = []
        for part in graph.stream(request, stream_mode="messages", version="v2"):
            chunk, metadata = part["data"]
            if metadata["langgraph_node"] == "write_reply":
                texts.append(chunk.text)
        return texts
    """,
)
def traveller_text(reply_chunks: Callable[..., Any]) -> None:
    for hour in (8, 11):
        got = [text for text in reply_chunks(_front_desk([]), {"hour": hour}) if text]
        require(got, _("No text came out at all. Is that the name of a stream mode?"))
        text = "".join(got)
        require(
            "commission" not in text and "door code" not in text,
            _(
                "The traveller can read another node's note. Keep only write_reply's chunks.\n"
                "{text}"
            ).format(text=text),
        )
        expect(got, _reply_chunks({"hour": hour}), _("I compared the chunks from write_reply."))


@exercise(
    hints=[
        N_("get_stream_writer() returns a function. Call that function with your dictionary."),
        N_('So far len(confirmed) are done, of len(state["guests"]).'),
    ],
    solution="""
    def confirm_bookings(state: dict) -> dict:
        write = get_stream_writer()
        confirmed = []
        for guest in state["guests"]:
            confirmed.append(f"{guest}: confirmed")
            write({"done": len(confirmed), "of": len(state["guests"])})
        return {"confirmed": confirmed}
    """,
)
def progress_bar(confirm_bookings: Callable[..., Any]) -> None:
    builder = StateGraph(_Desk).add_node("confirm", confirm_bookings)
    graph = builder.add_edge(START, "confirm").compile()
    for guests in (["Mei", "Omar", "Ana"], ["Jun", "Jun"], []):
        parts: list[Any] = list(graph.stream({"guests": guests}, stream_mode=["custom", "values"]))
        expect(
            [data for mode, data in parts if mode == "custom"],
            [{"done": done + 1, "of": len(guests)} for done in range(len(guests))],
            _("I listened to the custom stream for the guests {guests}.").format(guests=guests),
            _("Give the stream writer one dictionary after each guest."),
        )
        confirmed = [f"{guest}: confirmed" for guest in guests]
        expect(parts[-1][1].get("confirmed"), confirmed, _("The node's update has changed."))


@exercise(
    hints=[
        N_("Start from the lesson's loop over several modes, with async for and graph.astream."),
        N_(
            'Ask for ["custom", "messages"], look at part["type"], and yield where the lesson '
            "printed."
        ),
    ],
    solution="""
    async def feed(graph: CompiledStateGraph, request: dict) -> AsyncIterator[tuple]:
        async for part in graph.astream(request, stream_mode=["custom", "messages"], version="v2"):
            if part["type"] == "custom":
                yield "progress", part["data"]
            else:
                chunk, metadata = part["data"]
                if chunk.text and metadata["langgraph_node"] == "write_reply":
                    yield "token", chunk.text
    """,
)
async def screen_feed(feed: Callable[..., Any]) -> None:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise NotYet(
            _("graph.stream makes every other traveller wait. Use async for with astream.")
        )

    require(
        not inspect.iscoroutinefunction(feed), _("feed should yield its events, not return them.")
    )
    for hour in (7, 10):
        ran: list[str] = []
        graph = _front_desk(ran)
        graph.stream = refuse
        stream = feed(graph, {"hour": hour})
        require(inspect.isasyncgen(stream), _("feed should be an async def that uses yield."))
        arrivals = [(event, "note_for_staff" in ran) async for event in stream]
        require(ran.count("look_up") <= 1, _("The graph ran twice. Ask one stream for both modes."))
        tokens = [("token", text) for text in _reply_chunks({"hour": hour})]
        expect(
            [event for event, _ in arrivals],
            [("progress", "Looking it up..."), *tokens, ("progress", {"filed": True})],
            _("I ran a graph that sends progress, a reply, staff notes and more progress."),
            _("Pass on every custom part, and the chunks from write_reply that have text."),
        )
        require(
            not arrivals[0][1],
            _("The first event came only when the graph had finished. Yield each as it happens."),
        )
