"""The real SDKs against the strict mocks, used as the lessons use them."""

from typing import TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.load import dumps
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, trim_messages
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel, Field

from course_utils import CourseError, chat_model
from tests.mocks.minds import PROSE, saying, talkative
from tests.mocks.provider import KEY, MULTIMODAL, PROVIDERS

TWO_CITIES = "What is the weather in Oslo and Lima?"
INTRODUCTION = "My name is Ingrid and I live in Oslo."


@tool
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return f"It is foggy in {city}."


class Guest(BaseModel):
    """A guest."""

    name: str = Field(description="The guest's name")


class GuestDict(TypedDict):
    """A guest."""

    name: str


def call(name, /, **args):
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": "call_1"}])


def joined(chunks):
    return sum(chunks[1:], chunks[0])


def sent(mock):
    body = mock.requests[-1].body
    return body["input"]["messages"] if mock.native else body["messages"]


async def test_every_way_of_calling_gives_the_same_text_and_usage(mock):
    text = "1100 yuan, 1100 元. 好的好的"  # repeats, which subtracting frames would eat
    mock.mind = saying(text)
    model = chat_model()
    streams = [list(model.stream("Hi")), [chunk async for chunk in model.astream("Hi")]]
    assert all(sum(bool(chunk.text) for chunk in stream) > 3 for stream in streams)
    for reply in [model.invoke("Hi"), await model.ainvoke("Hi"), *map(joined, streams)]:
        assert reply.text == text
        assert reply.usage_metadata["total_tokens"] == sum(mock.usage[0])


async def test_parallel_calls_arrive_whole_streamed_or_not(mock):
    model = chat_model().bind_tools([get_weather])
    calls = model.invoke(TWO_CITIES).tool_calls
    assert [each["args"] for each in calls] == [{"city": "Oslo"}, {"city": "Lima"}]
    assert joined(list(model.stream(TWO_CITIES))).tool_calls == calls
    assert joined([chunk async for chunk in model.astream(TWO_CITIES)]).tool_calls == calls


def test_parallel_calls_can_be_turned_off(mock):
    model = chat_model().bind_tools([get_weather], parallel_tool_calls=False)
    assert len(model.invoke(TWO_CITIES).tool_calls) == 1


def test_the_model_counts_tokens_with_no_download(mock):
    chat = [HumanMessage("茶" * 1000), AIMessage("Noted."), HumanMessage("Thanks")]
    kept = trim_messages(chat, max_tokens=500, token_counter=chat_model(), start_on="human")
    assert kept == chat[-1:]


def test_an_empty_list_of_tools_is_left_out(mock):
    assert chat_model().bind_tools([]).invoke(INTRODUCTION).text


def test_a_named_agent_streams_tokens_and_keeps_no_key(mock):
    model, saver = chat_model(), InMemorySaver()
    agent = create_agent(model, [get_weather], name="weather_desk", checkpointer=saver)
    config = {"configurable": {"thread_id": "1"}}
    events = list(agent.stream({"messages": TWO_CITIES}, config, stream_mode="messages"))
    tokens = [chunk.text for chunk, about in events if about["langgraph_node"] == "model"]
    assert "foggy in Lima" in "".join(tokens)
    assert sum(map(bool, tokens)) > 3
    assert KEY not in f"{list(saver.list(None))} {events} {model!r} {dumps(model)}"


async def test_structured_output(mock):
    model = chat_model()
    assert model.with_structured_output(Guest).invoke(INTRODUCTION) == Guest(name="Ingrid")
    assert await model.with_structured_output(GuestDict).ainvoke(INTRODUCTION) == {"name": "Ingrid"}
    assert list(model.with_structured_output(Guest).stream(INTRODUCTION)) == [Guest(name="Ingrid")]
    both = model.with_structured_output(Guest, include_raw=True).invoke(INTRODUCTION)
    assert both["parsed"] == Guest(name="Ingrid")


