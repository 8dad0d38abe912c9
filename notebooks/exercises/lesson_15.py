"""Exercises of lesson 15, Human in the loop."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypedDict
from uuid import uuid4

from langchain.tools import tool
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _

THREAD: RunnableConfig = {"configurable": {"thread_id": "check"}}


class Refund(TypedDict, total=False):
    traveller: str
    yuan: int
    outcome: str


@exercise(
    hints=[
        N_("A node does not have to reach its interrupt. It can return before it gets there."),
        N_(
            'Start with: if refund["yuan"] <= 200: return Command(goto="pay"). The rest is '
            "checked_review."
        ),
    ],
    solution="""
    def review_if_large(refund: Refund) -> Command[Literal["pay", "decline"]]:
        if refund["yuan"] <= 200:
            return Command(goto="pay")
        question = f"Refund {refund['yuan']} yuan to {refund['traveller']}?"
        verdict = interrupt(question, response_schema=Verdict)
        return Command(goto="pay" if verdict.approved else "decline")
    """,
)
def small_refunds(review: Callable[..., Any]) -> None:
    builder = StateGraph(Refund).add_node("review", review).add_edge(START, "review")
    builder.add_node("pay", lambda state: {"outcome": "pay"})
    builder.add_node("decline", lambda state: {"outcome": "decline"})
    for yuan, approved in ((35, True), (200, True), (201, True), (201, False), (4000, False)):
        graph: Any = builder.compile(checkpointer=InMemorySaver())
        result = graph.invoke({"traveller": "Lin", "yuan": yuan}, THREAD, version="v2")
        tried = _("I asked for a refund of {yuan} yuan.").format(yuan=yuan)
        if yuan <= 200:
            require(
                not result.interrupts,
                _("{tried} It paused, but should go straight to pay.").format(tried=tried),
            )
        else:
            require(
                result.interrupts,
                _("{tried} It should wait for the manager, but did not.").format(tried=tried),
            )
            result = graph.invoke(Command(resume={"approved": approved}), THREAD, version="v2")
            answer = {"approved": approved}
            tried = _("I asked for a refund of {yuan} yuan and answered {answer}.").format(
                yuan=yuan, answer=answer
            )
        expect(
            result.value.get("outcome"),
            "pay" if approved else "decline",
            _("{tried} Which node ran next?").format(tried=tried),
            "" if approved else _("A whole Verdict, or a whole dictionary, always counts as true."),
        )
    for unclear in ({"approved": "no"}, {"approved": "ask me tomorrow"}):
        graph = builder.compile(checkpointer=InMemorySaver())
        graph.invoke({"traveller": "Lin", "yuan": 4000}, THREAD)
        with suppress(ValueError, TypeError):  # Refusing the answer is right too.
            graph.invoke(Command(resume=unclear), THREAD)
        require(
            graph.get_state(THREAD).values.get("outcome") != "pay",
            _(
                "I answered {unclear}, and the refund was paid. Any string that is not empty "
                "counts as true. Have interrupt check the answer, with response_schema."
            ).format(unclear=unclear),
        )


@exercise(
    hints=[
        N_("interrupt pauses by raising an exception. What does this try block do with it?"),
        N_(
            "The function runs twice, once to ask and once with the answer. Ask first, outside the "
            "try, and charge afterwards."
        ),
        N_('The string "no" counts as true. Compare the answer with "yes".'),
    ],
    solution="""
    def sell_ticket(yuan: int, charge: Callable[[int], None]) -> str:
        answer = interrupt(f"Buy this ticket for {yuan} yuan?")
        if answer != "yes":
            return "cancelled"
        try:
            charge(yuan)
        except ConnectionError:
            return "failed"
        return "issued"
    """,
)
def one_ticket(sell: Callable[..., Any]) -> None:
    charges: list[int] = []

    def try_selling(
        yuan: int, answer: str, error: Exception | None = None
    ) -> tuple[str, list[int]]:
        charges.clear()

        def charge(amount: int) -> None:
            if error:
                raise error
            charges.append(amount)

        builder = StateGraph(Refund).add_edge(START, "sell")
        builder.add_node("sell", lambda state: {"outcome": sell(yuan, charge)})
        graph: Any = builder.compile(checkpointer=InMemorySaver())
        result = graph.invoke({"yuan": yuan}, THREAD, version="v2")
        require(
            result.interrupts,
            _("It returned {outcome!r} and never paused. Is something catching the pause?").format(
                outcome=result.value.get("outcome")
            ),
        )
        require(not charges, _("The card was charged before the traveller had answered."))
        return graph.invoke(Command(resume=answer), THREAD).get("outcome"), charges

    then = _("Here are the result and the charges.")
    for yuan in (73, 553):
        expect(
            try_selling(yuan, "yes"),
            ("issued", [yuan]),
            _("I answered 'yes'. {then}").format(then=then),
        )
        expect(
            try_selling(yuan, "no"),
            ("cancelled", []),
            _("I answered 'no'. {then}").format(then=then),
        )
    outcome = try_selling(73, "yes", ConnectionError("the bank is not answering"))
    expect(
        outcome,
        ("failed", []),
        _("I answered 'yes' while the bank was down. {then}").format(then=then),
    )
    for unclear in ("No thanks", "maybe"):
        with suppress(ValueError):  # Refusing the answer is right too.
            try_selling(73, unclear)
        require(
            not charges,
            _("I answered {unclear!r}, and was charged. Charge only on 'yes'.").format(
                unclear=unclear
            ),
        )
    with suppress(ZeroDivisionError):
        result, _charges = try_selling(73, "yes", ZeroDivisionError("a bug in charge"))
        raise NotYet(
            _(
                "charge raised ZeroDivisionError, which is a bug, and your code returned "
                "{result!r}. Catch only ConnectionError."
            ).format(result=result)
        )


@exercise(
    hints=[
        N_("Follow the last concierge: create_agent with tools, middleware and a checkpointer."),
        N_('Name only "cancel_booking" in interrupt_on, with two allowed_decisions.'),
    ],
    solution="""
    def build_canceller(model: BaseChatModel, tools: list[BaseTool]) -> CompiledStateGraph:
        approval = HumanInTheLoopMiddleware(
            interrupt_on={"cancel_booking": {"allowed_decisions": ["approve", "reject"]}}
        )
        return create_agent(model, tools=tools, middleware=[approval], checkpointer=InMemorySaver())
    """,
)
def careful_canceller(build: Callable[..., Any]) -> None:
    done: list[str] = []

    @tool
    def find_booking(reference: str) -> str:
        """Find a booking by its reference."""
        done.append(f"found {reference}")
        return "Two nights in Kyoto."

    @tool
    def cancel_booking(reference: str) -> str:
        """Cancel a booking."""
        done.append(f"cancelled {reference}")
        return "Done."

    def start(request: str) -> tuple[Any, Any]:
        done.clear()
        agent = build(chat_model(), [find_booking, cancel_booking])
        require(
            agent.checkpointer, _("The agent has no checkpointer, so it could never be resumed.")
        )
        thread = {"configurable": {"thread_id": str(uuid4())}}  # the saver may be a shared one
        agent = agent.with_config(thread)
        return agent, agent.invoke({"messages": [("user", request)]}, version="v2").interrupts

    _agent, pauses = start("Find booking LT-3318.")
    require(not pauses, _("Looking a booking up should not pause."))
    expect(done, ["found LT-3318"], _("I asked to find booking LT-3318. Which tools ran?"))

    for decision, expected, when in (
        (
            "approve",
            ["cancelled LT-5120"],
            _("I chose to approve the cancellation. Which tools ran?"),
        ),
        ("reject", [], _("I chose to reject the cancellation. Which tools ran?")),
    ):
        agent, pauses = start("Cancel booking LT-5120.")
        require(
            pauses and not done, _("I asked to cancel booking LT-5120, and it did not pause first.")
        )
        resume: dict[str, Any]
        question, answer = pauses[0].value, {"type": decision}
        if "review_configs" in question:
            allowed, resume = (
                question["review_configs"][0]["allowed_decisions"],
                {"decisions": [answer]},
            )
        else:  # interrupt_mode="per_call" is right too
            allowed = (pauses[0].response_schema or {}).get("discriminator", {}).get("mapping", [])
            resume = {pauses[0].id: answer}
        expect(sorted(allowed), ["approve", "reject"], _("Which decisions may the reviewer make?"))
        agent.invoke(Command(resume=resume))
        expect(done, expected, when)
