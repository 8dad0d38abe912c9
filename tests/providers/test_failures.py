"""Each failure names its cause, holds no key, and is retried only if it can heal."""

import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.messages import AIMessage

from course_utils import CourseError, chat_model
from course_utils.providers import failures
from tests.mocks import wire
from tests.mocks.minds import saying
from tests.mocks.provider import KEY
from tests.mocks.server import DROP, HANG, Reply, closed_origin


def failure(action=lambda: chat_model().invoke("Hi")):
    with pytest.raises(CourseError) as caught:
        action()
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert len(str(caught.value)) < 700
    return str(caught.value)


@pytest.mark.parametrize(
    ("provider", "status", "code", "words", "cause", "requests"),
    [
        (
            "qwen",
            401,
            "invalid_api_key",
            "Incorrect API key",
            "own region: check COURSE_BASE_URL",
            1,
        ),
        ("tongyi", 401, "InvalidApiKey", "Invalid API-key", "Check DASHSCOPE_API_KEY", 1),
        ("qwen", 400, "Arrearage", "Access denied", "no balance", 1),
        ("tongyi", 403, "AllocationQuota.FreeTierOnly", "Exhausted", "no balance", 1),
        ("deepseek", 402, "invalid_request_error", "Insufficient Balance", "no balance", 1),
        ("openai", 429, "insufficient_quota", "You exceeded your quota", "no balance", 1),
        ("qwen", 429, "insufficient_quota", "You exceeded your quota", "rate limit", 5),
        ("qwen", 400, "data_inspection_failed", "Inappropriate", "content filter", 1),
        ("tongyi", 400, "DataInspectionFailed", "Inappropriate", "content filter", 1),
        ("deepseek", 400, "invalid_request_error", "Content Exists Risk", "content filter", 1),
        ("deepseek", 400, "invalid_request_error", "Model Not Exist", "name in COURSE_MODEL", 1),
        ("tongyi", 403, "AccessDenied", "Access denied", "denied access", 1),
        ("tongyi", 429, "Throttling.RateQuota", "Too many", "rate limit", 5),
        ("deepseek", 429, "", "Too many", "rate limit", 5),
        ("openai", 400, "context_length_exceeded", "Too long", "input too long", 1),
        ("compatible", 400, "", "does not support tools", "refused the request", 1),
        ("compatible", 503, "", "Loading model", "server error", 5),
        ("compatible", 502, "", "The load balancer is down", "server error", 5),
        ("tongyi", 500, "InternalError", "Oops", "server error", 5),
    ],
)
async def test_a_refusal(serve, provider, status, code, words, cause, requests):
    mock = serve(provider)
    mock.answer = lambda request: mock.error(status, code, f"{words} for {KEY}")
    model = chat_model()
    for message in failure(), failure(lambda: list(model.stream("Hi"))):
        assert cause in message
        assert words in message
    with pytest.raises(CourseError, match=cause):
        await model.ainvoke("Hi")
    with pytest.raises(CourseError, match=cause):
        await anext(model.astream("Hi"))
    assert len(mock.requests) == 4 * requests


def test_a_key_of_any_shape_is_hidden_when_the_server_quotes_it(mock, monkeypatch):
    key = "0123456789abcdef"
    monkeypatch.setenv(mock.key_setting, key)
    model = chat_model()
    monkeypatch.delenv(mock.key_setting)
    message = failure(lambda: model.invoke("Hi"))
    assert "rejected the key" in message
    assert key not in message


def test_an_unknown_model(mock, monkeypatch):
    monkeypatch.setenv("COURSE_MODEL", f"{mock.provider}:retired")
    assert "does not know this model" in failure()
    assert len(mock.requests) == 1


@pytest.mark.parametrize("body", [{"detail": "Pinned"}, {"error": "Pinned"}, "Pinned"])
def test_a_local_servers_own_words_are_shown_in_any_shape(serve, body):
    serve("compatible").script.append(Reply(body, 400))
    assert "Pinned" in failure()


def test_an_error_that_the_caller_is_handling_is_not_taken_for_the_cause(mock, monkeypatch):
    monkeypatch.setenv("COURSE_BASE_URL", closed_origin())
    try:
        raise TimeoutError("unrelated")
    except TimeoutError:
        assert "that the server is running" in failure()


