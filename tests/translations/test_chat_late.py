"""The messages that lessons 17, 20, 25 and 32 suggest in Chinese do what the prose promises."""

import json
import sys

import pytest

from benchmarks.service_client import SECRET, client_for
from concierge.loopback import serve
from concierge.service.app import create_app
from concierge.service.sqlite import open_sqlite
from course_utils.offline.model import OfflineChatModel
from tests.lessons.claims.async_lesson import await_lesson
from tests.translations.test_chat_early import answer, last_reply, open_box, send, suggested
from tools.lesson_code import run_lesson


async def post(client, route, **body):
    """The data of the last event, which holds the reply and the pause."""
    response = await client.post(f"/threads/chinese/{route}", json=body)
    return json.loads(response.text.strip().splitlines()[-1].removeprefix("data: "))


async def test_lesson_17_cites_the_chinese_handbook_and_keeps_the_managers_answer():
    greeting, transfer, gift_cards, gift_cards_again = suggested(17)
    lesson = run_lesson(17, through="ff32397c", changes={"chat(desk)": ""})[0]
    box = open_box(lesson.desk)

    assert "any question" in await send(box, greeting)
    assert box.status["phase"] == "ready"
    reply = await send(box, transfer)
    assert "每辆220元" in reply
    assert "[handbook_zh.pdf, page 5]" in reply

    await send(box, gift_cards)
    form = box.status["form"]
    [field] = form["fields"]
    await box.act({"do": "answer", "form": form["id"], "entries": {field["key"]: "杭州有售。"}})
    assert "杭州有售。" in last_reply(box)

    await box.act({"do": "new"})
    assert await send(box, gift_cards_again) == "杭州有售。"
    assert box.status["phase"] == "ready"
    assert "220 yuan" in await send(box, lesson.TRANSFER)


async def test_lesson_20_books_after_approval_and_refuses_the_look_up():
    hotpot, nearby, backwards, book, look_up = suggested(20)
    lesson = await await_lesson(20, through="d28d96b3")
    box = open_box(lesson.concierge, lesson.MEI)

    assert (await send(box, hotpot)).startswith("1. 铜云火锅")
    assert (await send(box, nearby)).startswith("1. 鼓楼小院酒店")
    assert "Check-out must be" in await send(box, backwards)

    await send(box, book)
    assert "1360" in box.status["form"]["question"]
    assert not lesson.store.search(("bookings", "mei"))
    await answer(box, "approve")
    [stay] = lesson.store.search(("bookings", "mei"))
    assert stay.key == "Drum Tower Courtyard/2027-05-01/2027-05-03/2"

    await send(box, look_up)
    await answer(box, "approve")
    assert "refused" in last_reply(box)


@pytest.mark.parametrize("confirm", [False, True])
async def test_lesson_25s_service_confirms_the_booking_in_chinese(tmp_path, confirm):
    hotpot, nearby, book = suggested(25)
    app = create_app(OfflineChatModel(), open_sqlite(tmp_path), SECRET, confirm_bookings=confirm)
    async with serve(app) as url, client_for(url, "mei") as mei:
        assert (await post(mei, "messages", text=hotpot))["reply"].startswith("1. 铜云火锅")
        assert (await post(mei, "messages", text=nearby))["reply"].startswith("1. 鼓楼小院酒店")
        turn = await post(mei, "messages", text=book)
        assert bool(turn["pause"]) == confirm
        if confirm:
            turn = await post(mei, "resume", answer="approve")
    assert turn["reply"].startswith("已预订")
    assert "1360" in turn["reply"]


@pytest.fixture
async def own_project(monkeypatch):
    """Lesson 32 with its service running. The lesson imports from a temporary folder."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    lesson = await await_lesson(32, through="31d00cb8")
    yield lesson
    await lesson.running.aclose()
    lesson.scratch.cleanup()
    for name in [name for name in sys.modules if name.split(".")[0] == "assistant"]:
        del sys.modules[name]


async def test_lesson_32s_service_finds_the_rule_and_waits_for_a_manager(own_project):
    question, request = suggested(32)
    async with client_for(own_project.url, "mei") as mei:
        mei.headers["Authorization"] = f"Bearer {own_project.tokens['mei']}"
        assert "员工每年有15天年假" in (await post(mei, "messages", text=question))["reply"]
        [action] = (await post(mei, "messages", text=request))["pause"]["action_requests"]
    assert action["name"] == "request_leave"
    assert action["args"] == {"first_day": "2027-06-07", "last_day": "2027-06-11"}
