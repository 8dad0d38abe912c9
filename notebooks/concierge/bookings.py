"""Hotel bookings in long-term memory: one record a stay, in a namespace for each traveller."""

import math
from datetime import date
from typing import TypedDict, cast
from urllib.parse import quote

from langchain.tools import ToolException, ToolRuntime, tool
from langgraph.func import task
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore

from concierge.catalogue import HOTELS, Place, is_chinese, mentioned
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
    """Check a stay and price it. A `ToolException` tells the model what to fix."""
    place = _hotel_named(hotel)
    nights = (check_out - check_in).days
    if check_in < FIRST_NIGHT:
        raise ToolException(f"Check-in must be on or after {FIRST_NIGHT}.")
    if not 1 <= nights <= MOST_NIGHTS:
        raise ToolException(f"Check-out must be 1 to {MOST_NIGHTS} days after check-in.")
    if not 1 <= guests <= MOST_GUESTS:
        raise ToolException(f"A booking is for 1 to {MOST_GUESTS} guests, not {guests}.")
    return Booking(
        hotel=place.name,
        hotel_zh=place.name_zh,
        check_in=check_in.isoformat(),
        check_out=check_out.isoformat(),
        guests=guests,
        total=place.price * nights * math.ceil(guests / GUESTS_PER_ROOM),
    )


def describe(booking: Booking, *, chinese: bool = False) -> str:
    if chinese:
        return "{hotel_zh}，{check_in}至{check_out}，{guests}人，{total}元".format(**booking)
    return "{hotel}, {check_in} to {check_out}, party of {guests}, {total} yuan".format(**booking)


def key_of(booking: Booking) -> str:
    """The stay is its own key: different stays never collide, and a replay rewrites one record."""
    return "{hotel}/{check_in}/{check_out}/{guests}".format(**booking)


@tool
async def book_hotel(
    hotel: str, check_in: date, check_out: date, guests: int, runtime: ToolRuntime[Context]
) -> str:
    """Book a hotel, by its full name, for the traveller. 预订酒店。"""
    booking = price_stay(hotel, check_in, check_out, guests)
    return await save_booking(booking, runtime, chinese=is_chinese(hotel))


book_hotel.handle_tool_error = True


async def save_booking(booking: Booking, runtime: ToolRuntime[Context], *, chinese: bool) -> str:
    """Keep a booking, unless it is there already, and say which it was."""
    namespace = namespace_of(required(runtime.context).user_id)
    store = required_store(runtime.store)
    repeated = await store.aget(namespace, key_of(booking)) is not None
    if not repeated:
        await store.aput(namespace, key_of(booking), dict(booking))
    if chinese:
        return f"{'此前已预订' if repeated else '已预订'}：{describe(booking, chinese=True)}。"
    return f"{'Already booked' if repeated else 'Booked'}: {describe(booking)}."


@task
async def find_booking(hotel: str, check_in: date | None) -> Booking:
    """The traveller's one booking at a hotel. `check_in` chooses between several.

    A task's result is saved, so after a pause this is still the booking that was asked about.
    """
    name, runtime = _hotel_named(hotel).name, get_runtime(Context)
    bookings = await list_bookings(required_store(runtime.store), required(runtime.context).user_id)
    found = [booking for booking in bookings if booking["hotel"] == name]
    if not found:
        raise ToolException(f"There is no booking at {name}.")
    if check_in:
        found = [booking for booking in found if booking["check_in"] == check_in.isoformat()]
    if not found:
        raise ToolException(f"No stay at {name} starts on {check_in}. If unsure, omit that date.")
    if len(found) > 1 and not check_in:
        raise ToolException(f"There are several bookings at {name}. Give the check-in date of one.")
    return found[0]  # of several from one day; the traveller sees which, before anything is done


async def list_bookings(store: BaseStore, user_id: str) -> list[Booking]:
    """Every booking of one traveller, earliest stay first."""
    # Ask again for more instead of paging: a booking made between two pages would shift them.
    limit = 100
    while len(items := await store.asearch(namespace_of(user_id), limit=limit)) == limit:
        limit *= 10
    items.sort(key=lambda item: (item.value["check_in"], item.key))
    return [cast(Booking, dict(item.value)) for item in items]


def required_store(store: BaseStore | None) -> BaseStore:
    if store is None:
        raise CourseError("Bookings are kept in a store: pass store= to build_concierge.")
    return store


def _hotel_named(hotel: str) -> Place:
    matches = mentioned(hotel, HOTELS, "name")
    if len(matches) != 1:
        raise ToolException(f"{hotel!r} is not the full name of one of our hotels.")
    return matches[0]


def namespace_of(user_id: str) -> tuple[str, str]:
    # A label may not hold a full stop, and e-mail addresses do.
    return ("bookings", quote(user_id, safe="").replace(".", "%2E"))
