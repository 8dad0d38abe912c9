"""Exercises of lesson 6, Parallel branches."""

from collections.abc import Callable
from typing import Any

from langgraph.config import get_config

from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _
from exercises.steps import nodes_by_step


@exercise(
    hints=[
        N_("add_sequence joins its nodes in a line. Use add_node, and draw the edges yourself."),
        N_("Both checks need an edge from START, and both lead to verdict."),
    ],
    solution="""
    def build_checks() -> CompiledStateGraph:
        builder = StateGraph(Papers).add_node(check_passport).add_node(check_visa).add_node(verdict)
        builder.add_edge(START, "check_passport").add_edge(START, "check_visa")
        return builder.add_edge(["check_passport", "check_visa"], "verdict").compile()
    """,
)
def two_steps(build: Callable[..., Any]) -> None:
    graph = build()
    for months, visa, ready in ((24, True, True), (3, True, False), (24, False, False)):
        papers = {"months_left": months, "has_visa": visa}
        expect(
            nodes_by_step(graph, papers),
            [["check_passport", "check_visa"], ["verdict"]],
            _("I listed the nodes that ran in each step."),
            _("The checks should share a step, and the verdict should follow them."),
        )
        expect(
            graph.invoke(papers).get("ready"),
            ready,
            _("I read ready for {papers}.").format(papers=papers),
        )


@exercise(
    hints=[
        N_('Try show_run(build_packer(), {"wants": ["map", "tickets"]}). When does post run?'),
        N_(
            "A list edge would wait for branches that may never run. What is the other way to join?"
        ),
    ],
    solution="""
    def build_packer() -> CompiledStateGraph:
        builder = StateGraph(Pack).add_node(post, defer=True)
        for item in ["map", "tickets", "wallet"]:
            builder.add_node(item, put_in(item))
        builder.add_conditional_edges(START, lambda state: state["wants"], ["map", "tickets"])
        builder.add_edge("tickets", "wallet")
        return builder.add_edge("map", "post").add_edge("wallet", "post").compile()
    """,
)
def one_parcel(build: Callable[..., Any]) -> None:
    for wants, contents in (
        (["map", "tickets"], ["map", "tickets", "wallet"]),
        (["map"], ["map"]),
        (["tickets"], ["tickets", "wallet"]),
    ):
        parcels = build().invoke({"wants": wants}).get("parcels")
        advice = (
            _("post should run once, after everything is packed.")
            if parcels
            else _("Nothing was posted. Is post waiting for a branch that never ran?")
        )
        expect(parcels, [contents], _("The traveller wanted {wants}.").format(wants=wants), advice)


@exercise(
    hints=[
        N_(
            "The branches write to found and failed, which need reducers. A sink node writes "
            "titles."
        ),
        N_("Catch ConnectionError inside each branch, and return {'failed': [name]} instead."),
        N_(
            "Make each node with a function of its own, as put_in does. A function defined in a "
            "loop sees only the loop's last source."
        ),
    ],
    solution="""
    class Search(TypedDict):
        query: str
        found: Annotated[list[str], operator.add]
        failed: Annotated[list[str], operator.add]
        titles: list[str]


    def asking(name: str, source: Callable[[str], list[str]]) -> Callable:
        def ask(state: Search) -> dict:
            try:
                return {"found": source(state["query"])}
            except ConnectionError:
                return {"failed": [name]}

        return ask


    def tidy(state: Search) -> dict:
        return {"titles": sorted(set(state["found"]))}


    def build_search(sources: dict[str, Callable[[str], list[str]]]) -> CompiledStateGraph:
        builder = StateGraph(Search).add_node(tidy)
        for name, source in sources.items():
            builder.add_node(name, asking(name, source)).add_edge(START, name)
        return builder.add_edge(list(sources), "tidy").compile()
    """,
)
def sturdy_search(build: Callable[..., Any]) -> None:
    calls: list[tuple[int, str]] = []  # the step and the task that asked each source
    asked: set[str] = set()

    def source(name: str, topics: list[str] | None) -> Callable[[str], list[str]]:
        def find(query: str) -> list[str]:
            asked.add(name)
            at = get_config()["metadata"]
            calls.append((at["langgraph_step"], at["langgraph_checkpoint_ns"]))
            if topics is None:
                raise ConnectionError("this source is down")
            return [f"{query} {topic}" for topic in topics]

        return find

    cases: list[dict[str, list[str] | None]] = [
        {"blogs": ["trams", "food"], "guides": ["food", "castles"]},
        {"blogs": None, "guides": ["parks"], "news": ["fares"]},
        {"blogs": None, "news": None},
    ]
    for case, query in zip(cases, ("Lisbon", "Kyoto", "Beijing"), strict=True):
        calls.clear()
        asked.clear()
        graph = build({name: source(name, topics) for name, topics in case.items()})
        got = graph.invoke({"query": query})
        require(
            len(asked) > 1 or len(calls) <= 1,
            _(
                "Every node asked the same source, {asked}. A function defined in a loop sees only "
                "the loop's last values. Make each node with a helper, as put_in does."
            ).format(asked="".join(asked)),
        )
        down = [name for name, topics in case.items() if topics is None]
        titles = sorted({f"{query} {topic}" for topics in case.values() for topic in topics or []})
        when = _("I searched {case} for {query!r}, with {down} down.").format(
            case=list(case), query=query, down=down or _("none")
        )
        expect(got.get("titles"), titles, when, _("Give every source's titles, sorted, once each."))
        expect(
            sorted(got.get("failed", [])), down, when, _("failed names the sources that raised.")
        )
        require(
            len({step for step, _ in calls}) == 1 and len(set(calls)) == len(case),
            _("The sources took turns. Give each a node of its own, and run them in one step."),
        )

    def faulty(query: str) -> list[str]:
        raise ZeroDivisionError

    try:
        build({"blogs": source("blogs", ["trams"]), "faulty": faulty}).invoke({"query": "Oslo"})
    except ZeroDivisionError:
        return
    raise NotYet(
        _(
            "One source had a bug and raised ZeroDivisionError, and your graph hid it. Catch only "
            "ConnectionError."
        )
    )
