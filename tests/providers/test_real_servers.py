"""What real servers and real models do, and what the course makes of it."""

import pytest
from langchain.agents import create_agent
from langchain_core import exceptions
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool
from pydantic import BaseModel

from course_utils import CourseError, chat_model, embeddings, proxies
from course_utils.providers.replies import CUT_OFF
from tests.mocks.minds import PROSE, saying, talkative
from tests.mocks.provider import THINKING_ONLY
from tests.mocks.server import MockServer, closed_origin
from tests.providers.test_chat import INTRODUCTION, Guest, call, get_weather, joined, sent

NOT_JSON = AIMessage(
    "", invalid_tool_calls=[{"name": "get_weather", "args": '{"city": "Oslo" "x"}', "id": "1"}]
)
qwens = pytest.mark.parametrize("provider", ["qwen", "tongyi"])


class Leg(BaseModel):
    stops: list[str] | None


class Tour(BaseModel):
    """A tour."""

    cities: list[str]
    legs: list[Leg]
    note: str


def choices(mock):
    return [each.body.get("parameters", each.body).get("tool_choice") for each in mock.requests]


async def every_way(model, prompt):
    yield model.invoke(prompt)
    yield await model.ainvoke(prompt)
    yield joined(list(model.stream(prompt)))
    yield joined([chunk async for chunk in model.astream(prompt)])


@qwens
def test_any_tool_is_demanded_and_only_asked_for_where_that_is_refused(serve, provider):
    mock = serve(provider, talkative)
    model = chat_model().bind_tools([get_weather, Guest], tool_choice="any")
    assert model.invoke(INTRODUCTION).tool_calls
    mock.takes_required, mock.mind = False, saying(call("Guest", name="Ingrid"))
    assert model.invoke(INTRODUCTION).tool_calls and model.invoke(INTRODUCTION).tool_calls
    assert choices(mock) == ["required", "required", "auto", "auto"]


def test_a_refusal_for_another_reason_does_not_weaken_later_requests(serve):
    mock = serve("qwen", talkative)
    model = chat_model().bind_tools([get_weather, Guest], tool_choice="any")
    mock.script += [mock.error(400, "InvalidParameter", "Bad message")] * 2
    with pytest.raises(CourseError, match="Bad message"):
        model.invoke(INTRODUCTION)
    assert model.invoke(INTRODUCTION).tool_calls


def test_each_retry_says_what_was_wrong(mock):
    mock.mind = saying(PROSE, call("Guest", name=[1]), call("Guest", name="Ingrid"))
    assert chat_model().with_structured_output(Guest).invoke(INTRODUCTION).name == "Ingrid"
    _, prose, misfit = (each["content"] for each in sent(mock) if each["role"] == "user")
    assert "it is prose" in prose
    assert "name: Input should be a valid string" in misfit


def test_prose_every_time_is_a_parser_error_that_is_not_worth_retrying(serve):
    serve("qwen", saying(PROSE))
    with pytest.raises(exceptions.OutputParserException) as caught:
        chat_model().with_structured_output(Guest).invoke(INTRODUCTION)
    assert not caught.value.is_retryable


def test_a_server_that_ignores_any_is_held_to_a_schema_of_calls(serve):
    text = '{"name": "Guest", "arguments": {"name": "Ingrid"}}'
    mock = serve("compatible", saying(PROSE, text))
    reply = chat_model().bind_tools([get_weather, Guest], tool_choice="any").invoke(INTRODUCTION)
    assert [(c["name"], c["args"]) for c in reply.tool_calls] == [("Guest", {"name": "Ingrid"})]
    assert len(mock.requests[1].body["response_format"]["json_schema"]["schema"]["anyOf"]) == 2


@pytest.mark.parametrize(
    "text",
    [
        '<think>\n\n</think>\n\n{"name": "Ingrid"}',
        'Maybe {"name": "Bo"}?</think>```json\n{"name": "Ingrid"}\n```',
        'Here it is:\n```json\n{"name": "Ingrid"}\n```\nAnything else?',
    ],
)
def test_json_is_found_in_its_wrapping(serve, text):
    mock = serve("compatible", saying(text))
    assert chat_model().with_structured_output(Guest).invoke(INTRODUCTION).name == "Ingrid"
    assert len(mock.requests) == 1


async def test_json_sent_as_a_string_is_read_where_no_string_belongs(mock):
    quoted = {"cities": '["Oslo"]', "legs": '[{"stops": "[\\"Ski\\"]"}]', "note": "[1]"}
    tour = Tour(cities=["Oslo"], legs=[Leg(stops=["Ski"])], note="[1]")
    mock.mind = saying(call("Tour", **quoted))
    assert chat_model().with_structured_output(Tour).invoke("Oslo") == tour
    async for reply in every_way(chat_model().bind_tools([Tour]), "Oslo"):
        assert [Tour(**each["args"]) for each in reply.tool_calls] == [tour]


async def test_arguments_that_are_not_json_are_asked_for_again(mock):
    mock.mind = saying(*[NOT_JSON, call("get_weather", city="Oslo")] * 4)
    async for reply in every_way(chat_model().bind_tools([get_weather]), "Oslo?"):
        assert [each["args"] for each in reply.tool_calls] == [{"city": "Oslo"}]
        assert not reply.invalid_tool_calls
        assert "not JSON" in sent(mock)[-1]["content"]
    assert len(mock.requests) == 8


@pytest.mark.parametrize("mode", ["values", "messages"])
def test_an_agent_never_ends_on_such_arguments(mock, mode):
    mock.mind = saying(NOT_JSON)
    agent = create_agent(chat_model(), [get_weather])
    with pytest.raises(CourseError, match="not JSON"):
        list(agent.stream({"messages": "Oslo?"}, stream_mode=mode))
    assert len(mock.requests) == 3


