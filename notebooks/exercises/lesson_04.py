"""Exercises of lesson 4, State and reducers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableLambda
from langgraph.graph import START, StateGraph

from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


def _states_after(state_class: type[Any], updates: list[dict[str, Any]]) -> list[Any]:
    """The state after each step of a graph whose nodes return the given updates, one a step."""
    builder = StateGraph(state_class)
    builder.add_sequence([(f"step_{n}", _returning(update)) for n, update in enumerate(updates)])
    graph = builder.add_edge(START, "step_0").compile()
    return list(graph.stream({}, stream_mode="values"))[-len(updates) :]


def _returning(update: dict[str, Any]) -> RunnableLambda[Any, Any]:
    return RunnableLambda(lambda state: update)


@exercise(
    hints=[
        N_("Two keys need a reducer. The third already does what is wanted."),
        N_("operator.add joins lists and also sums numbers: Annotated[int, operator.add]."),
    ],
    solution="""
    class Bag(TypedDict):
        items: Annotated[list[str], operator.add]
        grams: Annotated[int, operator.add]
        packed_by: str
    """,
)
def packed_bag(bag: type[Any]) -> None:
    for packed in (
        [("umbrella", 300, "Mei"), ("camera", 650, "Omar")],
        [("map", 40, "Ana"), ("sock", 25, "Mei"), ("sock", 25, "Ana")],
    ):
        updates = [{"items": [item], "grams": g, "packed_by": who} for item, g, who in packed]
        states = _states_after(bag, updates)
        got = states[-1]
        items, grams, packers = zip(*packed, strict=True)
        when = _("The nodes packed {packed}.").format(packed=packed)
        expect(got.get("items"), list(items), when, _("The items should be collected in one list."))
        expect(got.get("grams"), sum(grams), when, _("The grams should add up."))
        expect(got.get("packed_by"), packers[-1], when, _("packed_by should simply be replaced."))
        require(
            states[0]["items"] == [items[0]] and updates[-1]["items"] == [items[-1]],
            _(
                "Your reducer changes a list that it was given, so an earlier state or update "
                "changed too. Build a new list, as old + update does."
            ),
        )


@exercise(
    hints=[
        N_("Print old and update inside keep_lower. What is old on the first call?"),
        N_("An int key with a reducer starts at 0. Treat that as 'no fare yet'."),
    ],
    solution="""
    def keep_lower(old: int, update: int) -> int:
        # The key starts at 0, which here means that no fare has been seen.
        return min(old, update) if old else update


    class FareSearch(TypedDict):
        cheapest: Annotated[int, keep_lower]
    """,
)
def cheapest_fare(fare_search: type[Any]) -> None:
    for fares in ([920, 780, 1100], [640, 990], [4300, 5100, 3900], [1500]):
        states = _states_after(fare_search, [{"cheapest": fare} for fare in fares])
        got = states[-1].get("cheapest")
        advice = (
            _("No airline offered 0. Where did it come from?")
            if got == 0
            else _("Keep the lowest.")
        )
        expect(
            got, min(fares), _("The nodes reported the fares {fares}.").format(fares=fares), advice
        )


@dataclass
class _Terms:
    percent: int


@exercise(
    hints=[
        N_("You need three classes: one with total, one with deposit, and a state with both."),
        N_(
            "The node takes a second parameter, runtime: Runtime[Terms], and reads runtime.context."
        ),
        N_("StateGraph(state, input_schema=..., output_schema=..., context_schema=Terms)"),
    ],
    solution="""
    class Sale(TypedDict):
        total: int


    class Deposit(TypedDict):
        deposit: int


    class DepositState(Sale, Deposit):
        pass


    def work_out_deposit(state: DepositState, runtime: Runtime[Terms]) -> dict:
        return {"deposit": state["total"] * runtime.context.percent // 100}


    def build_deposit_graph() -> CompiledStateGraph:
        builder = StateGraph(
            DepositState, input_schema=Sale, output_schema=Deposit, context_schema=Terms
        )
        return builder.add_node(work_out_deposit).add_edge(START, "work_out_deposit").compile()
    """,
)
def deposit_graph(build: Callable[..., Any]) -> None:
    graph = build()
    require(hasattr(graph, "invoke"), _("Return a compiled graph: finish with .compile()."))
    for total, percent, deposit in ((2000, 30, 600), (2000, 10, 200), (999, 25, 249)):
        got = graph.invoke({"total": total}, context=_Terms(percent)) or {}
        when = _(
            "I sent a total of {total}, with percent={percent} in the runtime context."
        ).format(total=total, percent=percent)
        expect(got.get("deposit"), deposit, when, _("Take the context's percentage, rounded down."))
        expect(list(got), ["deposit"], when, _("An output schema limits what comes back."))
    states = graph.stream({"total": 800, "deposit": 1}, context=_Terms(50), stream_mode="values")
    require(
        all(state.get("deposit") != 1 for state in states),
        _(
            "I sent a deposit of 1 yuan, and it entered the state. An input schema would keep it "
            "out."
        ),
    )
