"""Exercises of lesson 21, A research assistant."""

from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_("Go through old + update, and remember which URLs you have seen."),
        N_(
            "A dictionary keeps its order, and setdefault(url, page) keeps the first page for a "
            "URL."
        ),
    ],
    solution="""
    def add_new_pages(old: list[dict], update: list[dict]) -> list[dict]:
        by_url = {}
        for page in old + update:
            by_url.setdefault(page["url"], page)
        return list(by_url.values())
    """,
)
def unique_pages(reducer: Callable[..., Any]) -> None:
    trams = {"url": "https://example.org/trams", "content": "Take the 28."}
    trams_again = {**trams, "content": "The 28 is crowded."}
    food = {"url": "https://example.org/food", "content": "Try the tarts."}
    for old, update, merged in (
        ([trams], [food], [trams, food]),
        ([trams, food], [trams_again], [trams, food]),
        ([], [food, trams, food], [food, trams]),
    ):
        given = deepcopy((old, update))
        when = _("I merged {old} with {update}.").format(old=old, update=update)
        expect(reducer(*given), merged, when, _("Keep the first page with each URL, in order."))
        require(given == (old, update), _("The reducer changed its arguments. Build a new list."))


@exercise(
    hints=[
        N_("If no answer ever cites a source, what makes len(cited) grow?"),
        N_('Ask again only if there are too few cited answers and len(state["turns"]) is below 4.'),
    ],
    solution="""
    def keep_digging(state: Interview) -> str:
        cited = [turn for turn in state["turns"] if "[http" in turn["answer"]]
        return "ask" if len(cited) < 2 and len(state["turns"]) < 4 else "write_section"
    """,
)
def endless_interview(router: Callable[..., Any]) -> None:
    answers = {True: "It is. [https://example.org/trams]", False: "The sources do not say."}
    for cites, route in (
        ([True], "ask"),
        ([True, True], "write_section"),
        ([False, True, False], "ask"),
        ([True, False, True], "write_section"),
        ([False, False, False, False], "write_section"),
        ([False, False, False, True], "write_section"),
    ):
        turns = [{"question": "Is it far?", "answer": answers[cited]} for cited in cites]
        expect(
            router({"turns": turns}),
            route,
            _("I gave it {count} turns, {cited} of them with a source.").format(
                count=len(cites), cited=sum(cites)
            ),
            _("Stop at two cited answers or at four turns, whichever comes first."),
        )


@exercise(
    hints=[
        N_("Workers add to a list called doubtful, with a reducer. One node after them decides."),
        N_(
            "Call interrupt in that last node, not in the workers, and only if the list has "
            "anything."
        ),
        N_("With no quotes there is no Send, so route straight to the last node."),
    ],
    solution="""
    class FactCheck(TypedDict):
        quotes: list[dict]
        doubtful: Annotated[list[str], operator.add]
        published: bool


    def send_quotes(state: FactCheck) -> list[Send] | str:
        return [Send("verify", quote) for quote in state["quotes"]] or "decide"


    def decide(state: FactCheck) -> dict:
        return {"published": interrupt(state["doubtful"]) is True if state["doubtful"] else True}


    def build_fact_checker(pages: dict[str, str]) -> CompiledStateGraph:
        def verify(quote: dict) -> dict:
            found = quote["text"] in pages.get(quote["url"], "")
            return {"doubtful": [] if found else [quote["text"]]}

        builder = StateGraph(FactCheck).add_sequence([verify, decide])
        builder.add_conditional_edges(START, send_quotes, ["verify", "decide"])
        return builder.compile(checkpointer=InMemorySaver())
    """,
)
async def fact_checker(build: Callable[..., Any]) -> None:
    trams, food = "https://example.org/trams", "https://example.org/food"
    pages = {trams: "The trams are yellow. They are crowded.", food: "The tarts are warm."}
    sound = {"text": "They are crowded.", "url": trams}
    misplaced = {"text": "The trams are yellow.", "url": food}
    invented = {"text": "The tarts are warm.", "url": "https://example.org/cakes"}
    cases: list[tuple[str, list[dict[str, str]], bool]] = [
        (_("I gave it a quote that is on its page."), [sound], True),
        (_("I gave it a quote whose URL is not in pages."), [invented], True),
        (
            _("I gave it a quote that is not on the page that it names, but on another."),
            [misplaced],
            False,
        ),
        (
            _("I gave it a sound quote between two doubtful ones."),
            [misplaced, sound, invented],
            False,
        ),
        (_("I gave it no quotes."), [], True),
    ]
    thread = {"configurable": {"thread_id": "check"}}
    for when, quotes, published in cases:
        graph = build(pages)
        require(graph.checkpointer, _("A graph that pauses must be compiled with a checkpointer."))
        graph = graph.copy({"checkpointer": InMemorySaver()})  # each case starts empty
        doubtful = [quote["text"] for quote in quotes if quote is not sound]
        await graph.ainvoke({"quotes": quotes}, thread)
        pauses = [pause.value for pause in graph.get_state(thread).interrupts]
        require(
            pauses or not doubtful,
            _("{when} That is doubtful, but the graph did not pause.").format(when=when),
        )
        require(
            doubtful or not pauses,
            _("{when} Nothing is doubtful, but the graph paused.").format(when=when),
        )
        require(
            len(pauses) < 2,
            _("{when} Each worker paused. Pause once, in a node after them.").format(when=when),
        )
        if doubtful:
            advice = _("Pass interrupt a list of the doubtful texts, each once, in order.")
            expect(
                pauses[0],
                doubtful,
                _("{when} I read the value of the pause.").format(when=when),
                advice,
            )
            await graph.ainvoke(Command(resume=published), thread)
            when = _("{when} The editor answered {published}.").format(
                when=when, published=published
            )
        expect(
            graph.get_state(thread).values.get("published"),
            published,
            _("{when} I read published at the end.").format(when=when),
            ""
            if quotes
            else _("An empty list of Send starts no node. Route straight to the last."),
        )
    events = graph.astream({"quotes": [sound] * 3}, thread, stream_mode="debug")
    tasks = [(e["step"], e["payload"]["name"]) async for e in events if e["type"] == "task"]
    require(
        3 in Counter(tasks).values(),
        _("Three quotes should start three workers in one step. Use Send."),
    )
