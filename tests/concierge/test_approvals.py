"""Booking, changing and cancelling wait for the traveller, through the whole team."""

import pytest

from concierge.assistant import build_concierge
from concierge.bookings import list_bookings
from course_utils.offline.model import OfflineChatModel
from tests.concierge.test_assistant import BOOK, answer, reply, say

CHANGE = "Change my booking at Wild Goose Inn to 2027-03-02 until 2027-03-04 for 3 guests."
CANCEL = "Cancel my booking at Wild Goose Inn."
BOOKED = ("2027-03-01", "2027-03-04", 2)


@pytest.fixture
def concierge(memory):
    return build_concierge(OfflineChatModel(), [], confirm_bookings=True, **memory)


async def stays(memory, user_id="mei"):
    bookings = await list_bookings(memory["store"], user_id)
    return [(stay["check_in"], stay["check_out"], stay["guests"]) for stay in bookings]


async def settle(concierge, text, word="approve", name="trip"):
    """Send a request, answer its one pause, and return the question that it asked."""
    [pause] = (await say(concierge, text, name)).interrupts
    await answer(concierge, word, name, role="traveller")
    return pause.value["question"]


async def test_nothing_is_booked_until_the_price_is_approved(concierge, memory):
    assert "990 yuan" in await settle(concierge, BOOK, "exit")
    await say(concierge, BOOK)
    assert await stays(memory) == []
    assert "Booked" in await answer(concierge, "approve", "trip", role="traveller")
    assert await stays(memory) == [BOOKED]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (CANCEL, []),
        ("Cancel my booking at Wild Goose Inn from 2027-03-01 to 2027-03-04 for 2 guests.", []),
        ("取消归雁客栈的预订。", []),
        (CHANGE, [("2027-03-02", "2027-03-04", 3)]),
        (BOOK.replace("Book", "Change my booking at"), [BOOKED]),
    ],
)
async def test_a_stay_is_changed_or_cancelled_only_if_approved(concierge, memory, text, left):
    await settle(concierge, BOOK)
    assert "990" in await settle(concierge, text, "exit")
    assert await stays(memory) == [BOOKED]
    await settle(concierge, text)
    assert await stays(memory) == left


async def test_what_is_cancelled_is_what_was_asked_about(concierge, memory):
    await settle(concierge, BOOK)
    await say(concierge, CANCEL, "first tab")
    await settle(concierge, CHANGE, name="second tab")
    await answer(concierge, "approve", "first tab", role="traveller")
    assert await stays(memory) == [("2027-03-02", "2027-03-04", 3)]


async def test_a_date_chooses_between_two_stays_at_one_hotel(concierge, memory):
    await settle(concierge, BOOK)
    await settle(concierge, BOOK.replace("-03-", "-04-"))
    assert "Give the check-in date" in reply(await say(concierge, CANCEL))
    wrong_day = "Cancel my booking at Wild Goose Inn from 2027-05-01."
    assert "omit that date" in reply(await say(concierge, wrong_day))
    await settle(concierge, "Cancel my booking at Wild Goose Inn from 2027-04-01.")
    assert await stays(memory) == [BOOKED]


async def test_a_bad_change_or_a_stranger_leaves_the_stay_alone(concierge, memory):
    await settle(concierge, BOOK)
    assert "1 to 8 guests" in reply(await say(concierge, CHANGE.replace("3 guests", "40 guests")))
    assert "no booking" in reply(await say(concierge, CANCEL, "his own", user_id="omar"))
    assert await stays(memory) == [BOOKED]
