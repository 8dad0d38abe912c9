import asyncio
from datetime import date, timedelta
from uuid import uuid4

import pytest
from langchain.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from concierge.bookings import book_hotel, list_bookings
from concierge.context import Context
from course_utils import CourseError

STAY = {"hotel": "Wild Goose Inn", "check_in": "2027-03-01", "check_out": "2027-03-04", "guests": 2}


def desk(**memory):
    builder = StateGraph(MessagesState, context_schema=Context)
    builder.add_node("tools", ToolNode([book_hotel])).add_edge(START, "tools")
    return builder.compile(**memory)


async def book(graph, user_id="mei", **changes):
    # One call id throughout: ids can recur, so they must not be what tells bookings apart.
    call = {"name": "book_hotel", "args": STAY | changes, "id": "call_1"}
    result = await graph.ainvoke(
        {"messages": [AIMessage("", tool_calls=[call])]},
        {"configurable": {"thread_id": str(uuid4())}},
        context=Context(user_id) if user_id else None,
    )
    return result["messages"][-1]


def night(number):
    check_in = date(2027, 3, 1) + timedelta(number)
    return {"check_in": str(check_in), "check_out": str(check_in + timedelta(1))}


@pytest.mark.parametrize(("guests", "total"), [(1, 990), (2, 990), (3, 1980), (8, 3960)])
async def test_the_price_is_nights_times_rooms(memory, guests, total):
    assert f"{total} yuan" in (await book(desk(**memory), guests=guests)).text
    (booking,) = await list_bookings(memory["store"], "mei")
    assert (booking["guests"], booking["total"]) == (guests, total)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"check_in": "2027-02-30"}, "check_in"),
        ({"check_out": "next Friday"}, "check_out"),
        ({"check_out": "2027-03-01"}, "after check-in"),
        ({"check_out": "2027-02-01"}, "after check-in"),
        ({"check_out": "2027-04-01"}, "1 to 30 days"),
        ({"check_in": "2020-03-01", "check_out": "2020-03-02"}, "on or after 2027-01-01"),
        ({"guests": 0}, "1 to 8 guests"),
        ({"guests": -2}, "1 to 8 guests"),
        ({"guests": 9}, "1 to 8 guests"),
        ({"guests": 1.5}, "guests"),
        ({"hotel": "Grand Nowhere"}, "one of our hotels"),
        ({"hotel": "Wild Goose Inn or Cedar Rain Hotel"}, "one of our hotels"),
    ],
)
async def test_a_bad_stay_goes_back_to_the_model_and_books_nothing(memory, changes, cause):
    result = await book(desk(**memory), **changes)
    assert result.status == "error"
    assert cause in result.text
    assert await list_bookings(memory["store"], "mei") == []


async def test_thirty_bookings_at_once_lose_none(memory):
    graph = desk(**memory)
    await asyncio.gather(*(book(graph, **night(number)) for number in range(30)))
    bookings = await list_bookings(memory["store"], "mei")
    assert [booking["check_in"] for booking in bookings] == [
        night(number)["check_in"] for number in range(30)
    ]


async def test_a_long_list_is_not_cut_short(memory):
    graph = desk(store=memory["store"])
    await asyncio.gather(*(book(graph, **night(number)) for number in range(101)))
    assert len(await list_bookings(memory["store"], "mei")) == 101


async def test_one_stay_is_one_booking_however_it_is_repeated(memory):
    graph = desk(**memory)
    await asyncio.gather(*(book(graph) for _ in range(5)))
    assert (await book(graph, hotel="wild goose inn")).text.startswith("Already booked")
    assert (await book(graph, hotel="归雁客栈")).text.startswith("此前已预订")
    assert len(await list_bookings(memory["store"], "mei")) == 1


async def test_similar_user_ids_share_nothing(memory):
    users = ["mei", "Mei", "mei2", "mei.x", "mei%2Ex", "m_i", "%", "*", "mei@example.com", "小梅"]
    graph = desk(**memory)
    for number, user_id in enumerate(users):
        await book(graph, user_id, **night(number))
    for number, user_id in enumerate(users):
        (booking,) = await list_bookings(memory["store"], user_id)
        assert booking["check_in"] == night(number)["check_in"]


async def test_the_model_cannot_choose_the_user(memory):
    assert set(book_hotel.tool_call_schema.model_fields) == set(STAY)
    await book(desk(**memory), runtime={"context": {"user_id": "omar"}})
    assert await list_bookings(memory["store"], "omar") == []
    assert len(await list_bookings(memory["store"], "mei")) == 1


async def test_a_missing_context_or_store_names_the_fix(memory):
    with pytest.raises(CourseError, match="context=Context"):
        await book(desk(**memory), user_id=None)
    with pytest.raises(CourseError, match="store="):
        await book(desk())


@pytest.mark.parametrize("arguments", [("",), (" ",), (7,), (None,), ("mei", "root")])
def test_a_bad_context_is_refused(arguments):
    with pytest.raises(CourseError, match="must be"):
        Context(*arguments)