@pytest.mark.parametrize("tools", [[], [get_weather]], ids=["alone", "with-tools"])
def test_an_agent_with_a_response_format(mock, tools):
    agent = create_agent(chat_model(), tools, response_format=Guest)
    result = agent.invoke({"messages": f"{INTRODUCTION} What is the weather in Lima?"})
    assert result["structured_response"] == Guest(name="Ingrid")
    assert ("foggy" in str(result["messages"])) == bool(tools)


def test_a_model_that_would_rather_talk_is_made_to_answer(mock):
    mock.mind = talkative
    assert chat_model().with_structured_output(Guest).invoke(INTRODUCTION).name == "Ingrid"


async def test_prose_every_time_is_an_error_and_never_none(mock):
    mock.mind = saying(PROSE)
    model = chat_model()
    with pytest.raises(CourseError, match=r"no structured answer in 3 tries.*rather depends"):
        model.with_structured_output(Guest).invoke(INTRODUCTION)
    assert len(mock.requests) == 3
    with pytest.raises(CourseError, match="no structured answer"):
        await model.with_structured_output(GuestDict).ainvoke(INTRODUCTION)
    agent = create_agent(model, [get_weather], response_format=Guest)
    with pytest.raises(CourseError, match="no structured answer"):
        list(agent.stream({"messages": INTRODUCTION}, stream_mode="messages"))


@pytest.mark.parametrize(
    ("schema", "reply", "said"),
    [
        (Guest, call("Guest", name=[1]), "did not fit .name"),
        (GuestDict, call("GuestDict"), "left out name"),
        (Guest, call("Host", name="Ingrid"), "called Host"),
        (
            Guest,
            AIMessage("", invalid_tool_calls=[{"name": "Guest", "args": "{o", "id": "1"}]),
            "not JSON",
        ),
    ],
)
@pytest.mark.parametrize("provider", ["qwen", "tongyi"])
def test_an_answer_that_does_not_fit_is_described(serve, provider, schema, reply, said):
    serve(provider, saying(reply))
    with pytest.raises(CourseError, match=said):
        chat_model().with_structured_output(schema).invoke(INTRODUCTION)


def test_json_written_as_text_is_accepted(mock):
    mock.mind = saying('```json\n{"name": "Ingrid"}\n```')
    assert chat_model().with_structured_output(Guest).invoke(INTRODUCTION).name == "Ingrid"


def test_a_local_server_that_ignores_tool_choice_is_sent_the_schema(serve):
    mock = serve("compatible", saying(PROSE, call("Guest", name="Ingrid")))
    assert chat_model().with_structured_output(Guest).invoke(INTRODUCTION).name == "Ingrid"
    first, second = (request.body for request in mock.requests)
    assert first["tool_choice"] == "required"
    assert second["response_format"]["json_schema"]["schema"]["required"] == ["name"]


def test_an_edited_call_is_sent_as_edited(mock):
    model = chat_model().bind_tools([get_weather])
    question = HumanMessage("What is the weather in Oslo?")
    reply = model.invoke([question])
    reply.tool_calls[0]["args"] = {"city": "Bergen"}
    model.invoke([question, reply, ToolMessage("Rain.", tool_call_id=reply.tool_calls[0]["id"])])
    assert "Bergen" in sent(mock)[1]["tool_calls"][0]["function"]["arguments"]


@pytest.mark.parametrize(
    ("blocks", "text"),
    [
        ([{"type": "text", "text": "雨", "id": "a"}, {"type": "text", "text": "Cold"}], "雨\nCold"),
        ([{"type": "image", "base64": "AAAA", "mime_type": "image/png"}], "[image left out]"),
        ([], "[]"),
    ],
)
def test_a_hand_made_call_and_a_result_in_blocks(mock, blocks, text):
    question = HumanMessage([{"type": "text", "text": "Weather in Oslo?"}], name="ingrid")
    result = ToolMessage(blocks, tool_call_id="call_1")
    chat_model().invoke([question, call("get_weather", city="Oslo"), result])
    assert sent(mock)[-1]["content"] == text