def test_a_stored_thread_that_holds_such_arguments_carries_on(mock):
    thread = [HumanMessage(INTRODUCTION), NOT_JSON, HumanMessage("What is my name?")]
    assert "Ingrid" in chat_model().invoke(thread).text


def test_a_tool_that_takes_no_arguments_streams(mock):
    @tool
    def ring_bell() -> None:
        """Ring the bell."""

    mock.mind = saying(call("ring_bell"))
    assert joined(list(chat_model().bind_tools([ring_bell]).stream("Ring"))).tool_calls


async def test_a_reply_that_ran_out_of_tokens_never_passes_for_a_whole_one(mock):
    mock.mind, mock.finish = saying("It is"), "length"
    async for reply in every_way(chat_model(), "Hi"):
        assert reply.text == "It is" + CUT_OFF
    assert chat_model().invoke("Hi", max_tokens=2).text == "It is"
    mock.mind = saying("")
    for ask in chat_model().invoke, lambda text: list(chat_model().stream(text)):
        with pytest.raises(CourseError, match="length limit before it wrote an answer"):
            ask("Hi")


@qwens
async def test_a_model_that_must_think_is_allowed_to(serve, monkeypatch, provider):
    mock = serve(provider, saying("Hello"))
    monkeypatch.setenv("COURSE_MODEL", f"{provider}:{THINKING_ONLY}")
    assert joined(list(chat_model().stream("Hi"))).text == "Hello"
    mock.mind = saying(call("Guest", name="Ingrid"))
    assert (await chat_model().with_structured_output(Guest).ainvoke("Hi")).name == "Ingrid"


def test_ollama_is_told_not_to_think_and_a_server_that_refuses_that_is_not(serve):
    mock, model = serve("compatible"), chat_model()
    mock.script.append(mock.error(400, "", "reasoning_effort must be low, medium or high"))
    model.invoke("Hi"), model.invoke("Hi")
    assert [each.body.get("reasoning_effort") for each in mock.requests] == ["none", None, None]


@pytest.mark.parametrize(("words", "read"), [(6000, 3000), (3900, 4096)])
def test_a_prompt_that_ollama_cut_short_is_an_error(serve, words, read):
    mock = serve("compatible", saying("Hello"))
    assert chat_model().invoke("tea " * words).text == "Hello"
    mock.tokens_read = read
    with pytest.raises(CourseError, match="OLLAMA_CONTEXT_LENGTH"):
        chat_model().invoke("tea " * words)


def test_the_timeout_reaches_async_streams(serve, monkeypatch):
    serve("compatible")
    monkeypatch.setenv("COURSE_TIMEOUT", "600")
    assert chat_model().stream_chunk_timeout == 600


@pytest.mark.parametrize("scheme", ["http", "socks"])
async def test_loopback_never_goes_through_a_proxy(mock, monkeypatch, scheme):
    with MockServer() as proxy:
        for name in "HTTP_PROXY", "ALL_PROXY":
            monkeypatch.setenv(name, proxy.origin.replace("http", scheme))
        assert [reply async for reply in every_way(chat_model(), "Hi")]
        assert embeddings().embed_query("tea")
    assert not proxy.requests


def test_another_host_goes_through_the_proxy(mock, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", mock.origin)  # the mock answers a proxy's requests too
    monkeypatch.setenv("COURSE_BASE_URL", f"http://models.example{mock.base}")
    assert chat_model().invoke("Hi").text
    assert mock.requests[0].headers["host"] == "models.example"


@pytest.mark.parametrize("scheme", ["http", "socks", "socks5"])
def test_a_broken_proxy(mock, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", closed_origin().replace("http", scheme))
    monkeypatch.setenv("COURSE_BASE_URL", f"http://models.example{mock.base}")
    with pytest.raises(CourseError, match="unset HTTPS_PROXY, HTTP_PROXY and ALL_PROXY"):
        chat_model().invoke("Hi")


def test_exceptions_to_the_proxy_are_kept(env_file, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:7890")
    monkeypatch.setenv("NO_PROXY", ".school.example")
    monkeypatch.setattr(
        "requests.utils.proxy_bypass", lambda host: host == "in-system-list.example"
    )
    assert proxies.proxy_for("https://models.example/v1") == "socks5h://127.0.0.1:7890"
    for host in "gpu.school.example", "in-system-list.example", "localhost", "[::1]", "127.0.0.2":
        assert proxies.proxy_for(f"http://{host}:8000/v1") is None


def test_a_rejected_key_is_traced_to_its_place(mock, env_file, monkeypatch):
    with env_file.open("a", encoding="utf-8") as file:
        file.write(f"{mock.key_setting}=stale-0123456789\n")
    with pytest.raises(exceptions.ModelAuthenticationError, match=r"\.env, line \d\. .*chat_model"):
        chat_model().invoke("Hi")
    monkeypatch.setenv(mock.key_setting, "stale-0123456789")
    with pytest.raises(CourseError, match="your shell's environment"):
        chat_model().invoke("Hi")


@pytest.mark.parametrize(
    ("status", "words", "kind"),
    [
        (429, "Busy", exceptions.ModelRateLimitError),
        (400, "Range of input length", exceptions.ContextOverflowError),
        (500, "Oops", exceptions.ModelAPIError),
    ],
)
def test_a_failure_is_of_langchains_own_kind(mock, status, words, kind):
    mock.answer = lambda request: mock.error(status, "", words)
    with pytest.raises(kind):
        chat_model().invoke("Hi")
