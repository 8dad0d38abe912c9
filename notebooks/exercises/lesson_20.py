"""Exercises of lesson 20, A supervisor and its specialists."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from langchain.agents import create_agent
from langchain.tools import BaseTool, tool
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import Op, Result
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command
from pydantic import ValidationError

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_("Define the tool inside as_specialist, where it can use agent, and return it."),
        N_("@tool(name, description=description) replaces the function's own name and docstring."),
    ],
    solution="""
    def as_specialist(agent: CompiledStateGraph, name: str, description: str) -> BaseTool:
        @tool(name, description=description)
        async def delegate(request: str) -> str:
            result = await agent.ainvoke({"messages": [HumanMessage(request)]})
            return result["messages"][-1].text

        return delegate
    """,
)
async def specialist_tool(as_specialist: Callable[..., Any]) -> None:
    @tool
    async def get_fare(city: str) -> str:
        """Get the train fare to a city."""
        return f"The train to {city} costs {len(city) * 20} yuan."

    seen: list[list[str]] = []

    def watch(messages: list[BaseMessage], tools: object) -> None:
        seen.append([message.text for message in messages if message.type == "human"])

    agent = create_agent(chat_model(stand_in=watch), [get_fare])
    for name, description, city in (
        ("ask_rail_desk", "Ask about trains.", "Suzhou"),
        ("find_fares", "Find the price of a ticket.", "Nanjing"),
    ):
        made = as_specialist(agent, name, description)
        require(
            isinstance(made, BaseTool),
            _("Return a tool. Got: {kind}.").format(kind=type(made).__name__),
        )
        expect(
            (made.name, made.description, list(made.args)),
            (name, description, ["request"]),
            _("I read the tool's name, description and arguments, as a supervisor would."),
        )
        request = f"What is the train fare to {city}?"
        expect(
            await made.ainvoke({"request": request}),
            await get_fare.ainvoke({"city": city}),
            _("I asked {request!r}.").format(request=request),
            _("Return the text of the agent's final answer, and nothing else."),
        )
        await made.ainvoke({"request": "Hello!"})
        expect(
            seen[-1],
            ["Hello!"],
            _("I sent a second request, and noted which requests reached the agent's model."),
            _("Start a fresh conversation each time, or one traveller's words reach the next."),
        )


class _DistantStore(InMemoryStore):
    """Lets other tasks run during each call, as waiting for a database does."""

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        await asyncio.sleep(0)
        return await super().abatch(ops)


async def _from_two_processes(
    reserve: Callable[..., Any], tables: list[dict[str, str]]
) -> InMemoryStore:
    """What is left if each table's process reads the empty store before any of them writes."""
    shared = InMemoryStore()
    for table in tables:
        own = InMemoryStore()
        await reserve(own, "ana", dict(table))
        for item in own.search((), limit=100):
            shared.put(item.namespace, item.key, item.value)
    return shared


