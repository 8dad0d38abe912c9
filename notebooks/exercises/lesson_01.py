"""Exercises of lesson 1, Your first agent."""

import re
from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.tools import tool
from langgraph.graph.state import CompiledStateGraph

from course_utils import chat_model
from course_utils.exercise import NotYet, exercise, expect, require
from course_utils.language import N_, _
from exercises.agents import model_passing, run_agent


@exercise(
    hints=[
        N_('Look at show_messages(result["messages"]). Which message is at position 0?'),
        N_("The transcript's length depends on how many tools ran, but the answer is always last."),
    ],
    solution="""
    def ask(agent: CompiledStateGraph, question: str) -> str:
        result = agent.invoke({"messages": [HumanMessage(question)]})
        return result["messages"][-1].text
    """,
)
def final_answer(ask: Callable[..., Any]) -> None:
    @tool
    def get_weather(city: str) -> str:
        """Get today's weather forecast for a city."""
        return f"Today in {city}: fog."

    agent = create_agent(chat_model(), tools=[get_weather])
    for question in ("What is the weather in Kyoto?", "Hello!"):
        answer = agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1]
        try:
            got = ask(agent, question)
        except IndexError:
            raise NotYet(
                _(
                    "I asked {question!r} and your code raised IndexError. Not every transcript "
                    "has the same length."
                ).format(question=question)
            ) from None
        require(
            isinstance(got, str),
            _("Return the text as a string. Got: {kind}.").format(kind=type(got).__name__),
        )
        expect(
            got,
            str(answer.text),
            _("I asked {question!r}").format(question=question),
            _("That is not the agent's answer."),
        )


@exercise(
    hints=[
        N_("Start with a class like Enquiry, with the fields reference: str and minutes: int."),
        N_("model.with_structured_output(YourClass) is a model too: invoke it with the complaint."),
    ],
    solution='''
    class Complaint(BaseModel):
        """A traveller's complaint about a delay."""

        reference: str = Field(description="The booking reference")
        minutes: int = Field(description="The length of the delay")


    def read(model: BaseChatModel, complaint: str) -> BaseModel:
        return model.with_structured_output(Complaint).invoke(complaint)
    ''',
)
def read_complaint(read: Callable[..., Any]) -> None:
    for complaint, reference, minutes in (
        ("Booking LT-1042: our train was 90 minutes late.", "LT-1042", 90),
        ("We waited 45 minutes for the driver. The booking is LT-3318.", "LT-3318", 45),
    ):
        got = read(chat_model(), complaint)
        require(
            hasattr(got, "reference") and hasattr(got, "minutes"),
            _(
                "Return an object with the fields reference and minutes. Got: {kind}.\nGive "
                "with_structured_output a subclass of BaseModel, and invoke the result."
            ).format(kind=type(got).__name__),
        )
        expect(
            (got.reference, got.minutes),
            (reference, minutes),
            _("I read {complaint!r}").format(complaint=complaint),
            _("The model fills each field according to its name and type."),
        )


@exercise(
    hints=[
        N_("Follow get_weather: @tool, a typed parameter city, and a docstring."),
        N_("Test `city in fares` first. If it is not, return a sentence that says so."),
        N_("Finish with: return create_agent(model, tools=[your_tool])."),
    ],
    solution='''
    def build_fare_agent(model: BaseChatModel, fares: dict[str, int]) -> CompiledStateGraph:
        @tool
        def get_fare(city: str) -> str:
            """Get the train fare to a city."""
            if city not in fares:
                return f"There is no fare for {city}."
            return f"The train to {city} costs {fares[city]} yuan."

        return create_agent(model, tools=[get_fare])
    ''',
)
async def fare_agent(build: Callable[..., Any]) -> None:
    fares = {"Suzhou": 41, "Nanjing": 146}
    agent = build(model_passing(*fares, "Atlantis"), dict(fares))
    require(
        isinstance(agent, CompiledStateGraph),
        _("Return the agent that create_agent builds. Got: {kind}.").format(
            kind=type(agent).__name__
        ),
    )

    async def told_about(city: str) -> str:
        question = f"What is the train fare to {city}?"
        messages = (await run_agent(agent, question))["messages"]
        results = [str(message.text) for message in messages if message.type == "tool"]
        require(
            results,
            _(
                "I asked {question!r} and no tool was called. Was your tool given to the agent?"
            ).format(question=question),
        )
        return " ".join(results)

    known = {city: await told_about(city) for city in fares}
    for city, told in known.items():
        require(
            str(fares[city]) in told,
            _("The fare to {city} is {fares}, but your tool told the model: {told}").format(
                city=city, fares=fares[city], told=told
            ),
        )
    told = await told_about("Atlantis")
    # The sentence for a known city, with any number in the place of its fare.
    priced = re.escape(known["Suzhou"].replace("Suzhou", "Atlantis")).replace("41", r"-?\d+")
    require(
        any(map(str.isalpha, told))
        and not re.search(r"\b(0|null)\b|None(?! of)", told)
        and not re.fullmatch(priced, told),
        _(
            "There is no fare for Atlantis. Your tool should say so in words, and give no price.\n"
            "It told the model: {told}"
        ).format(told=told),
    )
