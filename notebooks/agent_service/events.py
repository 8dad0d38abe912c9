"""Runs a turn in a task of its own, and sends its progress as server-sent events."""

import asyncio
import json
import logging
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from fastapi import HTTPException
from fastapi.sse import EventSourceResponse, format_sse_event

from .errors import TRY_AGAIN
from .spec import Service
from .storage import ThreadBusy

log = logging.getLogger(__package__)


async def stream_turn(
    turn: Callable[[Callable[[str], None]], Awaitable[Any]], state: Any, user_id: str
) -> EventSourceResponse:
    """Send `token` events, then `done` or `error`. A caller who hangs up does not stop the turn."""
    events: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()

    async def run() -> None:
        try:
            outcome = await turn(lambda text: events.put_nowait(("token", {"text": text})))
            events.put_nowait(("done", outcome))  # only now: saved, and the thread is free again
        except Exception as error:
            events.put_nowait(("error", explain(error, state)))
        finally:
            state.limits.end_turn(user_id)

    state.limits.start_turn(user_id)
    task = asyncio.create_task(run())
    state.running.add(task)
    task.add_done_callback(state.running.discard)

    # Until the first event no status has been sent, so a refusal can still be an HTTP error.
    first = await events.get()
    if first[0] == "error":
        raise first[1]

    async def body() -> AsyncIterator[bytes]:
        name, data = first
        ready = b""  # events that came together go in one write
        while name == "token":
            ready += format_sse_event(event=name, data_str=json.dumps(data))
            if events.empty():
                yield ready
                ready = b""
            name, data = await events.get()
        if name == "error":
            data = {"status": data.status_code, "detail": data.detail}
        yield ready + format_sse_event(event=name, data_str=json.dumps(data))

    unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    # A kept connection stays with one process, however busy. A new one goes to whichever is free.
    return EventSourceResponse(body(), headers=unbuffered | {"Connection": "close"})


def explain(error: Exception, state: Any) -> HTTPException:
    """What a caller may know about a failure. The details go to the log, without any key."""
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, ThreadBusy):
        return HTTPException(409, "This thread is busy with another request.", TRY_AGAIN)
    log_failure(error, state.service)
    if isinstance(error, state.storage.outages):
        return HTTPException(503, "The database is away. Send the same request again.", TRY_AGAIN)
    advice = "Send the same request again, or a new message."
    if isinstance(error, TimeoutError):
        return HTTPException(504, f"The turn took too long. {advice}")
    return HTTPException(500, f"The turn failed; the log says why. {advice}")


def log_failure(error: Exception, service: Service) -> None:
    log.error(service.redact("".join(traceback.format_exception(error))))
