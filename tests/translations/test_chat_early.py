"""The messages that lessons 9, 14 and 15 suggest in Chinese do what the prose promises."""

import asyncio
import re

from course_utils.display.chat_box import ChatBox
from course_utils.language import TRANSLATIONS
from tools.lesson_code import run_lesson


def suggested(number):
    """The messages that the edition's own part tells the reader to send, in order."""
    [path] = (TRANSLATIONS / "zh" / "lessons").glob(f"{number:02}_*.md")
    own_parts = re.findall(r"<!-- own -->(.*?)(?=<!--|\Z)", path.read_text(encoding="utf-8"), re.S)
    return re.findall(r"发送“(.+?)”", "".join(own_parts))


def open_box(graph, context=None):
    return ChatBox(graph, context, asyncio.get_running_loop())


def last_reply(box):
    _speaker, lines = box._conversation.rows[-1].cells
    return "\n".join(part.text for line in lines for part in line)


async def send(box, text):
    await box.act({"do": "say", "text": text})
    return last_reply(box)


async def answer(box, choice, **typed):
    """Press one of the form's buttons, and type in the fields with these labels."""
    assert box.status["phase"] == "paused"
    form = box.status["form"]
    entries = {
        field["key"]: choice if field["options"] else typed.get(field["label"], field["value"])
        for field in form["fields"]
    }
    await box.act({"do": "answer", "form": form["id"], "entries": entries})


async def test_lesson_9_remembers_on_one_thread_only():
    tell, ask, ask_again = suggested(9)
    box = open_box(run_lesson(9, through="db57cd95")[0].concierge)

    await send(box, tell)
    assert "南京" in await send(box, ask)
    await box.act({"do": "new"})
    assert "不知道" in await send(box, ask_again)


async def test_lesson_14_remembers_across_threads_and_asks_before_erasing():
    introduce, taxi, visa, ask_home, ask_tasks, *orders, ask_again, forget = suggested(14)
    change_taxi, finish_visa, remove_ticket = orders
    lesson = run_lesson(14, through="46aa7d4a")[0]
    you = lesson.Traveller("you")
    box = open_box(lesson.complete, you)

    for text in (introduce, taxi, visa):
        await send(box, text)
    assert lesson.load_profile(lesson.store, you)["name"] == "李雷"
    assert {item.key for item in lesson.store.search(you.shelf("todos"))} == {taxi, visa}

    await box.act({"do": "new"})
    assert "南京" in await send(box, ask_home)
    assert set((await send(box, ask_tasks)).splitlines()) == {f"- {taxi}", f"- {visa}"}
    await send(box, change_taxi)
    await send(box, finish_visa)
    assert await send(box, ask_tasks) == "- 我需要买火车票。"
    await send(box, remove_ticket)
    assert await send(box, ask_again) == "You have no open tasks."

    await send(box, forget)
    assert lesson.store.search(("travellers", "you"))
    await answer(box, "yes")
    assert not lesson.store.search(("travellers", "you"))


async def test_lesson_15_holds_a_booking_for_an_edit_but_not_the_weather():
    book, ask_weather = suggested(15)
    lesson = run_lesson(15, through="15a0c006")[0]
    box = open_box(lesson.concierge)

    await send(box, book)
    assert lesson.bookings == []
    await answer(box, "edit", nights="2")
    assert lesson.bookings == [("京都", 2)]

    assert await send(box, ask_weather) == "Today in 京都: light rain."
    assert box.status["phase"] == "ready"
