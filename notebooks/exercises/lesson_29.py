"""Exercises of lesson 29, Better retrieval."""

from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_config

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_("Several nodes write rankings in one step, so that key needs a reducer (lesson 6)."),
        N_(
            "Make each node with a function that takes the search: a lambda in a loop would see "
            "only the last one."
        ),
        N_(
            "In the last node, zip the shortlist with its scores, and sort by score, highest first."
        ),
    ],
    solution="""
    class Lookup(TypedDict):
        question: str
        rankings: Annotated[list[list[int]], operator.add]
        best: list[int]


    def build_search(searches: dict[str, Callable], score: Callable) -> CompiledStateGraph:
        def node_for(search: Callable) -> Callable:
            return lambda state: {"rankings": [search(state["question"])]}

        def rerank(state: Lookup) -> dict:
            shortlist = fuse(*state["rankings"])[:10]
            scores = dict(zip(shortlist, score(state["question"], shortlist), strict=True))
            return {"best": sorted(scores, key=scores.get, reverse=True)[:4]}

        builder = StateGraph(Lookup).add_node(rerank)
        for name, search in searches.items():
            builder.add_node(name, node_for(search)).add_edge(START, name)
        return builder.add_edge(list(searches), "rerank").compile()
    """,
)
def parallel_search(build_search: Callable[..., Any]) -> None:
    def try_with(rankings: dict[str, list[int]], shortlist: list[int]) -> None:
        ran: dict[str, tuple[str, int]] = {}
        scored: list[list[int]] = []

        def search_called(name: str) -> Callable[[str], list[int]]:
            def search(question: str) -> list[int]:
                where = get_config()["metadata"]
                ran[name] = where["langgraph_node"], where["langgraph_step"]
                return rankings[name]

            return search

        def score(question: str, positions: list[int]) -> list[float]:
            scored.append(sorted(positions))
            return [position - 5.5 for position in positions]

        graph = build_search({name: search_called(name) for name in rankings}, score)
        result = graph.invoke({"question": "Can I bring a bike?"})
        expect(sorted(ran), sorted(rankings), _("I noted which searches ran."))
        require(
            len({step for _, step in ran.values()}) == 1 and len(set(ran.values())) == len(ran),
            _("Give each search a node of its own, and run them all in the same step."),
        )
        when = _("The rankings were {rankings}.").format(rankings=rankings)
        expect(
            scored,
            [shortlist],
            _("{when} I noted, in order of position, what was scored.").format(when=when),
        )
        expect(
            result.get("best"),
            shortlist[::-1][:4],
            _("{when} Higher positions scored higher.").format(when=when),
        )

    try_with({"keywords": [], "vectors": [3, 8, 1]}, [1, 3, 8])
    long = {"keywords": [1, 2, 3, 4, 20, 9], "vectors": [5, 6, 7, 8, 21, 9], "titles": [10]}
    try_with(long, list(range(1, 11)))


@exercise(
    hints=[
        N_("What does try_again count, and which node adds to it?"),
        N_(
            "Leave the question as it is. Add each new query to rewrites, and search for the "
            "latest."
        ),
    ],
    solution="""
    def build_hunter(find: Callable, is_answered: Callable, reword: Callable) -> CompiledStateGraph:
        def retrieve(state: Hunt) -> dict:
            query = [state["question"], *state["rewrites"]][-1]
            passages = find(query)
            return {"passages": passages, "answered": is_answered(state["question"], passages)}

        def rewrite(state: Hunt) -> dict:
            return {"rewrites": [reword(state["question"], state["rewrites"])]}

        def try_again(state: Hunt) -> Literal["rewrite", "__end__"]:
            return END if state["answered"] or len(state["rewrites"]) >= 2 else "rewrite"

        builder = StateGraph(Hunt).add_sequence([rewrite, retrieve]).add_edge(START, "retrieve")
        return builder.add_conditional_edges("retrieve", try_again).compile()
    """,
)
def steady_question(build_hunter: Callable[..., Any]) -> None:
    question = "Do you sell gift cards?"
    queries = [question, "gift vouchers", "meal vouchers"]

    def try_with(answered_by: str, searches: int) -> None:
        searched: list[str] = []

        def find(query: str) -> str:
            searched.append(query)
            require(
                len(searched) <= 3,
                _("Stop after two rewrites. It searched for {searched}.").format(searched=searched),
            )
            return f"About {query}"

        def is_answered(asked: str, passages: str) -> bool:
            expect(asked, question, _("I noted which question the passages were graded against."))
            return passages == f"About {answered_by}"

        def reword(asked: str, earlier: list[str]) -> str:
            expect(asked, question, _("I noted which question was reworded."))
            return "meal vouchers" if "gift vouchers" in earlier else "gift vouchers"

        result = build_hunter(find, is_answered, reword).invoke({"question": question})
        when = _("The query that finds the answer was {answered_by!r}.").format(
            answered_by=answered_by
        )
        expect(searched, queries[:searches], _("{when} I noted the searches.").format(when=when))
        expect(
            result.get("answered"),
            answered_by in queries,
            _("{when} I read answered.").format(when=when),
        )

    for answered_by, searches in ((question, 1), ("gift vouchers", 2), ("none of them", 3)):
        try_with(answered_by, searches)


@exercise(
    hints=[
        N_('runtime.state["messages"] is this conversation, with the earlier results of the tool.'),
        N_(
            "Leave out what has been shown first, and take two of the rest. A set outside the "
            "graph would be shared by every traveller."
        ),
    ],
    solution='''
    def make_search_tool(rank: Callable[[str], list[str]]) -> BaseTool:
        @tool
        def search_handbook(query: str, runtime: ToolRuntime) -> str:
            """Search the handbook for passages that you have not seen yet."""
            shown = "\\n".join(m.text for m in runtime.state["messages"] if m.type == "tool")
            fresh = [passage for passage in rank(query) if passage not in shown][:2]
            return "\\n\\n".join(fresh) or "There are no more passages for this query."

        return search_handbook
    ''',
)
def fresh_passages(make_search_tool: Callable[..., Any]) -> None:
    passages = ["Bicycles cost 300 yuan.", "Skis must be declared.", "Golf clubs need a bag."]
    search = make_search_tool(lambda query: list(passages))

    def reply(messages: list[Any], tools: list[Any]) -> str | AIMessage:
        if messages[-1].type == "tool":
            return "Done."
        return AIMessage(
            "", tool_calls=[{"name": search.name, "args": {"query": "sport"}, "id": None}]
        )

    agent: Any = create_agent(chat_model(stand_in=reply), [search], checkpointer=InMemorySaver())
    for thread, expected, when in (
        ("mei", passages[:2], _("Mei searched for the first time.")),
        ("mei", passages[2:], _("Mei searched again.")),
        ("omar", passages[:2], _("Omar searched, in another conversation.")),
        ("mei", [], _("Mei searched a third time.")),
    ):
        config = {"configurable": {"thread_id": thread}}
        result = agent.invoke({"messages": [HumanMessage("Search.")]}, config)["messages"][-2].text
        expect([passage for passage in passages if passage in result], expected, when)
        require(
            result.strip(), _("{when} Nothing was left, so say that in words.").format(when=when)
        )