def test_a_wrong_path_or_a_web_page(mock, monkeypatch):
    mock.script.append(Reply("<html>Sign in to the hotel's Wi-Fi</html>"))
    assert "COURSE_BASE_URL" in failure()
    monkeypatch.setenv("COURSE_BASE_URL", mock.origin)
    assert "nothing at that address. Check COURSE_BASE_URL" in failure()


def test_a_passing_fault_heals(mock):
    mock.mind = saying("Hello there")
    for ask in lambda m: m.invoke("Hi").text, lambda m: "".join(c.text for c in m.stream("Hi")):
        mock.script += [mock.error(429, "Throttling", "Slow down"), DROP, Reply("Oops", 502)]
        assert ask(chat_model()) == "Hello there"


def test_pauses_grow_and_honour_retry_after(mock, monkeypatch):
    pauses = []
    monkeypatch.setattr(failures, "FIRST_PAUSE", 1)
    monkeypatch.setattr(failures.random, "uniform", lambda low, high: 1)
    monkeypatch.setattr(time, "sleep", pauses.append)
    mock.script += [mock.error(429, "", "Busy", {"Retry-After": wait}) for wait in (0, 0, 60, 3600)]
    assert "rate limit" in failure()
    assert pauses == [1, 2, 64]


def test_a_timeout(mock, monkeypatch):
    monkeypatch.setenv("COURSE_TIMEOUT", "0.1")
    mock.answer = lambda request: HANG
    assert "timed out after 0.1 s" in failure()
    assert len(mock.requests) <= 2


def test_a_refused_connection(mock, monkeypatch, capfd):
    monkeypatch.setenv("COURSE_BASE_URL", closed_origin())
    assert "that the server is running and COURSE_BASE_URL" in failure()
    assert capfd.readouterr().err == ""


async def test_a_stream_that_stops_early_is_not_a_reply(mock):
    mock.mind = saying("A long reply that never gets to its end")
    whole = mock.answer
    mock.answer = lambda request: Reply(whole(request).body[:3])
    assert "broke off its reply" in failure(lambda: list(chat_model().stream("Hi")))
    with pytest.raises(CourseError, match="broke off its reply"):
        [chunk async for chunk in chat_model().astream("Hi")]


def test_an_error_inside_a_stream(mock):
    body = mock.error(400, "DataInspectionFailed", "Output is inappropriate").body
    event = wire.native_event("error", 400, body)
    if not mock.native:
        event = event.splitlines()[-1]
    whole = mock.answer
    mock.answer = lambda request: Reply([*whole(request).body[:3], event])
    assert "content filter" in failure(lambda: list(chat_model().stream("Hi")))


@pytest.mark.parametrize(
    ("finish", "cause"),
    [("content_filter", "content filter"), ("insufficient_system_resource", "server error")],
)
def test_a_failure_given_as_a_finish_reason(serve, finish, cause):
    serve("deepseek").finish = finish
    assert cause in failure()
    assert cause in failure(lambda: list(chat_model().stream("Hi")))


@pytest.mark.parametrize("provider", ["qwen", "tongyi"])
@pytest.mark.parametrize(("throttled", "answered"), [(4, 30), (5, 20)])
def test_thirty_clients_all_finish_or_say_why(serve, provider, throttled, answered):
    """Every client is throttled twice, and every third one `throttled` times."""
    mock = serve(provider, lambda messages, **options: AIMessage(messages[-1].text))
    refusals = {f"Seat {seat}.": throttled if seat % 3 == 0 else 2 for seat in range(30)}
    seats, whole, together = list(refusals), mock.answer, threading.Barrier(30)

    def throttle(request):
        seat = next(seat for seat in seats if seat in str(request.body))
        refusals[seat] -= 1
        return mock.error(429, "Throttling", "Busy") if refusals[seat] >= 0 else whole(request)

    def learner(seat, model):
        together.wait()
        try:
            return model.invoke(seat).text
        except CourseError as error:
            return str(error)

    mock.answer = throttle
    with ThreadPoolExecutor(30) as pool:
        outcomes = list(pool.map(learner, seats, [chat_model() for _ in seats]))
    assert sum(map(str.__eq__, seats, outcomes)) == answered
    assert sum("rate limit" in outcome for outcome in outcomes) == 30 - answered
