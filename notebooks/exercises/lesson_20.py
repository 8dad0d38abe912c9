"""Exercises of lesson 20, A supervisor and its specialists."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from langchain.agents import create_agent
from langchain.tools import BaseTool, tool
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.base import Op, Result
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command
from pydantic import ValidationError

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require


@exercise(
    hints=[
        "Copy find_places into the function, and change what is particular to the searcher.",
        "Under the decorator goes async def ask(request: str) -> str. Then return ask.",
    ],
    solution="""
    def as_specialist(agent: CompiledStateGraph, name: str, description: str) -> BaseTool:
        @tool(name, description=description)
        async def ask(request: str) -> str:
            result = await agent.ainvoke({"messages": [HumanMessage(request)]})
            return result["messages"][-1].text

        return ask
    """,
)
async def specialist_tool(as_specialist: Callable[..., Any]) -> None:
    @tool
    async def get_fare(city: str) -> str:
        """Get the train fare to a city."""
        return f"The train to {city} costs {len(city) * 20} yuan."

    agent = create_agent(chat_model(), [get_fare])
    for name, description, city in (
        ("ask_rail_desk", "Ask about trains.", "Suzhou"),
        ("find_fares", "Find the price of a ticket.", "Nanjing"),
    ):
        made = as_specialist(agent, name, description)
        require(isinstance(made, BaseTool), f"Return a tool. Got: {type(made).__name__}.")
        expect(
            (made.name, made.description, list(made.args)),
            (name, description, ["request"]),
            "I read the tool's name, description and arguments, as a supervisor would.",
        )
        request = f"What is the train fare to {city}?"
        expect(
            await made.ainvoke({"request": request}),
            await get_fare.ainvoke({"city": city}),
            f"I asked {request!r}.",
            "Return the text of the agent's final answer, and nothing else.",
        )


class _DistantStore(InMemoryStore):
    """Lets other tasks run during each call, as waiting for a database does."""

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        await asyncio.sleep(0)
        return await super().abatch(ops)


@exercise(
    hints=[
        "Two calls read the same list, and the second to write wipes out the first one's table.",
        "Give each reservation its own record. Which key would be the same for a repeat?",
        "Read them back with store.asearch, and remember its silent limit of ten.",
    ],
    solution="""
    async def reserve(store: BaseStore, user_id: str, table: dict[str, str]) -> None:
        key = f"{table['restaurant']}/{table['day']}"
        await store.aput(("tables", user_id), key, table)


    async def reservations(store: BaseStore, user_id: str) -> list[dict[str, str]]:
        items = await store.asearch(("tables", user_id), limit=1000)
        return [item.value for item in items]
    """,
)
async def lost_bookings(reserve: Callable[..., Any], reservations: Callable[..., Any]) -> None:
    store = _DistantStore()
    tables = [
        {"restaurant": restaurant, "day": f"2027-05-{day:02}"}
        for restaurant in ("Moss Gate Noodles", "Old Well Noodles")
        for day in range(1, 16)
    ]
    await asyncio.gather(*(reserve(store, "ana", dict(table)) for table in tables))
    kept = await reservations(store, "ana")
    expect(
        len(kept),
        30,
        "Ana made 30 different reservations at once (2 restaurants, 15 days). I counted her list.",
        "A search stops at ten unless it has a limit." if len(kept) == 10 else "",
    )
    require(all(table in kept for table in tables), f"Return the dictionaries. Got: {kept[0]!r}")
    await reserve(store, "ana", dict(tables[0]))
    expect(len(await reservations(store, "ana")), 30, "Ana sent one of her 30 reservations again.")
    await reserve(store, "omar", dict(tables[1]))
    expect(await reservations(store, "omar"), [tables[1]], "Omar made one reservation.")


@exercise(
    hints=[
        "One node is enough. Give it the parameters refund: Refund and runtime: Runtime[Context].",
        "Call interrupt first, then look at both its answer and runtime.context.role.",
        "Pay only after the pause: whatever comes before it runs twice.",
    ],
    solution="""
    def build_refunds(pay: Callable[[str, int], None]) -> CompiledStateGraph:
        def settle(refund: Refund, runtime: Runtime[Context]) -> dict:
            answer = interrupt(f"Refund {refund['amount']} yuan?")
            allowed = answer == "approve" and runtime.context.role == "admin"
            if allowed:
                pay(runtime.context.user_id, refund["amount"])
            return {"paid": allowed}

        builder = StateGraph(Refund, context_schema=Context)
        return builder.add_node(settle).add_edge(START, "settle").compile()
    """,
)
def guarded_refund(build: Callable[..., Any], context: Callable[..., Any]) -> None:
    payments: list[tuple[str, int]] = []
    graph = build(lambda user_id, amount: payments.append((user_id, amount)))
    graph = graph.copy({"checkpointer": InMemorySaver()})  # as a supervisor would lend its own
    for user_id, amount, answer, role in (
        ("mei", 300, "approve", "admin"),
        ("omar", 120, "approve", "traveller"),
        ("ana", 75, "exit", "admin"),
        ("lin", 940, "approve", "admin"),
    ):
        payments.clear()
        config: RunnableConfig = {"configurable": {"thread_id": user_id}}
        asked = graph.invoke({"amount": amount}, config, context=context(user_id), version="v2")
        require(asked.interrupts, "The graph finished without pausing for an administrator.")
        require(not payments, "The money was paid before anyone had answered.")
        state = graph.invoke(Command(resume=answer), config, context=context(user_id, role))
        due = (answer, role) == ("approve", "admin")
        when = f"The answer was {answer!r}, from a caller whose role is {role!r}."
        expect(payments, [(user_id, amount)] if due else [], f"{when} I listed the payments.")
        expect(state.get("paid"), due, f"{when} I read paid.")
    payments.clear()
    config = {"configurable": {"thread_id": "unexpected"}}
    graph.invoke({"amount": 50}, config, context=context("mei"))
    with suppress(ValidationError):  # a response_schema may turn the answer down
        graph.invoke(Command(resume="no"), config, context=context("mei", "admin"))
    require(not payments, "An administrator answered 'no', and it paid. Pay only on 'approve'.")