def test_trustcall_creates_and_patches(mock):
    from trustcall import create_extractor

    extractor = create_extractor(chat_model(), tools=[Guest], tool_choice="Guest")
    assert extractor.invoke(INTRODUCTION)["responses"] == [Guest(name="Ingrid")]
    update = {
        "messages": [("user", "My name is Astrid.")],
        "existing": {"Guest": {"name": "Ingrid"}},
    }
    assert extractor.invoke(update, {"recursion_limit": 8})["responses"] == [Guest(name="Astrid")]


def test_langmem_and_middleware_summarize(mock):
    from langmem.short_term import summarize_messages

    texts = [INTRODUCTION, "Hello!", *["Tell me more about the fjords, please.", "Gladly."] * 4]
    chat = [(HumanMessage, AIMessage)[i % 2](text, id=str(i)) for i, text in enumerate(texts)]
    limits = {"max_tokens": 500, "max_tokens_before_summary": 40, "max_summary_tokens": 30}
    result = summarize_messages(chat, running_summary=None, model=chat_model(), **limits)
    assert "Ingrid" in result.running_summary.summary

    summarizer = SummarizationMiddleware(
        chat_model(), trigger=("messages", 4), keep=("messages", 1)
    )
    agent = create_agent(chat_model(), middleware=[summarizer])
    messages = agent.invoke({"messages": [*chat, HumanMessage("What is my name?")]})["messages"]
    assert len(messages) < len(chat)
    assert "Ingrid" in messages[-1].text


def test_a_supervisor_hands_over_and_back(mock):
    from langgraph_supervisor import create_supervisor

    worker = create_agent(chat_model(), [get_weather], name="weather_agent")
    team = create_supervisor([worker], model=chat_model(), output_mode="full_history").compile()
    result = team.invoke(
        {"messages": [("user", "What is the weather in Oslo?")]}, {"recursion_limit": 12}
    )
    assert "It is foggy in Oslo." in [message.text for message in result["messages"]]


def test_a_model_that_tongyi_cannot_reach_is_pointed_to_qwen(serve, monkeypatch):
    serve("tongyi")
    monkeypatch.setenv("COURSE_MODEL", f"tongyi:{MULTIMODAL}")
    with pytest.raises(CourseError, match=f"COURSE_MODEL=qwen:{MULTIMODAL}"):
        chat_model().invoke("Hi")


@pytest.mark.parametrize(
    ("provider", "url", "expected"),
    [
        ("qwen", "", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
        ("tongyi", "", "https://dashscope.aliyuncs.com/api/v1"),
        ("deepseek", "", "https://api.deepseek.com/v1"),
        ("openai", "", "https://api.openai.com/v1"),
        ("tongyi", "https://x.aliyuncs.com/compatible-mode/v1", "https://x.aliyuncs.com/api/v1"),
        ("qwen", "https://x.aliyuncs.com", "https://x.aliyuncs.com/compatible-mode/v1"),
        ("qwen", "https://example.com/api/v1/chat/completions", "https://example.com/api/v1"),
    ],
)
def test_addresses_without_calling_them(env_file, provider, url, expected):
    lines = f"COURSE_MODEL={provider}:m\nCOURSE_BASE_URL={url}\n{PROVIDERS[provider][1]}={KEY}"
    env_file.write_text(lines, encoding="utf-8")
    model = chat_model()
    if provider == "tongyi":
        assert model._invocation_params([], None)["base_address"] == expected
    else:
        assert str(model.root_client.base_url).rstrip("/") == expected


def test_a_local_server_is_never_sent_the_openai_key(serve, monkeypatch):
    mock = serve("compatible")
    monkeypatch.setenv("COURSE_API_KEY", "")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(CourseError, match="Check COURSE_API_KEY"):
        chat_model().invoke("Hi")
    assert KEY not in str(mock.requests)
