"""Exercises of lesson 25, Shipping."""

import asyncio
import json
from collections.abc import Callable
from itertools import product
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_("Tokens prove nothing: the turn may have failed after them. Look for `event: done`."),
        N_("An event's data is on the line after its name. That line may be missing too."),
    ],
    solution="""
    def final_reply(lines: list[str]) -> str | None:
        event = None
        for line in lines:
            if line.startswith("event: "):
                event = line.removeprefix("event: ")
            elif line.startswith("data: ") and event == "done":
                return json.loads(line.removeprefix("data: "))["reply"]
        return None
    """,
)
def read_stream(final_reply: Callable[..., Any]) -> None:
    def event(name: str, **data: object) -> list[str]:
        return [f"event: {name}", f"data: {json.dumps(data)}", ""]

    tokens = event("token", text="All") + event("token", text=" done.")
    for when, lines, reply in (
        (
            _("The stream had tokens and then done."),
            tokens + event("done", reply="All done."),
            "All done.",
        ),
        (_("The stream stopped after two tokens."), tokens, None),
        (
            _("The stream ended in an error event."),
            tokens + event("error", status=503, detail="Away."),
            None,
        ),
        (
            _("The stream was a saved reply, with no tokens."),
            event("done", reply="已预订。"),
            "已预订。",
        ),
        (
            _("The stream ended in a pause, so its reply is empty."),
            event("done", reply="", pause="May I?"),
            "",
        ),
        (_("The stream stopped before the data of done."), [*tokens, "event: done"], None),
        (_("The stream was empty."), [], None),
    ):
        expect(final_reply(lines), reply, when)


@exercise(
    hints=[
        N_('Try the users "mei" and "mei-ling". What could each of them call a thread?'),
        N_("Another separator has the same flaw, unless it cannot occur in the user's part."),
        N_("json.dumps([user_id, name]) marks where each part ends, whatever is in it."),
    ],
    solution="""
    def thread_id_for(user_id: str, name: str) -> str:
        return json.dumps([user_id, name])
    """,
)
def private_threads(thread_id_for: Callable[..., Any]) -> None:
    sample = thread_id_for("mei", "trip")
    require(
        isinstance(sample, str),
        _("Return a string. Got: {kind}.").format(kind=type(sample).__name__),
    )
    expect(thread_id_for("mei", "trip"), sample, _("I asked twice for the same user and name."))
    require(
        sample != str(hash(("mei", "trip"))),
        _("hash() of text differs in each Python process, so a restart would lose every thread."),
    )
    # Whatever the answer puts between the two parts, a user can put in a name.
    own_separator = sample.partition("mei")[2].rpartition("trip")[0]
    pairs = list(product(("mei", "Mei", "omar"), ("trip", "work")))
    for mark in (own_separator, *"-/:_|. ", ""):
        pairs += [("mei", f"ling{mark}trip"), (f"mei{mark}ling", "trip")]
    owners: dict[str, tuple[str, str]] = {}
    for pair in pairs:
        other = owners.setdefault(thread_id_for(*pair), pair)
        require(
            other == pair,
            _("{other} and {pair} get the same thread.").format(other=other, pair=pair),
        )


@exercise(
    hints=[
        N_("Keep a dictionary from thread id to lock in `queued`, outside `take_turn`."),
        N_("locks.setdefault(thread_id, asyncio.Lock()) gives a thread the same lock every time."),
        N_("Await graph.ainvoke inside `async with`, which releases the lock even on an error."),
    ],
    solution="""
    def queued(graph: CompiledStateGraph) -> Callable[[str, str], Awaitable[None]]:
        locks = {}

        async def take_turn(thread_id: str, text: str) -> None:
            async with locks.setdefault(thread_id, asyncio.Lock()):
                config = {"configurable": {"thread_id": thread_id}}
                await graph.ainvoke({"messages": [HumanMessage(text)]}, config)

        return take_turn
    """,
)
async def one_at_a_time(queued: Callable[..., Any]) -> None:
    both_running = asyncio.Barrier(2)

    async def reply(state: MessagesState) -> dict[str, Any]:
        text = state["messages"][-1].text
        if text == "fail":
            raise ConnectionError("the model is down")
        await (both_running.wait() if text == "meet" else asyncio.sleep(0.02))
        return {"messages": [("ai", "Noted.")]}

    builder = StateGraph(MessagesState).add_node(reply).add_edge(START, "reply")
    graph = builder.compile(InMemorySaver())
    take_turn = queued(graph)

    async def finish(otherwise: str, *turns: tuple[str, str]) -> None:
        tasks = [asyncio.ensure_future(take_turn(*turn)) for turn in turns]
        done, waiting = await asyncio.wait(tasks, timeout=3)
        require(not waiting, otherwise)
        for task in done:
            if not isinstance(task.exception(), ConnectionError):
                task.result()

    await finish(_("Three turns on one thread never ended."), *(("a", text) for text in "123"))
    saved = graph.get_state({"configurable": {"thread_id": "a"}}).values.get("messages", [])
    expect(
        sorted(str(message.text) for message in saved),
        ["1", "2", "3", "Noted.", "Noted.", "Noted."],
        _("I sent three turns at once on one thread. These were kept, in sorted order."),
    )
    await finish(_("After a turn failed, its thread stayed locked."), ("b", "fail"), ("b", "again"))
    await finish(_("A turn waited for one on a different thread."), ("c", "meet"), ("d", "meet"))
