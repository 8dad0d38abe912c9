"""The booking look-up: a graph that waits for an administrator before it reads the store."""

from typing import Any, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from concierge.bookings import describe, list_bookings, required_store
from concierge.context import Context, required

Answer = Literal["approve", "exit"]
MAY_BE_SHOWN = "May this traveller's bookings be shown? An administrator must approve."


class Lookup(TypedDict, total=False):
    user_id: str  # who asked: kept in the state, because the context is not saved over a pause
    chinese: bool
    report: str


def ask_administrator(
    state: Lookup, runtime: Runtime[Context]
) -> Command[Literal["read_bookings", "__end__"]]:
    question = {
        "question": MAY_BE_SHOWN,
        "user_id": state["user_id"],
        "answers": ["approve", "exit"],
    }
    answer = interrupt(question, response_schema=Answer)  # type: ignore[call-overload]
    if answer == "exit":
        report = "查询已取消。" if state["chinese"] else "The look-up was cancelled."
    elif required(runtime.context).role != "admin":  # the role of whoever resumed
        report = (
            "查询被拒绝：只有管理员可以批准。"
            if state["chinese"]
            else "The look-up was refused: only an administrator can approve it."
        )
    else:
        return Command(goto="read_bookings")
    return Command(goto="__end__", update={"report": report})


async def read_bookings(state: Lookup, runtime: Runtime[Context]) -> Lookup:
    bookings = await list_bookings(required_store(runtime.store), state["user_id"])
    lines = [f"- {describe(booking, chinese=state['chinese'])}" for booking in bookings]
    total = sum(booking["total"] for booking in bookings)
    summary = (
        f"共{len(bookings)}笔预订，合计{total}元。"
        if state["chinese"]
        else f"Bookings: {len(bookings)}. Total: {total} yuan."
    )
    return {"report": "\n".join([summary, *lines])}


def build_lookup() -> CompiledStateGraph[Any, Context, Any, Any]:
    """The graph has no saver or store of its own: it uses those of the graph that calls it."""
    builder = StateGraph(Lookup, context_schema=Context)
    builder.add_node(ask_administrator)
    builder.add_node(read_bookings)
    builder.add_edge(START, "ask_administrator")
    builder.add_edge("read_bookings", END)
    return builder.compile(name="lookup")
