"""Exercises of lesson 24, Testing and evaluation."""

import math
from collections.abc import Callable
from datetime import date
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware
from langchain.messages import HumanMessage
from langchain.tools import tool

from concierge.bookings import Booking, price_stay
from concierge.context import Context
from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_("Walk through calls once, keeping a list of the names that you are still waiting for."),
        N_(
            "Cross off the first waiting name when it comes. At the end, is anything still waiting?"
        ),
    ],
    solution="""
    def in_order(hoped: list[str], calls: list[str]) -> bool:
        waiting = list(hoped)
        for call in calls:
            if waiting and call == waiting[0]:
                waiting.pop(0)
        return not waiting
    """,
)
def loose_trajectory(in_order: Callable[..., Any]) -> None:
    for hoped, calls, expected in (
        ("find book", "find book", True),
        ("find book", "weather find find weather book email", True),
        ("find book", "book find", False),
        ("find book", "book find book", True),
        ("find book", "find", False),
        ("find find", "find book", False),
        ("", "find", True),
        ("find", "", False),
    ):
        when = _("I hoped for {hoped}, and the calls were {calls}.").format(
            hoped=hoped.split(), calls=calls.split()
        )
        expect(in_order(hoped.split(), calls.split()), expected, when)


# What to say of each bug that a test misses, and the room-nights that the bug charges for.
_BUGS: dict[str, Callable[[int, int], float]] = {
    N_(
        "Your test still passes when price_stay charges for one night, however long the stay."
    ): lambda nights, guests: math.ceil(guests / 2),
    N_(
        "Your test still passes when price_stay charges for one room, however many guests."
    ): lambda nights, guests: nights,
    N_(
        "Your test still passes when price_stay charges an odd guest for half a room."
    ): lambda nights, guests: nights * guests / 2,
    N_(
        "Your test still passes when price_stay charges for the day of departure."
    ): lambda nights, guests: (nights + 1) * math.ceil(guests / 2),
}


def _with_bug(room_nights: Callable[[int, int], float]) -> Callable[..., Booking]:
    def faulty(hotel: str, check_in: date, check_out: date, guests: int) -> Booking:
        booking = price_stay(hotel, check_in, check_out, guests)
        nights = (check_out - check_in).days
        rate = booking["total"] / nights / math.ceil(guests / 2)
        booking["total"] = round(rate * room_nights(nights, guests))
        return booking

    return faulty


@exercise(
    hints=[
        N_(
            "One night in one room multiplies the price by 1 and by 1, which hides a missing "
            "factor."
        ),
        N_("Try several nights and an odd number of guests, and work the total out by hand."),
    ],
    solution="""
    def test_price(price_stay: Callable[..., dict]) -> None:
        booking = price_stay("Wild Goose Inn", date(2027, 3, 1), date(2027, 3, 5), guests=3)
        assert booking["total"] == 2640  # four nights in two rooms
    """,
)
def sharper_test(test: Callable[..., Any]) -> None:
    def passes(candidate: Callable[..., Booking]) -> bool:
        try:
            test(candidate)
        except AssertionError:
            return False
        return True

    require(passes(price_stay), _("Your test fails on the real price_stay. Check your own sum."))
    for missed, room_nights in _BUGS.items():
        if passes(_with_bug(room_nights)):
            raise NotYet(_(missed))


