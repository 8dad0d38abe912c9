# Ends the solution's last function, and then replaces both.
LOCKED = """return []

lock = __import__("asyncio").Lock()

async def reserve(store, user_id, table):
    async with lock:
        tables = await reservations(store, user_id)
        if table not in tables:
            await store.aput(("tables", user_id), "all", {"tables": [*tables, table]})

async def reservations(store, user_id):
    item = await store.aget(("tables", user_id), "all")
    return item.value["tables"] if item else []
"""

WRONG = {
    "specialist_tool": [
        ("@tool(name, ", "@tool(", "name, description and arguments"),
        ("[-1].text", "", "final answer, and nothing else"),
        (
            "[HumanMessage(request)]",
            "(past := vars(agent).setdefault(name, [])).append(HumanMessage(request)) or past",
            "a fresh conversation",
        ),
    ],
    "lost_bookings": [
        (", limit=1000", "", "Got:      10"),
        ("limit=1000", "limit=50", "Got:      50"),
        ("/{table['day']}", "", "Got:      2"),
        ("{table['restaurant']}/{table['day']}", "{table}", "as {'day'"),
        (
            "return [item.value for item in items]",
            LOCKED,
            "A lock works only inside one process",
        ),
        ("{table['day']}", "{__import__('uuid').uuid4()}", "reservations again"),
        ('("tables", user_id), limit', '("tables",), limit', "Omar made one"),
    ],
    "guarded_refund": [
        (' and runtime.context.role == "admin"', "", "whose role is 'traveller'"),
        ('answer == "approve"', "answer", "The answer was 'exit'"),
        ('answer == "approve"', 'answer != "exit"', "answered 'no', and it paid"),
        ("answer = interrupt", "answer = str", "without pausing"),
    ],
    "lasting_handoff": [
        (', "active": "booker"', "", "I sent 'Two.'"),
        ("builder.compile(", 'builder.add_edge(START, "front_desk").compile(', "A plain edge"),
        (
            'state.get("active", "front_desk")',
            '"booker" if len(state["messages"]) > 1 else "front_desk"',
            "I sent 'Are you open?'",
        ),
        (
            'return state.get("active", "front_desk")',
            'vars(booker).update(state)\n        return getattr(booker, "active", "front_desk")',
            "On the thread 'omar'",
        ),
    ],
}

RIGHT = {
    "specialist_tool": [
        """
        from langchain_core.tools import StructuredTool

        def as_specialist(agent, name, description):
            async def run(request: str):
                return await ask(agent, request)

            return StructuredTool.from_function(coroutine=run, name=name, description=description)
        """
    ],
    "lost_bookings": [
        """
        async def reserve(store, user_id, table):
            await store.aput((user_id, "tables"), str(sorted(table.items())), {"table": table})

        async def reservations(store, user_id):
            found = []
            while page := await store.asearch((user_id, "tables"), limit=90, offset=len(found)):
                found += [item.value["table"] for item in page]
            return found
        """
    ],
    "guarded_refund": [
        """
        def build_refunds(pay):
            async def decide(refund: Refund, runtime: Runtime[Context]):
                return {"paid": approved("Refund?") and runtime.context.role == "admin"}

            async def send_money(refund: Refund, runtime: Runtime[Context]):
                if refund["paid"]:
                    pay(runtime.context.user_id, refund["amount"])

            builder = StateGraph(Refund, context_schema=Context).add_sequence([decide, send_money])
            return builder.add_edge(START, "decide").compile()
        """
    ],
    "lasting_handoff": [
        """
        def build_relay(model, booker):
            @tool(description="Hand over.")
            async def to_booker(runtime: ToolRuntime):
                return Command(goto="booker", graph=Command.PARENT)

            def entry(state):
                return "booker" if any(m.name == "booker" for m in state["messages"]) else "desk"

            builder = StateGraph(MessagesState).add_node("booker", booker)
            builder.add_node("desk", create_agent(model, [to_booker]))
            return builder.add_conditional_edges(START, entry).compile(InMemorySaver())
        """
    ],
}
