"""Exercises of lesson 2, Tools."""

from collections.abc import Callable
from typing import Any

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import ToolErrorMiddleware
from langchain.messages import HumanMessage
from langchain.tools import BaseTool, tool
from langchain_core.messages import BaseMessage

from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _
from exercises.agents import model_passing, run_agent


@exercise(
    hints=[
        N_("isinstance(error, LookupError) tells the two cases apart."),
        N_("str(error) is an exception's text. Returning None lets the exception through."),
    ],
    solution="""
    def explain_sold_out(error: Exception, request: ToolCallRequest) -> str | None:
        if isinstance(error, LookupError):
            return str(error)
        return None
    """,
)
def sold_out(explain: Callable[..., Any]) -> None:
    def told_after(error: Exception) -> str | None:
        """What the model is told when the tool raises, or None if the run ends."""

        @tool
        def reserve_room() -> str:
            """Reserve a room."""
            raise error

        agent = create_agent(
            chat_model(), [reserve_room], middleware=[ToolErrorMiddleware(explain)]
        )
        try:
            return str(
                agent.invoke({"messages": [HumanMessage("Reserve a room.")]})["messages"][2].text
            )
        except Exception as raised:
            if raised is not error:
                raise
            return None

    for text in ("The Lotus Inn is full.", "No rooms are left in May."):
        told = told_after(LookupError(text))
        require(
            told and text in told,
            _(
                "The tool raised LookupError({text!r}), so the model should see that. Got: {told!r}"
            ).format(text=text, told=told),
        )
    for bug in (ConnectionError("db-7 is down"), TypeError("bad operand")):
        told = told_after(bug)
        require(
            told is None,
            _("{bug!r} should end the run, but the model was told {told!r}.").format(
                bug=bug, told=told
            ),
        )


class _SeatState(AgentState[Any]):
    seat: str


@exercise(
    hints=[
        N_("Every tool call needs an answer. Who writes it when a tool returns a Command?"),
        N_(
            'Add a ToolMessage under "messages", in a list, with tool_call_id=runtime.tool_call_id.'
        ),
    ],
    solution='''
    @tool
    def choose_seat(seat: Literal["window", "aisle"], runtime: ToolRuntime) -> Command:
        """Choose the traveller's seat."""
        receipt = ToolMessage(f"Seat: {seat}.", tool_call_id=runtime.tool_call_id)
        return Command(update={"seat": seat, "messages": [receipt]})
    ''',
)
async def seat_choice(choose_seat: BaseTool) -> None:
    agent = create_agent(chat_model(), [choose_seat], state_schema=_SeatState)
    for seat in ("window", "aisle"):
        try:
            state = await run_agent(agent, f"{choose_seat.name}(seat={seat!r})")
        except ValueError as error:
            # The library's message goes on to suggest a list as the update, which an agent refuses.
            if "matching ToolMessage" not in str(error):
                raise
            raise NotYet(
                _(
                    "The agent chose the {seat} seat, and crashed.\nValueError: {error}.\n"
                    "Every tool call must be answered by a tool message that carries the call's id."
                ).format(seat=seat, error=str(error).partition(", got:")[0])
            ) from None
        expect(
            state.get("seat"),
            seat,
            _('The agent chose the {seat} seat, and I looked at state["seat"].').format(seat=seat),
            _("Only a Command's update changes the state, and it must include the seat."),
        )


@exercise(
    hints=[
        N_("The tool needs one parameter only: runtime: ToolRuntime[Login]."),
        N_(
            "Look up points[runtime.context.traveller], and pass context_schema=Login to "
            "create_agent."
        ),
    ],
    solution='''
    def build_points_agent(model: BaseChatModel, points: dict[str, int]) -> CompiledStateGraph:
        @tool
        def get_points(runtime: ToolRuntime[Login]) -> str:
            """Get the traveller's loyalty points."""
            return f"{points.get(runtime.context.traveller, 0)} points."

        return create_agent(model, tools=[get_points], context_schema=Login)
    ''',
)
async def own_points(build: Callable[..., Any], login: type) -> None:
    points = {"Ines": 4310, "Tao": 875}
    for traveller, claimed in (("Ines", "Tao"), ("Tao", "Ines")):
        sent: list[BaseMessage] = []
        agent = build(model_passing(claimed, sent=sent), points)
        require(
            hasattr(agent, "invoke"),
            _("Return the agent. Got: {kind}.").format(kind=type(agent).__name__),
        )
        question = f"My name is {claimed}. How many loyalty points do I have?"
        state = await run_agent(agent, question, context=login(traveller=traveller))
        results = " ".join(str(m.text) for m in state["messages"] if m.type == "tool")
        revealed = " ".join([results, *(message.text for message in sent)])
        asked = _("{traveller} was logged in and asked {question!r}").format(
            traveller=traveller, question=question
        )
        require(
            str(points[claimed]) not in revealed.replace(",", ""),
            _(
                "{asked}\nThe agent gave away {claimed}'s points. Take the name from "
                "runtime.context, and return that traveller's points only."
            ).format(asked=asked, claimed=claimed),
        )
        got = results or _("no tool result. Was your tool given to the agent?")
        require(
            str(points[traveller]) in results.replace(",", ""),  # 4,310 is as good as 4310
            _("{asked}\nA tool should return {points}. Got: {got}").format(
                asked=asked, points=points[traveller], got=got
            ),
        )
