import pytest
from langchain.agents import create_agent
from langchain.messages import AIMessage, HumanMessage, ToolMessage
from pydantic import BaseModel

from course_utils import CourseError, chat_model
from tests.offline.test_calling import get_tide


def calling(name, text="", **args):
    return AIMessage(text, tool_calls=[{"name": name, "args": args, "id": None}])


def answering(answer):
    return chat_model(stand_in=lambda messages, tools: answer)


def test_is_tried_first_and_none_passes_to_the_skills():
    model = chat_model(stand_in=lambda messages, _: "Ahoy" if messages[-1].text == "Hi" else None)
    assert model.invoke("Hi").text == "Ahoy"
    assert model.invoke("I live in Graz. Where do I live?").text == "You live in Graz."


@pytest.mark.parametrize(
    "answer", ["Two  words\n好", calling("get_tide", "One moment.", city="Cork")]
)
async def test_every_way_of_calling_gives_the_same_reply(answer):
    model = answering(answer).bind_tools([get_tide])
    streams = [list(model.stream("Hi")), [chunk async for chunk in model.astream("Hi")]]
    replies = [model.invoke("Hi"), await model.ainvoke("Hi"), *(sum(s[1:], s[0]) for s in streams)]
    facets = [(reply.text, reply.tool_calls, reply.usage_metadata) for reply in replies]
    assert facets == [facets[0]] * 4
    assert replies[0].text == getattr(answer, "text", answer)


def test_sees_the_bound_tools_and_drives_an_agent():
    def first_tool(messages, tools):
        [field] = tools[0]["parameters"]["properties"]
        return calling(tools[0]["name"], **{field: "Cork"}) if len(messages) == 1 else None

    result = create_agent(chat_model(stand_in=first_tool), [get_tide]).invoke({"messages": "Go"})
    assert result["messages"][-1].text == "High tide in Cork is at noon."


def test_gives_structured_output_by_calling_the_schema():
    class Mood(BaseModel):
        stars: int

    assert answering(calling("Mood", stars=4)).with_structured_output(Mood).invoke("Hi").stars == 4
    assert answering("No idea.").with_structured_output(Mood).invoke("Hi") is None


def test_a_reused_answer_gets_fresh_ids_and_is_left_alone():
    answer = calling("get_tide", city="Cork")
    replies = answering(answer).batch(["Hi", "Hello"])
    assert len({reply.tool_calls[0]["id"] for reply in replies}) == 2
    assert answer == calling("get_tide", city="Cork")


def test_cannot_change_the_conversation():
    def meddle(messages, tools):
        messages[0].content = "Thanks."

    question = HumanMessage("Hi")
    assert chat_model(stand_in=meddle).invoke([question]).text.startswith("Hello")
    assert question.text == "Hi"


@pytest.mark.parametrize(
    "answer", [7, False, "", {"stars": 4}, [], HumanMessage("Hi"), calling("f", cities={"Cork"})]
)
def test_a_wrong_return_value_is_named(answer):
    with pytest.raises(CourseError, match=r"The stand-in returned .* or None to pass"):
        answering(answer).invoke("Hi")


def test_its_own_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        chat_model(stand_in=lambda messages, tools: 1 / 0).invoke("Hi")


def test_a_malformed_conversation_is_still_refused():
    with pytest.raises(CourseError, match="no tool call before it"):
        answering("Fine.").invoke([HumanMessage("Hi"), ToolMessage("x", tool_call_id="1")])
