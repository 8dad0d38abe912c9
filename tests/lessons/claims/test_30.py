"""The limits of lesson 30 hold, and the guards that it rejects really fail."""

import sqlite3

import pytest
from langchain.messages import HumanMessage
from langgraph.types import Command

from tools.lesson_code import run_lesson


@pytest.fixture(scope="module")
def lesson():
    lesson, _ = run_lesson(30, through="approved")
    yield lesson
    lesson.folder.cleanup()


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("meaning", "[(5110,)]\n[(None,)]\n[(2470,)]"),
        ("filter", "Bookings left: 0"),
        ("read-only", "was written: True"),
        ("view", "('omar',)"),
    ],
)
def test_each_pitfall_happens(cell, shown):
    lesson, printed = run_lesson(30, through=cell)
    lesson.folder.cleanup()
    assert shown in printed


@pytest.mark.parametrize(
    "sql",
    [
        "WITH n AS (SELECT 1) DELETE FROM bookings",
        "REPLACE INTO hotels VALUES ('a', 'b')",
        "CREATE TEMP TABLE notes (text)",
        "PRAGMA writable_schema = ON",
        "ATTACH ':memory:' AS other",
        "VACUUM INTO ':memory:'",
        "SELECT 1; SELECT 2",
        "SELECT hex(zeroblob(1500))",
        "SELECT " + ", ".join(["1"] * 21),
        "SELECT count(*) FROM " + ", ".join(f"hotels h{n}" for n in range(9)),
    ],
)
def test_a_query_that_writes_or_is_too_large_is_refused(lesson, sql):
    with pytest.raises(sqlite3.Error):
        lesson.run_query(sql, "mei")


def test_a_traveller_sees_only_their_own_rows(lesson):
    sql = "SELECT DISTINCT traveller FROM main.bookings"
    assert lesson.run_query(sql, "omar") == "traveller\nomar"
    assert lesson.run_query(sql, "mei' OR 'a' = 'a") == "No rows."


def test_a_result_says_that_it_was_cut_only_if_it_was(lesson):
    assert "Only the first" not in lesson.run_query("SELECT * FROM hotels LIMIT 10", "mei")
    assert "Only the first" in lesson.run_query("SELECT * FROM hotels LIMIT 11", "mei")


def test_a_booking_is_cancelled_only_by_its_owner_and_after_approval(lesson):
    def cancel(user_id, number, answer):
        config = {"configurable": {"thread_id": f"{user_id}-{number}-{answer}"}}
        request = {"messages": [HumanMessage(f"cancel_booking(booking_id={number})")]}
        who = lesson.Traveller(user_id)
        if "__interrupt__" in lesson.concierge.invoke(request, config, context=who):
            lesson.concierge.invoke(Command(resume=answer), config, context=who)
        return lesson.run_query("SELECT status FROM bookings", "ana").split()[-1]

    assert cancel("mei", 5, "approve") == "confirmed"
    assert cancel("ana", 5, "no") == "confirmed"
    assert cancel("ana", 5, "approve") == "cancelled"
