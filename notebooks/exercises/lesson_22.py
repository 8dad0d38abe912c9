"""Exercises of lesson 22, Fault tolerance."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from course_utils.exercise import exercise, expect


class _Refused(Exception):
    """The bank's own error, which the default policy would retry."""


@exercise(
    hints=[
        "One node that calls fetch(), added with both retry_policy= and error_handler=.",
        "max_attempts counts the first try too, and retry_on takes a tuple of classes.",
        'The handler takes (state, error: NodeError) and returns {"rate": 7.0}.',
    ],
    solution="""
    def build_rates(fetch: Callable[[], float]) -> CompiledStateGraph:
        def ask_bank(state: Rate) -> Rate:
            return {"rate": fetch()}

        def use_old_rate(state: Rate, error: NodeError) -> Rate:
            return {"rate": 7.0}

        network = (ConnectionError, TimeoutError)
        policy = RetryPolicy(max_attempts=4, initial_interval=0.01, jitter=False, retry_on=network)
        builder = StateGraph(Rate)
        builder.add_node(ask_bank, retry_policy=policy, error_handler=use_old_rate)
        return builder.add_edge(START, "ask_bank").compile()
    """,
)
async def stubborn_rates(build: Callable[..., Any]) -> None:
    async def trial(error: type[Exception], failures: int) -> dict[str, Any]:
        calls = 0

        def fetch() -> float:
            nonlocal calls
            calls += 1
            if calls <= failures:
                raise error("no rate today")
            return 7.25

        rate = (await build(fetch).ainvoke({}) or {}).get("rate")  # the node may be async
        return {"rate": rate, "calls": calls}

    for when, error, failures, rate, calls in (
        ("worked at once", ConnectionError, 0, 7.25, 1),
        ("raised ConnectionError three times, then worked", ConnectionError, 3, 7.25, 4),
        ("raised TimeoutError once, then worked", TimeoutError, 1, 7.25, 2),
        ("kept raising ConnectionError", ConnectionError, 9, 7.0, 4),
        ("raised an error of the bank's own class", _Refused, 9, 7.0, 1),
    ):
        expect(await trial(error, failures), {"rate": rate, "calls": calls}, f"fetch() {when}.")


@exercise(
    hints=[
        "The node does two things. Which of them is the same for every traveller?",
        "Cache a node that only calls list_price. Follow it with an uncached one for the discount.",
    ],
    solution="""
    def build_prices(
        list_price: Callable[[str], int], discounts: dict[str, int]
    ) -> CompiledStateGraph:
        def look_up(state: Price) -> Price:
            return {"price": list_price(state["hotel"])}

        def discount(state: Price, runtime: Runtime[Context]) -> Price:
            return {"price": state["price"] - discounts[runtime.context.user_id]}

        builder = StateGraph(Price, context_schema=Context)
        builder.add_node(look_up, cache_policy=CachePolicy(ttl=300))
        builder.add_node(discount)
        builder.add_edge(START, "look_up").add_edge("look_up", "discount")
        return builder.compile(cache=InMemoryCache())
    """,
)
def private_prices(build: Callable[..., Any]) -> None:
    prices, discounts = {"Reed House": 400, "Pier Hotel": 900}, {"ana": 50, "li": 0, "sam": 120}
    asked: list[str] = []

    def list_price(hotel: str) -> int:
        asked.append(hotel)
        return prices[hotel]

    graph = build(list_price, discounts)
    for hotel in prices:
        for user, discount in discounts.items():
            expect(
                graph.invoke({"hotel": hotel}, context={"user_id": user}).get("price"),
                prices[hotel] - discount,
                f"{user}, whose discount is {discount}, asked about {hotel} at {prices[hotel]}.",
                "Is a cached node reading the context?",
            )
    expect(asked, list(prices), "These are the calls to list_price.", "Keep that part cached.")


@exercise(
    hints=[
        "A resumed node starts from its first line, so it makes a second key.",
        "Make the key in a node of its own, before pay, so that it is in the checkpoint.",
    ],
    solution="""
    def build_till(
        charge: Callable[[str, int], None], saver: BaseCheckpointSaver
    ) -> CompiledStateGraph:
        def choose_key(payment: Payment) -> Payment:
            return {"key": uuid.uuid4().hex}

        def pay(payment: Payment) -> None:
            charge(payment["key"], payment["amount"])

        builder = StateGraph(Payment).add_sequence([choose_key, pay])
        return builder.add_edge(START, "choose_key").compile(checkpointer=saver)
    """,
)
def charge_once(build: Callable[..., Any]) -> None:
    charged: dict[str, int] = {}
    lose_reply = False

    def charge(key: str, amount: int) -> None:
        nonlocal lose_reply
        charged.setdefault(key, amount)
        if lose_reply:
            lose_reply = False
            raise ConnectionError("the bank's reply was lost")

    saver, paid = InMemorySaver(), []
    for thread, amount in (("a", 300), ("b", 300), ("a", 300), ("a", 45)):
        lose_reply = thread == "a"
        config = {"configurable": {"thread_id": thread}}
        with suppress(ConnectionError):
            build(charge, saver).invoke({"amount": amount}, config)
        build(charge, saver).invoke(None, config)  # a new graph, as after a restart
        paid.append(amount)
        expect(
            list(charged.values()),
            paid,
            f"These are the charges after payment {len(paid)}, on thread {thread!r}.",
            "A key must stay the same when a run is resumed, and differ between payments.",
        )
