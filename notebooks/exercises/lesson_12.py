"""Exercises of lesson 12, Long-term memory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langchain.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.memory import InMemoryStore

from course_utils import embeddings
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@dataclass
class _Traveller:
    user_id: str


@exercise(
    hints=[
        N_("Whose trips does that namespace cover? And how many items does search return?"),
        N_(
            "Any one limit can be too small. Ask for page after page, with offset, until one is "
            "empty."
        ),
    ],
    solution="""
    def total_nights(store: BaseStore, user_id: str) -> int:
        namespace = ("travellers", user_id, "trips")
        trips = []
        while page := store.search(namespace, limit=100, offset=len(trips)):
            trips += page
        return sum(trip.value["nights"] for trip in trips)
    """,
)
def every_night(total_nights: Callable[..., Any]) -> None:
    store = InMemoryStore()
    trips = {"ana": 2, "omar": 12, "tariq": 1003, "ingrid": 0}
    for user_id, count in trips.items():
        for number in range(count):
            store.put(("travellers", user_id, "trips"), f"LT-{number}", {"nights": 3})
    for user_id, count in trips.items():
        got = total_nights(store, user_id)
        expect(
            got,
            3 * count,
            _("{user_id} has {count} trips of 3 nights each.").format(user_id=user_id, count=count),
            _("Are other travellers' trips counted?")
            if isinstance(got, int) and got > 3 * count
            else _(
                "Does search return all of them? Any one limit can be too small: use offset too."
            ),
        )


@exercise(
    hints=[
        N_("store.search(namespace, query=question, limit=3) gives the best three, best first."),
        N_('Keep item.value["text"] for each item whose score is at least the threshold.'),
    ],
    solution="""
    def relevant(store: BaseStore, user_id: str, question: str, threshold: float) -> list[str]:
        items = store.search(("travellers", user_id, "memories"), query=question, limit=3)
        return [item.value["text"] for item in items if item.score >= threshold]
    """,
)
def relevant_memories(relevant: Callable[..., Any]) -> None:
    embedder = embeddings()
    dimensions = len(embedder.embed_query("tea"))
    store = InMemoryStore(index={"embed": embedder, "dims": dimensions, "fields": ["text"]})
    # The more words a memory has besides "tea", the lower it scores.
    teas = ["Tea.", "Green tea.", "Hot black tea.", "Sweet iced lemon tea."]
    for user_id, texts in {"ana": ["Old maps.", *reversed(teas)], "omar": ["Mint tea."]}.items():
        for text in texts:
            store.put(("travellers", user_id, "memories"), text, {"text": text})
    for user_id, question, threshold, wanted in [
        ("ana", "Which tea?", 0.1, teas[:3]),
        ("ana", "Which tea?", 0.65, teas[:2]),
        ("ana", "Which airline?", 0.1, []),
        ("omar", "Which tea?", 0.1, ["Mint tea."]),
    ]:
        expect(
            relevant(store, user_id, question, threshold),
            wanted,
            _("I asked {question!r} for {user_id}, with a threshold of {threshold}.").format(
                question=question, user_id=user_id, threshold=threshold
            ),
            _("Return up to three of this traveller's texts that reach the threshold."),
        )
    [best] = store.search(("travellers", "omar"), query="Which tea?")
    expect(
        relevant(store, "omar", "Which tea?", best.score),
        ["Mint tea."],
        _("I set the threshold to exactly the score of omar's one memory."),
        _("A score equal to the threshold is not below it, so the memory stays."),
    )


@exercise(
    hints=[
        N_("Follow save_memory: each tool takes runtime: ToolRuntime[Traveller]."),
        N_("Use the same key every time, so that put replaces the earlier choice."),
        N_("store.get returns None for a traveller who has not chosen."),
    ],
    solution='''
    def make_seat_tools() -> list[BaseTool]:
        @tool
        def set_seat(seat: str, runtime: ToolRuntime[Traveller]) -> str:
            """Save the seat that the traveller prefers."""
            runtime.store.put(("travellers", runtime.context.user_id), "seat", {"seat": seat})
            return "Saved."

        @tool
        def get_seat(runtime: ToolRuntime[Traveller]) -> str:
            """Get the seat that the traveller prefers."""
            item = runtime.store.get(("travellers", runtime.context.user_id), "seat")
            return item.value["seat"] if item else "No choice has been saved."

        return [set_seat, get_seat]
    ''',
)
def seat_tools(make_tools: Callable[..., Any]) -> None:
    expect(
        sorted(t.name for t in make_tools()),
        ["get_seat", "set_seat"],
        _("I read the tools' names."),
    )
    store = InMemoryStore()

    def call(user_id: str, name: str, **args: str) -> str:
        # New tools for every call, so that only the store can carry the choice.
        tools = make_tools()
        builder = StateGraph(MessagesState).add_node("tools", ToolNode(tools))
        graph: Any = builder.add_edge(START, "tools").compile(store=store)
        request = AIMessage("", tool_calls=[{"name": name, "args": args, "id": "call_1"}])
        result = graph.invoke({"messages": [request]}, context=_Traveller(user_id))["messages"][-1]
        require(
            result.status != "error",
            _("Calling {name} with {args} failed: {result}").format(
                name=name, args=args, result=result.text
            ),
        )
        return str(result.text)

    seats = ["window 14A", "aisle 3C", "middle 22E"]
    for user_id, seat in zip(["ana", "ana", "omar"], seats, strict=True):
        call(user_id, "set_seat", seat=seat)
    for user_id, wanted in {"ana": seats[1:2], "omar": seats[2:], "ingrid": []}.items():
        answer = call(user_id, "get_seat")
        expect(
            [seat for seat in seats if seat in answer],
            wanted,
            _(
                "ana chose twice and omar once. I looked for seats in what get_seat told {user_id}."
            ).format(user_id=user_id),
            _("Each traveller should get their own latest choice, from the store."),
        )
    require(store.search(()), _("The store is empty. Keep the choices in runtime.store."))
