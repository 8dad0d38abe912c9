"""What lesson 15 says runs twice, and what it says stops a bad edit."""

import httpx
import pytest
from langchain_core.messages import AIMessage
from langgraph.types import Command
from pydantic import ValidationError

from course_utils import chat_model
from tools.lesson_code import run_lesson


@pytest.mark.parametrize(("cell", "charges"), [("a666b56a", 1), ("15a0c002", 2), ("15a0c004", 2)])
def test_how_often_the_deposit_is_charged(cell, charges):
    assert run_lesson(15, through=cell)[0].charges == [200] * charges


def test_create_agent_does_not_run_a_finished_sibling_tool_again():
    lesson, _ = run_lesson(15, through="18d6d0b8")
    both = AIMessage("", tool_calls=lesson.calls)
    model = chat_model(stand_in=lambda messages, tools: both if len(messages) == 1 else "Done.")
    tools = [lesson.charge_deposit, lesson.ask_for_room]
    agent = lesson.create_agent(model, tools, checkpointer=lesson.InMemorySaver())
    lesson.charges.clear()
    assert agent.invoke(lesson.request, lesson.thread("ana"), version="v2").interrupts
    agent.invoke(Command(resume="garden"), lesson.thread("ana"))
    assert lesson.charges == [200]


@pytest.mark.parametrize(
    ("cell", "name", "args"),
    [
        ("18d6d0b8", "book_hotel", {"city": "Chengdu", "nights": 0}),
        ("cd045548", "get_weather", {"city": "Chengdu"}),
    ],
)
def test_a_model_that_loops_without_pausing_is_stopped(cell, name, args):
    lesson, _ = run_lesson(15, through=cell)
    lesson.model.stand_in = lambda messages, tools: AIMessage(
        "", tool_calls=[{"name": name, "args": args, "id": None}]
    )
    config = {**lesson.thread("loop"), "recursion_limit": 40}
    messages = lesson.concierge.invoke(lesson.request, config)["messages"]
    assert sum(message.type == "tool" for message in messages) == 5
    assert "limit" in messages[-1].text


def test_a_bad_edit_leaves_the_tools_question_open():
    lesson, _ = run_lesson(15, through="18d6d0b8")
    paused = lesson.thread("first try")
    for nights in ({"nights": -3}, {"nights": 0}, {}):
        with pytest.raises(ValidationError):
            lesson.concierge.invoke(Command(resume={"type": "edit", **nights}), paused)
    lesson.concierge.invoke(Command(resume={"type": "edit", "nights": 1}), paused)
    assert lesson.bookings == [("Chengdu", 1)]


@pytest.mark.parametrize(("kind", "booked"), [("PositiveInt", []), ("int", [("Chengdu", -3)])])
def test_only_the_tools_type_stops_a_bad_edit_in_the_middleware(kind, booked):
    changes = {"nights: PositiveInt)": f"nights: {kind})"}
    assert run_lesson(15, through="15a0c006", changes=changes)[0].bookings == booked


def test_a_failed_httpx_connection_is_not_a_connection_error():
    assert not issubclass(httpx.ConnectError, ConnectionError)
