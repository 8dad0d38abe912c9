"""The service on SQLite, over real HTTP on loopback."""

import asyncio
import json
import time
from urllib.parse import urlsplit

import jwt
import pytest
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from agent_service import turns
from benchmarks.service_client import SECRET, client_for, events, outcome
from concierge.context import Context
from concierge.loopback import serve
from concierge.service.app import LONGEST_TEXT, create_app
from concierge.service.identity import issue_token
from concierge.service.sqlite import open_sqlite

BOOK = "Book Wild Goose Inn from 2027-03-01 to 2027-03-04 for 2 guests."
LOOK_UP = "Show my bookings."


def say(client, text, thread="trip", **more):
    return client.post(f"/threads/{thread}/messages", json={"text": text, **more})


def resume(client, answer, thread="trip", **params):
    return client.post(f"/threads/{thread}/resume", json={"answer": answer}, params=params)


async def said(client, thread="trip"):
    messages = (await client.get(f"/threads/{thread}")).json()["messages"]
    return [message["text"] for message in messages if message["role"] == "user"]


async def test_tokens_add_up_to_the_reply_and_the_thread_remembers(mei):
    response = await say(mei, "北京最有名的火锅店是哪家？")
    *tokens, (last, done) = events(response)
    assert response.headers["content-type"].startswith("text/event-stream")
    assert last == "done"
    assert len(tokens) > 5
    assert "".join(data["text"] for _, data in tokens) == done["reply"]
    assert "鼓楼小院酒店" in outcome(await say(mei, "第一家附近有哪些酒店？"))["reply"]


async def test_a_token_arrives_before_the_turn_ends_and_hanging_up_loses_nothing(mei, gate):
    async with mei.stream("POST", "/threads/trip/messages", json={"text": "Hello"}) as response:
        assert (await anext(response.aiter_text())).startswith("event: token")
    gate.opened.set()
    async with asyncio.timeout(30):
        while len((await mei.get("/threads/trip")).json()["messages"]) < 2:
            await asyncio.sleep(0.02)


async def test_a_pause_waits_for_an_administrator(mei, sign_in):
    await say(mei, BOOK)
    pause = outcome(await say(mei, LOOK_UP))["pause"]
    assert pause["user_id"] == "mei"
    assert (await mei.get("/threads/trip")).json()["pause"] == pause
    assert (await say(mei, "Hello")).status_code == 409
    assert (await resume(mei, "yes")).status_code == 422
    assert "refused" in outcome(await resume(mei, "approve"))["reply"]

    await say(mei, LOOK_UP)
    done = outcome(await resume(sign_in("ana", "admin"), "approve", user="mei"))
    assert "Wild Goose Inn" in done["reply"]
    assert done["pause"] is None
    assert (await resume(mei, "exit")).status_code == 409
    assert await said(mei) == [BOOK, LOOK_UP, LOOK_UP]


async def test_one_user_cannot_reach_anothers_thread(mei, sign_in):
    await say(mei, LOOK_UP)
    for name in ("omar", "Mei", "mei/", "mei/trip", "me%69"):
        other = sign_in(name)
        assert (await other.get("/threads/trip")).status_code == 404
        assert (await resume(other, "exit")).status_code == 409
        assert (await other.get("/threads/trip?user=mei")).status_code == 403
        assert (await resume(other, "exit", user="mei")).status_code == 403
    as_mei = await sign_in("ana", "admin").post("/threads/x/messages?user=mei", json={"text": BOOK})
    assert as_mei.status_code == 403
    assert (await mei.get("/threads/trip")).json()["pause"]


async def test_only_our_own_live_tokens_are_believed(mei):
    claims = {"sub": "mei", "role": "admin", "exp": time.time() + 60}
    for token in (
        "nonsense",
        issue_token(Context("mei"), "another secret, just as long as ours is"),
        issue_token(Context("mei"), SECRET, hours=-1),
        jwt.encode(claims, None, algorithm="none"),
        jwt.encode(claims | {"role": "owner"}, SECRET),
        jwt.encode({"sub": "mei", "role": "admin"}, SECRET),
    ):
        mei.headers["Authorization"] = f"Bearer {token}"
        assert (await say(mei, "Hello")).status_code == 401
    del mei.headers["Authorization"]
    for request in (say(mei, "Hello"), resume(mei, "exit"), mei.get("/threads/trip")):
        assert (await request).status_code == 401
    assert (await mei.get("/health")).json() == {"status": "ok"}


async def test_a_second_request_on_a_busy_thread_is_told_to_wait(mei, gate):
    first = asyncio.create_task(say(mei, "Hello"))
    await gate.reached.wait()
    second = await say(mei, "Thanks")
    assert (second.status_code, second.headers["Retry-After"]) == (409, "1")
    assert outcome(await say(mei, "Thanks", thread="other"))
    gate.opened.set()
    assert outcome(await first)
    assert outcome(await say(mei, "Thanks"))
    assert await said(mei) == ["Hello", "Thanks"]


