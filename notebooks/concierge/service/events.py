"""Streaming as a release offered it, for programs written then. New code uses `agent_service`."""

import asyncio
from collections.abc import Awaitable, Callable
from types import SimpleNamespace

from fastapi import HTTPException
from fastapi.sse import EventSourceResponse

from agent_service import events
from agent_service.errors import TRY_AGAIN as TRY_AGAIN
from agent_service.limits import Limits
from agent_service.storage import Storage
from agent_service.turns import OnToken, Outcome
from course_utils.settings import redact

_SERVICE = SimpleNamespace(redact=redact)  # all that reporting a failure asks of a service


async def stream_turn(
    turn: Callable[[OnToken], Awaitable[Outcome]],
    storage: Storage,
    running: set[asyncio.Task[None]],
) -> EventSourceResponse:
    alone = Limits(requests_a_minute=1, turns_at_once=1)  # of its own, so it refuses nobody
    state = SimpleNamespace(service=_SERVICE, storage=storage, running=running, limits=alone)
    return await events.stream_turn(turn, state, user_id="")


def explain(error: Exception, storage: Storage) -> HTTPException:
    return events.explain(error, SimpleNamespace(service=_SERVICE, storage=storage))
