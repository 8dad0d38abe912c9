"""Exercises of lesson 18, Time travel."""

import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, TypedDict

from langchain.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _

_THREAD = {"configurable": {"thread_id": "check"}}


class _Quote(TypedDict):
    nights: int
    total: int


def _finished_quote(rate: int) -> Any:
    """A graph whose thread holds a quote for two nights."""
    builder = StateGraph(_Quote).add_edge(START, "price").add_edge("price", "email")
    builder.add_node("price", lambda state: {"total": rate * state["nights"]})
    builder.add_node("email", lambda state: {})
    graph: Any = builder.compile(checkpointer=InMemorySaver())
    graph.invoke({"nights": 2}, _THREAD)
    return graph


@exercise(
    hints=[
        N_("update_state never changes the checkpoint that it is given. Where does the edit go?"),
        N_("Keep the address that update_state returns, and continue from there."),
    ],
    solution="""
    def requote(graph: CompiledStateGraph, thread: dict, nights: int) -> int:
        past = before("price", graph, thread)
        fork = graph.update_state(past.config, {"nights": nights})
        return graph.invoke(None, fork)["total"]
    """,
)
def what_if(requote: Callable[..., Any]) -> None:
    for rate, nights in ((300, 5), (750, 1)):
        graph = _finished_quote(rate)
        when = _("I changed 2 nights at {rate} yuan to {nights}.").format(rate=rate, nights=nights)
        expect(requote(graph, _THREAD, nights), rate * nights, when)
        latest = graph.get_state(_THREAD)
        expect(
            latest.values.get("total"),
            rate * nights,
            _("I changed 2 nights at {rate} yuan to {nights} and read the thread's total.").format(
                rate=rate, nights=nights
            ),
        )
        inputs = [s for s in graph.get_state_history(_THREAD) if s.metadata["source"] == "input"]
        require(
            len(inputs) == 1, _("That starts a new run. Continue from a fork, with None as input.")
        )


@exercise(
    hints=[
        N_("Start with graph.get_state(thread), and walk backwards."),
        N_(
            "graph.get_state(snapshot.parent_config) is the parent. Stop when parent_config is "
            "None."
        ),
    ],
    solution="""
    def current_branch(graph: CompiledStateGraph, thread: dict) -> list[StateSnapshot]:
        branch = [graph.get_state(thread)]
        while branch[-1].parent_config:
            branch.append(graph.get_state(branch[-1].parent_config))
        return branch[::-1]
    """,
)
def one_branch(current_branch: Callable[..., Any]) -> None:
    graph = _finished_quote(rate=100)
    before_price = next(s for s in graph.get_state_history(_THREAD) if s.next == ("price",))

    def nights_along_branch() -> list[int | None]:
        return [snapshot.values.get("nights") for snapshot in current_branch(graph, _THREAD)]

    expect(
        nights_along_branch(),
        [None, 2, 2, 2],
        _('I ran a quote for 2 nights, and read values["nights"] from each of your snapshots.'),
    )
    for nights in (5, 7):
        graph.invoke(None, graph.update_state(before_price.config, {"nights": nights}))
        expect(
            nights_along_branch(),
            [None, 2, nights, nights, nights],
            _(
                'I forked a quote for 2 nights to make it {nights}, and read values["nights"] from '
                "each of your snapshots."
            ).format(nights=nights),
        )


@exercise(
    hints=[
        N_('At before("model", graph, thread), the last message is the one to replace.'),
        N_("A HumanMessage with the same id replaces it: HumanMessage(text, id=old.id)."),
        N_("An edit runs no node. Invoke the graph from the fork."),
    ],
    solution="""
    def resend(graph: CompiledStateGraph, thread: dict, text: str) -> None:
        past = before("model", graph, thread)
        edited = HumanMessage(text, id=past.values["messages"][-1].id)
        fork = graph.update_state(past.config, {"messages": [edited]})
        graph.invoke(None, fork)
    """,
)
def edit_and_resend(resend: Callable[..., Any]) -> None:
    def model(state: MessagesState) -> dict[str, Any]:
        return {"messages": [AIMessage(f"Noted: {state['messages'][-1].text}")]}

    for turns, text in ((["Kyoto", "May"], "June"), (["Lisbon", "July", "Ana"], "Omar")):
        builder = StateGraph(MessagesState).add_node(model).add_edge(START, "model")
        graph: Any = builder.compile(checkpointer=InMemorySaver())
        for turn in turns:
            graph.invoke({"messages": [HumanMessage(turn)]}, _THREAD)
        resend(graph, _THREAD, text)
        expect(
            [message.text for message in graph.get_state(_THREAD).values["messages"]],
            [said for turn in [*turns[:-1], text] for said in (turn, f"Noted: {turn}")],
            _("I changed {turns!r} to {text!r} and read the conversation.").format(
                turns=turns[-1], text=text
            ),
        )


class _Booking(TypedDict):
    done: Annotated[list[str], operator.add]


def _stopped_booking(steps: list[str], broken: str, ran: list[str]) -> Any:
    """A graph whose thread has failed at the node `broken`. The other nodes sign `ran`."""

    def node(name: str) -> Any:
        def run(state: _Booking) -> _Booking:
            if name == broken:
                raise ConnectionError
            ran.append(name)
            return {"done": [name]}

        return run

    builder = StateGraph(_Booking).add_sequence([(name, node(name)) for name in steps])
    graph: Any = builder.add_edge(START, steps[0]).compile(checkpointer=InMemorySaver())
    with suppress(ConnectionError):
        graph.invoke({"done": []}, _THREAD)
    return graph


@exercise(
    hints=[
        N_("The thread's latest snapshot says which node failed: it is still in `next`."),
        N_("Write the result with update_state, as if that node had returned it."),
        N_("An edit runs no node. Invoke the graph afterwards, with None as its input."),
    ],
    solution="""
    def finish_by_hand(graph: CompiledStateGraph, thread: dict, result: dict) -> dict:
        [failed] = graph.get_state(thread).next
        edited = graph.update_state(thread, result, as_node=failed)
        return graph.invoke(None, edited)
    """,
)
def by_hand(finish: Callable[..., Any]) -> None:
    steps = ["hold_room", "charge_card", "send_receipt"]
    for broken in ("charge_card", "hold_room", "send_receipt"):
        ran: list[str] = []
        graph = _stopped_booking(steps, broken, ran)
        when = _("The steps were {steps}, and {broken} had failed.").format(
            steps=steps, broken=broken
        )
        try:
            got = finish(graph, _THREAD, {"done": ["by hand"]})
        except ConnectionError:
            raise NotYet(
                _(
                    "{when} It ran again, and failed again. Which node does your edit stand in for?"
                ).format(when=when)
            ) from None
        others = [step for step in steps if step != broken]
        expect(
            ran,
            others,
            _("{when} These nodes ran.").format(when=when),
            _("Each of the others should run once."),
        )
        done = ["by hand" if step == broken else step for step in steps]
        expect(
            got,
            {"done": done},
            _("{when} You returned this.").format(when=when),
            _("Return the final state."),
        )
