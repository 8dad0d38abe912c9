"""Exercises of lesson 26, Workflow patterns."""

from collections.abc import Callable
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


class _Enquiry(TypedDict, total=False):
    question: str
    reply: str


@exercise(
    hints=[
        N_('A compiled graph can be a node, if you name it: add_node("cheap", cheap).'),
        N_('After "cheap", a conditional edge reads state["reply"] and returns "costly" or END.'),
    ],
    solution="""
    def build_cascade(cheap: CompiledStateGraph, costly: CompiledStateGraph) -> CompiledStateGraph:
        def after_cheap(state: Enquiry) -> str:
            return "costly" if state["reply"] == HAND_OVER else END

        builder = StateGraph(Enquiry).add_node("cheap", cheap).add_node("costly", costly)
        builder.add_edge(START, "cheap").add_conditional_edges("cheap", after_cheap)
        return builder.compile()
    """,
)
async def cheap_first(build: Callable[..., Any], hand_over: str) -> None:
    ran: list[str] = []

    def design(name: str, replies: dict[str, str]) -> Any:
        def answer(state: _Enquiry) -> _Enquiry:
            ran.append(name)
            return {"reply": replies.get(state["question"], hand_over)}

        return StateGraph(_Enquiry).add_node(answer).add_edge(START, "answer").compile()

    graph = build(
        design("cheap", {"A price?": "400 yuan."}),
        design("costly", {"A price?": "About 400 yuan.", "A tour?": "Try Kyoto."}),
    )
    for question, designs, reply in (
        ("A price?", ["cheap"], "400 yuan."),
        ("A tour?", ["cheap", "costly"], "Try Kyoto."),
        ("A lost passport?", ["cheap", "costly"], hand_over),
    ):
        ran.clear()
        state = await graph.ainvoke({"question": question})
        expect(ran, designs, _("These designs ran for {question!r}.").format(question=question))
        expect(
            state.get("reply"),
            reply,
            _("This is the reply to {question!r}.").format(question=question),
        )


@exercise(
    hints=[
        N_("review is the function of an edge. Only what a node returns is saved in the state."),
        N_('Find the fault in a node that returns {"fault": ...}, and let the edge only read it.'),
        N_("Passing and giving up need different exits. The lesson's hand_over node can be one."),
    ],
    solution="""
    def build_editor(
        compose: Callable[[str], str], find_fault: Callable[[str], str]
    ) -> CompiledStateGraph:
        def write_draft(state: Draft) -> Draft:
            return {"reply": compose(state.get("fault", "")), "drafts": state.get("drafts", 0) + 1}

        def review(state: Draft) -> Draft:
            return {"fault": find_fault(state["reply"])}

        def after_review(state: Draft) -> str:
            if state["fault"]:
                return "write_draft" if state["drafts"] < 3 else "hand_over"
            return END

        builder = StateGraph(Draft).add_sequence([write_draft, review]).add_node(hand_over)
        builder.add_edge(START, "write_draft").add_conditional_edges("review", after_review)
        return builder.compile()
    """,
)
async def honest_editor(build: Callable[..., Any], hand_over: str) -> None:
    async def trial(good: int) -> tuple[list[str], str | None]:
        given: list[str] = []

        def compose(fault: str) -> str:
            given.append(fault)
            return f"draft {len(given)}"

        def find_fault(reply: str) -> str:
            return "" if reply == f"draft {good}" else f"{reply} is too long"

        state = await build(compose, find_fault).ainvoke({"question": "A price?"})
        return given, state.get("reply")

    faults = ["", "draft 1 is too long", "draft 2 is too long"]
    for good in (1, 2, 3, 4):
        given, reply = await trial(good)
        when = _("The first good draft would be number {good}.").format(good=good)
        expect(
            len(given), min(good, 3), _("{when} This is how many were written.").format(when=when)
        )
        expect(
            given,
            faults[:good],
            _("{when} These are the faults that compose was given.").format(when=when),
            _("Does the fault reach the state?"),
        )
        expect(
            reply,
            f"draft {good}" if good <= 3 else hand_over,
            _("{when} This is the reply.").format(when=when),
        )


@exercise(
    hints=[
        N_("Use three nodes: one plans, one pauses, and one does the steps."),
        N_("A node that pauses runs again from its first line, so make_plan must be in another."),
        N_('interrupt returns the resume value. Put its "steps" in the state.'),
    ],
    solution="""
    def build_approval(
        make_plan: Callable[[str], list[dict]],
        do: Callable[[dict], str],
        saver: BaseCheckpointSaver,
    ) -> CompiledStateGraph:
        def propose(state: Planned) -> Planned:
            return {"steps": make_plan(state["question"])}

        def approve(state: Planned) -> Planned:
            answer = interrupt({"steps": state["steps"]})
            return {"steps": answer["steps"]}

        def carry_out(state: Planned) -> Planned:
            return {"facts": [do(step) for step in state["steps"]]}

        builder = StateGraph(Planned).add_sequence([propose, approve, carry_out])
        return builder.add_edge(START, "propose").compile(checkpointer=saver)
    """,
)
async def approved_plan(build: Callable[..., Any]) -> None:
    def steps(*cities: str) -> list[dict[str, str]]:
        return [{"action": "list_hotels", "place": city} for city in cities]

    planned: list[str] = []
    done: list[str] = []

    def make_plan(question: str) -> list[dict[str, str]]:
        planned.append(question)
        return steps("Kyoto", "Lisbon")

    def do(step: dict[str, str]) -> str:
        done.append(step["place"])
        return f"{step['place']} has rooms."

    graph = build(make_plan, do, InMemorySaver())
    for thread, cities in enumerate((["Kyoto", "Lisbon"], ["Lisbon", "Chengdu", "Beijing"], [])):
        planned.clear()
        done.clear()
        config = {"configurable": {"thread_id": str(thread)}}
        paused = await graph.ainvoke({"question": "Where can I stay?"}, config, version="v2")
        require(not done, _("A step was done before the person had approved the plan."))
        shown = [pause.value for pause in paused.interrupts]
        expect(shown, [{"steps": steps("Kyoto", "Lisbon")}], _("This is what the pause showed."))

        state = await graph.ainvoke(Command(resume={"steps": steps(*cities)}), config)
        when = _("The person approved steps for {cities}.").format(cities=cities)
        expect(done, cities, _("{when} These were done.").format(when=when))
        expect(
            state.get("facts", []),
            [f"{c} has rooms." for c in cities],
            _("{when} The facts:").format(when=when),
        )
        expect(
            len(planned),
            1,
            _("This is how often make_plan was called."),
            _("A node that pauses runs again when it is resumed."),
        )
