"""The tools that pause for the traveller's approval: to book, to change and to cancel."""

from datetime import date

from langchain.tools import ToolRuntime, tool
from langgraph.types import interrupt

from concierge.bookings import (
    Booking,
    describe,
    find_booking,
    key_of,
    namespace_of,
    price_stay,
    required_store,
    save_booking,
)
from concierge.catalogue import is_chinese
from concierge.context import Context, required
from concierge.lookup import Answer


@tool("book_hotel")
async def book_if_approved(
    hotel: str, check_in: date, check_out: date, guests: int, runtime: ToolRuntime[Context]
) -> str:
    """Book a hotel, by its full name, for the traveller. 预订酒店。"""
    booking, chinese = price_stay(hotel, check_in, check_out, guests), is_chinese(hotel)
    stay = describe(booking, chinese=chinese)
    if not _approved(f"预订{stay}？" if chinese else f"Book {stay}?", runtime):
        return _declined(chinese)
    return await save_booking(booking, runtime, chinese=chinese)


@tool
async def change_booking(
    hotel: str,
    check_in: date,
    check_out: date,
    guests: int,
    runtime: ToolRuntime[Context],
    old_check_in: date | None = None,
) -> str:
    """Change a booking to these dates and guests. old_check_in picks one of several. 修改预订。"""
    old, chinese = await find_booking(hotel, old_check_in), is_chinese(hotel)
    new = price_stay(hotel, check_in, check_out, guests)
    was, now = describe(old, chinese=chinese), describe(new, chinese=chinese)
    if not _approved(f"把{was}改为{now}？" if chinese else f"Replace {was} with {now}?", runtime):
        return _declined(chinese)
    await save_booking(new, runtime, chinese=chinese)  # first, so that a crash never leaves no room
    if key_of(old) != key_of(new):
        await _delete(old, runtime)
    return f"已改为：{now}。" if chinese else f"Changed to: {now}."


@tool
async def cancel_booking(
    hotel: str, runtime: ToolRuntime[Context], check_in: date | None = None
) -> str:
    """Cancel a booking. check_in picks one of several. 取消预订。"""
    booking, chinese = await find_booking(hotel, check_in), is_chinese(hotel)
    stay = describe(booking, chinese=chinese)
    if not _approved(f"取消{stay}？" if chinese else f"Cancel {stay}?", runtime):
        return _declined(chinese)
    await _delete(booking, runtime)
    return f"已取消：{stay}。" if chinese else f"Cancelled: {stay}."


for _tool in (book_if_approved, change_booking, cancel_booking):
    _tool.handle_tool_error = True


def _approved(question: str, runtime: ToolRuntime[Context]) -> bool:
    user_id = required(runtime.context).user_id
    pause = {"question": question, "user_id": user_id, "answers": ["approve", "exit"]}
    return bool(interrupt(pause, response_schema=Answer) == "approve")  # type: ignore[call-overload]


def _declined(chinese: bool) -> str:
    return "旅客没有同意，未做任何更改。" if chinese else "The traveller said no. Nothing was done."


async def _delete(booking: Booking, runtime: ToolRuntime[Context]) -> None:
    namespace = namespace_of(required(runtime.context).user_id)
    await required_store(runtime.store).adelete(namespace, key_of(booking))
