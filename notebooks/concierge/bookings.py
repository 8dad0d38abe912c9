"""Hotel bookings in long-term memory: one record a stay, in a namespace for each traveller."""

import math
from datetime import date
from typing import TypedDict, cast
from urllib.parse import quote

from langchain.tools import ToolException, ToolRuntime, tool
from langgraph.store.base import BaseStore

from concierge.catalogue import HOTELS, is_chinese, mentioned
from concierge.context import Context, required
from course_utils import CourseError

# A fixed day stands in for today, so that the lessons' trips never slip into the past.
FIRST_NIGHT = date(2027, 1, 1)
MOST_NIGHTS = 30
MOST_GUESTS = 8
GUESTS_PER_ROOM = 2


class Booking(TypedDict):
    hotel: str
    hotel_zh: str
    check_in: str
    check_out: str
    guests: int
    total: int  # yuan


def price_stay(hotel: str, check_in: date, check_out: date, guests: int) -> Booking:
    """Check a stay and price it. A `ToolException` tells the model what to put right."""
    matches = mentioned(hotel, HOTELS, "name")
    nights = (check_out - check_in).days
    if len(matches) != 1:
        raise ToolException(f"{hotel!r} is not the full name of one of our hotels.")
    if check_in < FIRST_NIGHT:
        raise ToolException(f"Check-in must be on or after {FIRST_NIGHT}.")
    if not 1 <= nights <= MOST_NIGHTS:
        raise ToolException(f"Check-out must be 1 to {MOST_NIGHTS} days after check-in.")
    if not 1 <= guests <= MOST_GUESTS:
        raise ToolException(f"A booking is for 1 to {MOST_GUESTS} guests, not {guests}.")
    return Booking(
        hotel=matches[0].name,
        hotel_zh=matches[0].name_zh,
        check_in=check_in.isoformat(),
        check_out=check_out.isoformat(),
        guests=guests,
        total=matches[0].price * nights * math.ceil(guests / GUESTS_PER_ROOM),
    )


def describe(booking: Booking, *, chinese: bool = False) -> str:
    if chinese:
        return "{hotel_zh}，{check_in}至{check_out}，{guests}人，{total}元".format(**booking)
    return "{hotel}, {check_in} to {check_out}, party of {guests}, {total} yuan".format(**booking)


@tool
async def book_hotel(
    hotel: str, check_in: date, check_out: date, guests: int, runtime: ToolRuntime[Context]
) -> str:
    """Book a hotel, by its full name, for the traveller. 预订酒店。"""
    booking = price_stay(hotel, check_in, check_out, guests)
    namespace = _namespace(required(runtime.context).user_id)
    # The stay is its own key: different stays never collide, and a replay rewrites one record.
    key = f"{booking['hotel']}/{check_in}/{check_out}/{guests}"
    store = required_store(runtime.store)
    repeated = await store.aget(namespace, key) is not None
    if not repeated:
        await store.aput(namespace, key, dict(booking))
    if is_chinese(hotel):
        return f"{'此前已预订' if repeated else '已预订'}：{describe(booking, chinese=True)}。"
    return f"{'Already booked' if repeated else 'Booked'}: {describe(booking)}."


book_hotel.handle_tool_error = True


async def list_bookings(store: BaseStore, user_id: str) -> list[Booking]:
    """Every booking of one traveller, earliest stay first."""
    # Ask again for more instead of paging: a booking made between two pages would shift them.
    limit = 100
    while len(items := await store.asearch(_namespace(user_id), limit=limit)) == limit:
        limit *= 10
    items.sort(key=lambda item: (item.value["check_in"], item.key))
    return [cast(Booking, dict(item.value)) for item in items]


def required_store(store: BaseStore | None) -> BaseStore:
    if store is None:
        raise CourseError("Bookings are kept in a store: pass store= to build_concierge.")
    return store


def _namespace(user_id: str) -> tuple[str, str]:
    # A label may not hold a full stop, and e-mail addresses do.
    return ("bookings", quote(user_id, safe="").replace(".", "%2E"))