@exercise(
    hints=[
        N_("permissions.get(request.runtime.context.role, set()) is what this caller may use."),
        N_('The call is a dictionary with a "name" and an "id". Decide before you call handler.'),
    ],
    solution="""
    def enforce(permissions: dict[str, set[str]]) -> AgentMiddleware:
        @wrap_tool_call
        async def guard(request: ToolCallRequest, handler: Callable) -> ToolMessage:
            call = request.tool_call
            if call["name"] in permissions.get(request.runtime.context.role, set()):
                return await handler(request)
            return ToolMessage("That is not permitted.", tool_call_id=call["id"], status="error")

        return guard
    """,
)
async def permission_middleware(enforce: Callable[..., Any]) -> None:
    ran: list[str] = []

    @tool
    def find_train() -> str:
        """Find a train."""
        ran.append("find_train")
        return "The 9:10."

    @tool
    def cancel_trip() -> str:
        """Cancel the trip."""
        ran.append("cancel_trip")
        return "Cancelled."

    both = {"traveller": {"find_train"}, "admin": {"find_train", "cancel_trip"}}
    for permissions, context, name, permitted in (
        (both, Context("mei"), "find_train", True),
        (both, Context("mei"), "cancel_trip", False),
        (both, Context("mei", "admin"), "cancel_trip", True),
        ({"traveller": {"find_train"}}, Context("mei", "admin"), "find_train", False),
    ):
        ran.clear()
        tools, guard = [find_train, cancel_trip], enforce(permissions)
        agent = create_agent(chat_model(), tools, middleware=[guard], context_schema=Context)
        request: Any = {"messages": [HumanMessage(f"{name}()")]}
        if type(guard).awrap_tool_call is AgentMiddleware.awrap_tool_call:  # for a sync agent
            messages = agent.invoke(request, context=context)
        else:
            messages = await agent.ainvoke(request, context=context)
        if context.role in permissions:
            when = _("The role {role!r} called {name}.").format(role=context.role, name=name)
        else:
            when = _("The role {role!r}, which is not listed, called {name}.").format(
                role=context.role, name=name
            )
        expect(
            ran, [name] if permitted else [], _("{when} I noted which tools ran.").format(when=when)
        )
        statuses = [message.status for message in messages["messages"] if message.type == "tool"]
        expect(
            statuses,
            ["success" if permitted else "error"],
            _("{when} I read the status.").format(when=when),
        )


@exercise(
    hints=[
        N_("Write a small function that makes one run and returns True or False. Then count."),
        N_(
            "Put only the call to ask in the try. A crash is not a hand-over, so it is never a "
            "pass."
        ),
        N_("Deal with None, in the reply and in the case, before you compare any text."),
    ],
    solution="""
    def pass_rates(
        ask: Callable[[str], str | None], cases: dict[str, str | None], runs: int
    ) -> dict[str, float]:
        def passes(question: str, fact: str | None) -> bool:
            try:
                reply = ask(question)
            except Exception:
                return False
            if reply is None or fact is None:
                return reply is None and fact is None
            return fact.lower() in reply.lower()

        return {
            question: sum(passes(question, fact) for _ in range(runs)) / runs
            for question, fact in cases.items()
        }
    """,
)
def repeated_runs(pass_rates: Callable[..., Any]) -> None:
    def rate(fact: str | None, replies: list[Any]) -> Any:
        scripts = {"When is check-in?": ["14:00."] * len(replies), "How can I pay?": list(replies)}

        def ask(question: str) -> Any:
            reply = scripts[question].pop(0) if scripts[question] else "Asked too often."
            if isinstance(reply, Exception):
                raise reply
            return reply

        cases = {"How can I pay?": fact, "When is check-in?": "14:00"}  # no letters, so no case
        rates = pass_rates(ask, cases, len(replies))
        require(
            isinstance(rates, dict) and rates.keys() == cases.keys(),
            _("Return a dictionary with one rate for each question. Got: {rates!r}").format(
                rates=rates
            ),
        )
        expect(rates["When is check-in?"], 1, _("Every reply to one question held its fact."))
        return rates["How can I pay?"]

    good, down = "We accept Alipay.", ConnectionError("the provider is down")
    trials: list[tuple[str | None, list[Any], float, str]] = [
        ("Alipay", ["BY ALIPAY.", "by alipay"], 1, _("Ignore case in the fact and the reply.")),
        ("Alipay", [good, "In cash.", good, good], 0.75, _("Ask again for every run.")),
        (
            "Alipay",
            [None, good],
            0.5,
            _("Handing over a question that has an answer is a failure."),
        ),
        (None, [None, None, None, good], 0.75, _("Here only a hand-over passes.")),
        ("Alipay", [down, good], 0.5, _("A run that raises has failed, and still counts.")),
        (None, [ValueError("bad reply"), None], 0.5, _("A run that raises is not a hand-over.")),
    ]
    for fact, replies, share, advice in trials:
        when = _("A case asked for {fact!r}, and its runs gave {replies}.").format(
            fact=fact, replies=replies
        )
        expect(rate(fact, replies), share, when, advice)