@exercise(
    hints=[
        N_(
            "Two calls read the same list, and the second to write wipes out the first one's table."
        ),
        N_("Give each reservation its own record. Which key would be the same for a repeat?"),
        N_("Read them back with store.asearch, and remember its silent limit of ten."),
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
    tables = [
        {"restaurant": restaurant, "day": str(date(2027, 5, 1) + timedelta(days))}
        for days in range(250)
        for restaurant in ("Moss Gate Noodles", "Old Well Noodles")
    ]
    expect(
        len(await reservations(await _from_two_processes(reserve, tables[:2]), "ana")),
        2,
        _(
            "Two server processes each saved a table for Ana at the same moment. I counted her "
            "list."
        ),
        _("Each must write a record of its own. A lock works only inside one process."),
    )
    store = _DistantStore()
    await asyncio.gather(*(reserve(store, "ana", dict(table)) for table in tables))
    kept = await reservations(store, "ana")
    expect(
        len(kept),
        500,
        _("Ana made 500 different reservations at once (2 restaurants, 250 days). I counted them."),
        _(
            "Does each have its own key? Does the search's limit allow them all? Its default is "
            "ten."
        ),
    )
    require(
        all(table in kept for table in tables),
        _("Return the dictionaries. Got: {kept!r}").format(kept=kept[0]),
    )
    for again in (dict(tables[0]), dict(reversed(tables[0].items()))):
        await reserve(store, "ana", again)
        expect(
            len(await reservations(store, "ana")),
            500,
            _("Ana sent one of her reservations again, as {again}.").format(again=again),
            _("The same reservation must get the same key, whatever the order of its fields."),
        )
    await reserve(store, "omar", dict(tables[1]))
    expect(await reservations(store, "omar"), [tables[1]], _("Omar made one reservation."))


@exercise(
    hints=[
        N_(
            "One node is enough. Give it the parameters refund: Refund and runtime: "
            "Runtime[Context]."
        ),
        N_("Call interrupt first, then look at both its answer and runtime.context.role."),
        N_("Pay only after the pause: whatever comes before it runs twice."),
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
async def guarded_refund(build: Callable[..., Any], context: Callable[..., Any]) -> None:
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
        asked = await graph.ainvoke(
            {"amount": amount}, config, context=context(user_id), version="v2"
        )
        require(asked.interrupts, _("The graph finished without pausing for an administrator."))
        require(not payments, _("The money was paid before anyone had answered."))
        state = await graph.ainvoke(Command(resume=answer), config, context=context(user_id, role))
        due = (answer, role) == ("approve", "admin")
        when = _("The answer was {answer!r}, from a caller whose role is {role!r}.").format(
            answer=answer, role=role
        )
        expect(
            payments,
            [(user_id, amount)] if due else [],
            _("{when} I listed the payments.").format(when=when),
        )
        expect(state.get("paid"), due, _("{when} I read paid.").format(when=when))
    payments.clear()
    config = {"configurable": {"thread_id": "unexpected"}}
    await graph.ainvoke({"amount": 50}, config, context=context("mei"))
    with suppress(ValidationError):  # a response_schema may turn the answer down
        await graph.ainvoke(Command(resume="no"), config, context=context("mei", "admin"))
    require(not payments, _("An administrator answered 'no', and it paid. Pay only on 'approve'."))


@exercise(
    hints=[
        N_("Which agent has the traveller is a fact about the thread, so it belongs in the state."),
        N_(
            "Add a key to the outer graph's state, and set it in the update of the handoff's "
            "Command."
        ),
        N_("Replace the edge from START with a conditional edge that reads that key."),
    ],
    solution="""
    class Relay(MessagesState):
        active: str


    def build_relay(model: BaseChatModel, booker: CompiledStateGraph) -> CompiledStateGraph:
        @tool
        def transfer_to_booker(runtime: ToolRuntime) -> Command:
            '''Hand the conversation to the colleague who books hotels.'''
            update = {"messages": runtime.state["messages"][:-1], "active": "booker"}
            return Command(goto="booker", graph=Command.PARENT, update=update)

        def whose_turn(state: Relay) -> str:
            return state.get("active", "front_desk")

        builder = StateGraph(Relay).add_node("booker", booker)
        builder.add_node("front_desk", create_agent(model, [transfer_to_booker]))
        builder.add_conditional_edges(START, whose_turn, ["front_desk", "booker"])
        return builder.compile(checkpointer=InMemorySaver())
    """,
)
async def lasting_handoff(build: Callable[..., Any]) -> None:
    reached: list[str] = []

    def front_desk(messages: list[BaseMessage], tools: list[dict[str, Any]]) -> str | AIMessage:
        reached.append("front desk")
        if messages[-1].text != "I need a room." or not tools:
            return "Welcome!"
        return AIMessage("", tool_calls=[{"name": tools[0]["name"], "args": {}, "id": None}])

    def book(state: MessagesState) -> dict[str, Any]:
        reached.append("booker")
        return {"messages": [AIMessage("For how many guests?", name="booker")]}

    booker = StateGraph(MessagesState).add_node(book).add_edge(START, "book").compile()
    relay = build(chat_model(stand_in=front_desk), booker)
    for thread, text, route in (
        ("mei", "Hello!", ["front desk"]),
        ("mei", "Are you open?", ["front desk"]),
        ("mei", "I need a room.", ["front desk", "booker"]),
        ("mei", "Two.", ["booker"]),
        ("omar", "Good morning!", ["front desk"]),
        ("mei", "No, three.", ["booker"]),
    ):
        reached.clear()
        config = {"configurable": {"thread_id": thread}}
        await relay.ainvoke({"messages": [HumanMessage(text)]}, config)
        require(
            route != ["booker"] or set(reached) != {"booker", "front desk"},
            _(
                "After the handoff I sent {text!r}, and it reached both the booker and the front "
                "desk. A plain edge from START is always followed, even beside a conditional one."
            ).format(text=text),
        )
        expect(
            reached,
            route,
            _("On the thread {thread!r} I sent {text!r}, and noted whom it reached.").format(
                thread=thread, text=text
            ),
            _("Each thread must remember, in its state, whether it has been handed over."),
        )
