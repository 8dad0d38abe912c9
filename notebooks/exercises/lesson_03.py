"""Exercises of lesson 3, Your first graph."""

from collections.abc import Callable
from typing import Any

from langchain.tools import tool
from langchain_core.callbacks import get_usage_metadata_callback
from langgraph.errors import InvalidUpdateError

from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[
        N_('There are three cases. The plan has the keys "nights", "total" and "budget".'),
        N_("Test whether it fits first: a one-night trip that fits is no reason to give up."),
    ],
    solution="""
    def affordability_or_give_up(plan: Plan) -> str:
        if plan["total"] <= plan["budget"]:
            return "fits"
        return "give up" if plan["nights"] == 1 else "over budget"
    """,
)
def give_up(router: Callable[..., Any]) -> None:
    for nights, budget, answer in (
        (3, 2000, "fits"),
        (5, 2000, "over budget"),
        (1, 500, "give up"),
        (2, 700, "over budget"),
        (1, 700, "fits"),
        (2, 1200, "fits"),
    ):
        plan = {"nights": nights, "total": nights * 600, "budget": budget}
        expect(router(dict(plan)), answer, _("The plan was {plan}.").format(plan=plan))


@exercise(
    hints=[
        N_("With no room left, which nodes run in step 2?"),
        N_("hold_room already routes with Command(goto=...). A plain edge is followed as well."),
    ],
    solution="""
    def build_reservations() -> CompiledStateGraph:
        builder = StateGraph(Stay).add_node(hold_room).add_node(confirm).add_node(waitlist)
        builder.add_edge(START, "hold_room")
        return builder.compile()
    """,
)
def overbooking(build: Callable[..., Any]) -> None:
    graph = build()
    require(hasattr(graph, "invoke"), _("Return a compiled graph: finish with .compile()."))
    for rooms, left, status in (
        (3, 2, "confirmed"),
        (0, 0, "on the waiting list"),
        (1, 0, "confirmed"),
    ):
        try:
            stay = graph.invoke({"rooms_left": rooms})
        except InvalidUpdateError:
            raise NotYet(
                _(
                    "With rooms_left={rooms}, two nodes ran in one step and both wrote the status."
                ).format(rooms=rooms)
            ) from None
        expect(
            stay,
            {"rooms_left": left, "status": status},
            _("I started with rooms_left={rooms}.").format(rooms=rooms),
        )


@exercise(
    hints=[
        N_("Start from the lesson's agent. Define call_model inside, to bind the given tools."),
        N_("Put a router on START that reads state['messages'][-1].text."),
        N_('Your new node returns {"messages": [AIMessage("We are calling you now.")]}.'),
    ],
    solution="""
    def build_concierge(model: BaseChatModel, tools: list) -> CompiledStateGraph:
        def call_model(state: MessagesState) -> dict:
            return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}

        def emergency(state: MessagesState) -> dict:
            return {"messages": [AIMessage("We are calling you now.")]}

        def triage(state: MessagesState) -> Literal["emergency", "model"]:
            return "emergency" if "stranded" in state["messages"][-1].text else "model"

        builder = StateGraph(MessagesState).add_node(emergency)
        builder.add_node("model", call_model)
        builder.add_node("tools", ToolNode(tools))
        builder.add_conditional_edges(START, triage)
        builder.add_conditional_edges("model", tools_condition)
        builder.add_edge("tools", "model")
        return builder.compile()
    """,
)
def guarded_agent(build: Callable[..., Any]) -> None:
    @tool
    def get_fare(city: str) -> str:
        """Get the train fare to a city."""
        return f"The train to {city} costs 88 yuan."

    graph = build(chat_model(), [get_fare])
    require(hasattr(graph, "invoke"), _("Return a compiled graph: finish with .compile()."))
    question = "What is the train fare to Suzhou?"
    messages = graph.invoke({"messages": [("user", question)]})["messages"]
    expect(
        [message.type for message in messages],
        ["human", "ai", "tool", "ai"],
        _(
            "I gave your graph a fare tool, asked {question!r}, and listed the kinds of message."
        ).format(question=question),
        _("Bind the tools that you are given, run them, and go back to the model."),
    )
    require(
        "88" in messages[-1].text,
        _("The fare tool did not run. Got: {text}").format(text=messages[-1].text),
    )
    earlier = [("user", "We are stranded in Oslo."), ("ai", "We are calling you now.")]
    messages = graph.invoke({"messages": [*earlier, ("user", question)]})["messages"]
    require(
        "88" in messages[-1].text,
        _(
            "After an emergency earlier in the conversation, I asked {question!r}\nThe reply: "
            "{text}\nRoute on the latest message only."
        ).format(question=question, text=messages[-1].text),
    )
    for plea in ("We are stranded in Kyoto.", "I am stranded! What is the fare to Suzhou?"):
        with get_usage_metadata_callback() as usage:
            messages = graph.invoke({"messages": [("user", plea)]})["messages"]
        require(
            not usage.usage_metadata,
            _(
                "I wrote {plea!r} and the model was called. Only a router should leave START, and "
                "it should look in the message's .text."
            ).format(plea=plea),
        )
        expect(
            [(message.type, str(message.text)) for message in messages[1:]],
            [("ai", "We are calling you now.")],
            _("I wrote {plea!r} and looked at the replies.").format(plea=plea),
        )
