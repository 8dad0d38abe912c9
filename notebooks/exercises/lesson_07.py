"""Exercises of lesson 7, Send and map-reduce."""

from collections.abc import Callable
from typing import Any

from langgraph.types import Send

from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _
from exercises.steps import nodes_by_step


@exercise(
    hints=[
        N_("Follow send_cities, with a second for in the comprehension."),
        N_('Each item is Send("find_fare", {"city": city, "month": month}).'),
    ],
    solution="""
    def send_fare_searches(state: dict) -> list[Send]:
        return [
            Send("find_fare", {"city": city, "month": month})
            for city in state["cities"]
            for month in state["months"]
        ]
    """,
)
def every_pair(route: Callable[..., Any]) -> None:
    for cities, months in (
        (["Kyoto", "Lisbon"], ["April", "May"]),
        (["Beijing"], ["July", "June", "March"]),
    ):
        sends = route({"cities": cities, "months": months})
        require(
            isinstance(sends, list) and all(isinstance(send, Send) for send in sends),
            _("Return a list of Send objects. Got: {sends!r}").format(sends=sends),
        )
        expect(
            sorted((send.arg for send in sends), key=lambda arg: sorted(dict(arg).items())),
            [{"city": city, "month": month} for city in cities for month in months],
            _("I gave the cities {cities} and the months {months}.").format(
                cities=cities, months=months
            ),
            _("Every city goes with every month."),
        )
        expect({send.node for send in sends}, {"find_fare"}, _("I looked at where they are sent."))


@exercise(
    hints=[
        N_("A worker sees only what it was sent. What does price_line read?"),
        N_(
            'With no prices there is no Send. Return "add_up" instead, and list it as a '
            "destination."
        ),
    ],
    solution="""
    def send_lines(state: Bill) -> list[Send] | str:
        tasks = [{"price": price, "guests": state["guests"]} for price in state["prices"]]
        return [Send("price_line", task) for task in tasks] or "add_up"


    def build_biller() -> CompiledStateGraph:
        builder = StateGraph(Bill).add_sequence([price_line, add_up])
        return builder.add_conditional_edges(START, send_lines, ["price_line", "add_up"]).compile()
    """,
)
def group_bill(build: Callable[..., Any]) -> None:
    for prices, guests in (([55, 80], 4), ([120, 120, 30], 3), ([], 2)):
        when = _("I billed {guests} guests for the prices {prices}.").format(
            guests=guests, prices=prices
        )
        try:
            got = build().invoke({"prices": prices, "guests": guests})
        except KeyError as error:
            if error.args != ("add_up",):
                raise
            raise NotYet(
                _("{when} The router chose add_up, which is not in its path map.").format(when=when)
            ) from None
        require(
            "total" in got, _("{when} There is no total, so add_up never ran.").format(when=when)
        )
        advice = (
            _("Every guest pays every price.") if got["total"] else _("Did add_up run too early?")
        )
        expect(got["total"], sum(prices) * guests, when, advice)


@exercise(
    hints=[
        N_("The state needs reviews, best, and a list with a reducer for the workers' results."),
        N_("If each worker returns [(average, name)], then max() of the whole list is the winner."),
        N_(
            "Send only the hotels that have scores. If there are none, go straight to the last "
            "node."
        ),
    ],
    solution="""
    class Ranking(TypedDict):
        reviews: dict[str, list[int]]
        averages: Annotated[list[tuple[float, str]], operator.add]
        best: str | None


    def send_hotels(state: Ranking) -> list[Send] | str:
        tasks = [{"name": name, "scores": scores} for name, scores in state["reviews"].items()]
        return [Send("average", task) for task in tasks if task["scores"]] or "pick_best"


    def average(task: dict) -> dict:
        return {"averages": [(sum(task["scores"]) / len(task["scores"]), task["name"])]}


    def pick_best(state: Ranking) -> dict:
        return {"best": max(state["averages"])[1] if state["averages"] else None}


    def build_ranker() -> CompiledStateGraph:
        builder = StateGraph(Ranking).add_sequence([average, pick_best])
        return builder.add_conditional_edges(START, send_hotels, ["average", "pick_best"]).compile()
    """,
)
def best_hotel(build: Callable[..., Any]) -> None:
    graph = build()
    # The winner has neither the best total nor the best lowest score, and ties on the highest.
    three = {"Old Mill": [5, 3, 3, 4], "Willow Inn": [4, 4], "Moon Gate": [5, 5, 3]}
    cases: list[tuple[dict[str, list[int]], str | None]] = [
        (three, "Moon Gate"),
        ({"New Hostel": [], "Old Mill": [2]}, "Old Mill"),
        ({"New Hostel": []}, None),
        ({}, None),
    ]
    for reviews, best in cases:
        got = graph.invoke({"reviews": reviews})
        when = _("I gave the reviews {reviews}.").format(reviews=reviews)
        require(
            "best" in got,
            _("{when} The result has no key best. Did your last node run?").format(when=when),
        )
        expect(got["best"], best, when, _("The highest average wins."))
    steps = nodes_by_step(graph, {"reviews": three})
    require(
        any(names.count(names[0]) == len(three) for names in steps),
        _("Three hotels should start three workers in one step. The steps were: {steps}").format(
            steps=steps
        ),
    )
