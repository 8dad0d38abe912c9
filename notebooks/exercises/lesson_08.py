"""Exercises of lesson 8, Subgraphs."""

import operator
from collections.abc import Callable
from copy import deepcopy
from typing import Annotated, Any, TypedDict

from langgraph.channels import BinaryOperatorAggregate
from langgraph.graph import START, StateGraph

from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _
from exercises.steps import nodes_by_step


@exercise(
    hints=[
        N_(
            'For one log, the clean question is redactor.invoke({"text": log["question"]})["text"].'
        ),
        N_('{**log, "question": clean} is a copy of a log with one field changed.'),
    ],
    solution="""
    def redact_logs(state: ReportState) -> dict:
        logs = []
        for log in state["logs"]:
            result = redactor.invoke({"text": log["question"]})
            logs.append({**log, "question": result["text"]})
        return {"logs": logs}
    """,
)
def clean_logs(redact_logs: Callable[..., Any]) -> None:
    for questions in (
        {"Ring 555-0199 today.": "Ring [phone] today.", "Is it far?": "Is it far?"},
        {"I am jun@example.org, on 555-0107.": "I am [email], on [phone]."},
    ):
        logs = [{"id": n, "question": text, "rating": 3} for n, text in enumerate(questions)]
        given = deepcopy(logs)
        expect(
            redact_logs({"logs": given}),
            {"logs": [{**log, "question": questions[str(log["question"])]} for log in logs]},
            _("I gave the logs {logs}.").format(logs=logs),
            _("Return an update in which each question is redacted text, and the rest is kept."),
        )
        require(given == logs, _("The original logs were changed. Build new dictionaries instead."))


class _Day(TypedDict):
    stops: Annotated[list[str], operator.add]


@exercise(
    hints=[
        N_(
            "evening hands back the old stops as well as the new, and the reducer appends them all."
        ),
        N_(
            "An input schema would hide the old stops from it. Call it from a wrapper node instead."
        ),
        N_('What is new is the end of its list: result["stops"][len(state["stops"]) :].'),
    ],
    solution="""
    def build_day(evening: CompiledStateGraph) -> CompiledStateGraph:
        def plan_evening(state: Day) -> dict:
            result = evening.invoke({"stops": state["stops"]})
            return {"stops": result["stops"][len(state["stops"]) :]}

        return StateGraph(Day).add_node(plan_evening).add_edge(START, "plan_evening").compile()
    """,
)
def single_stops(build: Callable[..., Any]) -> None:
    def dine(state: _Day) -> _Day:
        return {"stops": ["noodles" if "hotpot" in state["stops"] else "hotpot"]}

    evening = StateGraph(_Day).add_node(dine).add_edge(START, "dine").compile()
    for stops, added in (
        (["park", "museum"], "hotpot"),
        (["hotpot"], "noodles"),
        (["noodles", "hotpot"], "noodles"),
        ([], "hotpot"),
    ):
        expect(
            build(evening).invoke({"stops": stops}).get("stops"),
            [*stops, added],
            _("I gave the stops {stops}, so the evening should add {added!r}.").format(
                stops=stops, added=added
            ),
            _("The subgraph must see the old stops, and only what it adds should be appended."),
        )
    require(
        isinstance(build(evening).channels["stops"], BinaryOperatorAggregate),
        _("The stops are right, but the key has lost its reducer. Other nodes will need it."),
    )


@exercise(
    hints=[
        N_(
            "Each subgraph can be a single node. Add both to a parent, each with an edge from "
            "START."
        ),
        N_("Both would hand back logs in the same step. Give each an output schema."),
        N_('Counter(log["user"] for log in logs).most_common(1) is [(user, count)].'),
    ],
    solution="""
    class Average(TypedDict):
        average: float


    class Busiest(TypedDict):
        busiest: str


    class Scorecard(Average, Busiest):
        logs: list[dict]


    def average_ratings(state: Scorecard) -> dict:
        ratings = [log["rating"] for log in state["logs"] if log["rating"] is not None]
        return {"average": sum(ratings) / len(ratings)}


    def find_busiest(state: Scorecard) -> dict:
        return {"busiest": Counter(log["user"] for log in state["logs"]).most_common(1)[0][0]}


    def build_scorecard() -> CompiledStateGraph:
        ratings = StateGraph(Scorecard, output_schema=Average).add_node(average_ratings)
        ratings.add_edge(START, "average_ratings")
        users = StateGraph(Scorecard, output_schema=Busiest).add_node(find_busiest)
        users.add_edge(START, "find_busiest")

        builder = StateGraph(Scorecard)
        builder.add_node("ratings", ratings.compile()).add_node("users", users.compile())
        return builder.add_edge(START, "ratings").add_edge(START, "users").compile()
    """,
)
def scorecard(build: Callable[..., Any]) -> None:
    graph = build()
    for entries, average, busiest in (
        ([("mei", 5), ("omar", 2), ("omar", None)], 3.5, "omar"),
        ([("ana", 4), ("jun", 1), ("ana", 4), ("wei", 2)], 2.75, "ana"),
    ):
        logs = [{"user": user, "rating": rating} for user, rating in entries]
        got = graph.invoke({"logs": logs})
        when = _("I gave the logs {logs}.").format(logs=logs)
        expect(got.get("average"), average, when, _("Average only the ratings that were given."))
        expect(got.get("busiest"), busiest, when, _("busiest is the user with the most logs."))
        expect(
            got.get("logs", logs), logs, when, _("The logs should not be handed back and appended.")
        )
    inside = graph.stream({"logs": logs}, stream_mode="updates", subgraphs=True)
    boxes = {namespace[0].partition(":")[0] for namespace, _ in inside if namespace}
    require(
        any(len(boxes & set(names)) >= 2 for names in nodes_by_step(graph, {"logs": logs})),
        _(
            "The figures are right, but they should come from two subgraphs that run in the same "
            "step."
        ),
    )