async def test_a_message_sent_again_is_answered_but_not_taken_again(mei):
    first = outcome(await say(mei, BOOK, id="one"))
    paused = outcome(await say(mei, LOOK_UP, id="two"))
    assert outcome(await say(mei, BOOK, id="one")) == first
    assert outcome(await say(mei, LOOK_UP, id="two")) == paused
    assert (await say(mei, "Hello", id="one")).status_code == 409
    assert await said(mei) == [BOOK, LOOK_UP]


async def test_a_turn_that_breaks_at_any_checkpoint_is_finished_once(mei, sign_in, monkeypatch):
    save, saves_left = AsyncSqliteSaver.aput, 0

    async def failing_save(*arguments):
        nonlocal saves_left
        if (saves_left := saves_left - 1) == -1:
            raise OSError("the disk is full")
        return await save(*arguments)

    monkeypatch.setattr(AsyncSqliteSaver, "aput", failing_save)
    for survived in range(100):
        saves_left, thread = survived, f"t{survived}"
        if outcome(await say(mei, BOOK, thread, id="one")):
            break
        assert "Wild Goose Inn" in outcome(await say(mei, BOOK, thread, id="one"))["reply"]
        messages = (await mei.get(f"/threads/{thread}")).json()["messages"]
        assert [message["role"] for message in messages] == ["user", "assistant"]
    assert 0 < survived < 99
    saves_left = -1
    await say(mei, LOOK_UP)
    report = outcome(await resume(sign_in("ana", "admin"), "approve", user="mei"))["reply"]
    assert "Bookings: 1." in report


async def test_a_failure_in_mid_reply_is_an_error_event_and_shows_no_key(mei, model, caplog):
    key = "sk-abcdef123456"

    async def fail(messages, chunk):
        if chunk.text == " How":
            raise RuntimeError(f"the provider refused {key}")

    model.before_chunk = fail
    response = await say(mei, "Hello")
    assert [name for name, _ in events(response)] == ["token", "error"]
    assert "the provider refused" in caplog.text
    assert key not in response.text + caplog.text

    model.before_chunk = None
    assert outcome(await say(mei, "Thanks"))
    assert len((await mei.get("/threads/trip")).json()["messages"]) == 4


async def test_a_model_that_hangs_does_not_keep_its_thread(mei, gate, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(turns, "LONGEST_TURN", 0.3)
        response = await say(mei, "Hello", id="one")
    assert response.status_code == 504 or events(response)[-1][1]["status"] == 504
    gate.opened.set()
    assert outcome(await say(mei, "Hello", id="one"))["reply"].startswith("Hello")


async def test_bad_input_is_refused_by_field_and_saves_nothing(mei):
    for body, field in (
        ({}, "text"),
        ({"text": "  "}, "text"),
        ({"text": 7}, "text"),
        ({"text": "a\0b"}, "text"),
        ({"text": "\ud800"}, "text"),
        ({"text": "a" * (LONGEST_TEXT + 1)}, "text"),
        ({"text": "Hello", "id": ""}, "id"),
        ({"text": "Hello", "role": "admin"}, "role"),
    ):
        response = await mei.post(
            "/threads/trip/messages",
            content=json.dumps(body),
            headers={"Content-Type": "application/json"},
        )
        assert response.status_code == 422
        assert field in response.json()["detail"]
    assert (await say(mei, "Hello", thread="a b")).status_code == 422
    assert (await mei.get("/threads/trip")).status_code == 404
    assert outcome(await say(mei, "谢" * LONGEST_TEXT, thread="行程"))


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 5000000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n21000\r\n" + b" " * 0x21000 + b"\r\n",
    ],
    ids=["declared", "chunked"],
)
async def test_an_oversized_body_is_refused_without_waiting_for_its_end(url, rest):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
    writer.write(b"POST /threads/trip/messages HTTP/1.1\r\nHost: 127.0.0.1\r\n" + rest)
    status = await asyncio.wait_for(reader.readline(), 30)
    writer.close()
    assert b" 413 " in status


async def test_an_answer_settles_only_the_question_that_was_shown(mei):
    await say(mei, BOOK)
    both = "Cancel my booking at Wild Goose Inn. Show my bookings."
    first = outcome(await say(mei, both))["pause"]
    second = outcome(await resume(mei, "approve"))["pause"]
    assert first["question"].startswith("Cancel Wild Goose Inn")
    assert "administrator" in second["question"]
    done = outcome(await resume(mei, "exit"))
    assert done["pause"] is None
    assert "Cancelled: Wild Goose Inn" in done["reply"]
    assert "The look-up was cancelled" in done["reply"]


async def test_a_booking_can_be_made_to_wait_for_the_traveller(model, tmp_path):
    app = create_app(model, open_sqlite(tmp_path), SECRET, confirm_bookings=True)
    async with serve(app) as url, client_for(url, "mei") as mei:
        assert "990 yuan" in outcome(await say(mei, BOOK))["pause"]["question"]
        assert outcome(await resume(mei, "approve"))["reply"].startswith("Booked")
