"""Exercises of lesson 22, Fault tolerance."""

from collections.abc import Callable
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from course_utils.exercise import exercise, expect
from course_utils.language import N_, _


class _Refused(Exception):
    """The bank's own error, which the default policy would retry."""


@exercise(
    hints=[
        N_("One node that calls fetch(), added with both retry_policy= and error_handler=."),
        N_("max_attempts counts the first try too, and retry_on takes a tuple of classes."),
        N_('The handler takes (state, error: NodeError) and returns {"rate": 7.0}.'),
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
        (_("fetch() worked at once."), ConnectionError, 0, 7.25, 1),
        (
            _("fetch() raised ConnectionError three times, then worked."),
            ConnectionError,
            3,
            7.25,
            4,
        ),
        (_("fetch() raised TimeoutError once, then worked."), TimeoutError, 1, 7.25, 2),
        (_("fetch() kept raising ConnectionError."), ConnectionError, 9, 7.0, 4),
        (_("fetch() raised an error of the bank's own class."), _Refused, 9, 7.0, 1),
    ):
        expect(await trial(error, failures), {"rate": rate, "calls": calls}, when)


@exercise(
    hints=[
        N_("The node does two things. Which of them is the same for every traveller?"),
        N_(
            "Cache a node that only calls list_price. Follow it with an uncached one for the "
            "discount."
        ),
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
async def private_prices(build: Callable[..., Any]) -> None:
    prices, discounts = {"Reed House": 400, "Pier Hotel": 900}, {"ana": 50, "li": 0, "sam": 120}
    asked: list[str] = []

    def list_price(hotel: str) -> int:
        asked.append(hotel)
        return prices[hotel]

    graph = build(list_price, discounts)
    for hotel in prices:
        for user, discount in discounts.items():
            expect(
                (await graph.ainvoke({"hotel": hotel}, context={"user_id": user})).get("price"),
                prices[hotel] - discount,
                _("{user}, whose discount is {discount}, asked about {hotel} at {prices}.").format(
                    user=user, discount=discount, hotel=hotel, prices=prices[hotel]
                ),
                _("Is a cached node reading the runtime context?"),
            )
    expect(
        asked, list(prices), _("These are the calls to list_price."), _("Keep that part cached.")
    )


_PAYMENTS = (("a", 300), ("b", 300), ("a", 300), ("a", 45))  # thread and amount


class _Bank:
    """Ignores a key that it has seen. On thread "a", it loses its first reply to each payment."""

    def __init__(self) -> None:
        self.charged: dict[str, int] = {}
        self.paid: list[int] = []
        self.lose_reply = False

    def charge(self, key: str, amount: int) -> None:
        self.charged.setdefault(key, amount)
        if self.lose_reply:
            self.lose_reply = False
            raise ConnectionError("the bank's reply was lost")

    async def pay(self, build: Callable[[], Any], request: Any, thread: str, amount: int) -> Any:
        """Run one payment to its end, and require that it was charged exactly once."""
        self.lose_reply = thread == "a"
        config = {"configurable": {"thread_id": thread}}
        try:
            result = await build().ainvoke(request, config)
        except ConnectionError:
            result = await build().ainvoke(None, config)  # built anew, as after a restart
        self.paid.append(amount)
        if len(self.charged) > len(self.paid):
            cause = _(
                "The second attempt sent a new key. Save the key before the step that charges."
            )
        elif len(self.charged) < len(self.paid):
            cause = _("This payment was not charged. Each new payment needs a key of its own.")
        else:
            cause = _("Charge the amount of the payment.")
        when = _("These are the charges after payment {count}, on thread {thread!r}.").format(
            count=len(self.paid), thread=thread
        )
        expect(list(self.charged.values()), self.paid, when, cause)
        return result


@exercise(
    hints=[
        N_("A resumed node starts from its first line, so it makes a second key."),
        N_("Make the key in a node of its own, before pay, so that it is in the checkpoint."),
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
async def charge_once(build: Callable[..., Any]) -> None:
    bank, saver = _Bank(), InMemorySaver()
    for thread, amount in _PAYMENTS:
        await bank.pay(lambda: build(bank.charge, saver), {"amount": amount}, thread, amount)


@exercise(
    hints=[
        N_(
            "On resume the entrypoint starts from its first line. Only the results of tasks are "
            "kept."
        ),
        N_("Two results must survive: the price and the key. Call .result() to get each."),
        N_("A key made in the same task as the charge is lost when that task fails."),
    ],
    solution="""
    def build_checkout(
        hold: Callable[[str], int], charge: Callable[[str, int], None], saver: BaseCheckpointSaver
    ) -> Pregel:
        @task
        def hold_once(hotel: str) -> int:
            return hold(hotel)

        @task
        def choose_key() -> str:
            return uuid.uuid4().hex

        @task
        def pay(key: str, amount: int) -> None:
            charge(key, amount)

        @entrypoint(checkpointer=saver)
        def checkout(hotel: str) -> int:
            price = hold_once(hotel).result()
            pay(choose_key().result(), price).result()
            return price

        return checkout
    """,
)
async def saved_tasks(build: Callable[..., Any]) -> None:
    bank, saver = _Bank(), InMemorySaver()
    hotels = {300: "Reed House", 45: "Pier Hostel"}
    held: list[str] = []

    def hold(hotel: str) -> int:
        held.append(hotel)
        return next(price for price, name in hotels.items() if name == hotel)

    for thread, price in _PAYMENTS:
        held.clear()
        hotel = hotels[price]
        result = await bank.pay(lambda: build(hold, bank.charge, saver), hotel, thread, price)
        advice = _("Code outside a task runs again on resume.")
        expect(held, [hotel], _("I listed the rooms that one checkout held."), advice)
        expect(result, price, _("I read what the checkout returned."), _("Return the price."))
