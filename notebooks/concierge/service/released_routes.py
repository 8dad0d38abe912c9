"""What `app` offered in a release, for programs that add routes. New code uses `agent_service`."""

from typing import Annotated

from fastapi import Depends

from agent_service.app import LARGEST_BODY
from agent_service.routes import (
    LONGEST_TEXT,
    NAME,
    Message,
    Named,
    Resume,
    SignedIn,
    health,
    read_thread,
    resume,
    routes,
    send_message,
)
from concierge.context import Context
from concierge.service.turns import Thread

__all__ = [
    "LARGEST_BODY",
    "LONGEST_TEXT",
    "NAME",
    "Message",
    "Resume",
    "caller",
    "health",
    "read_thread",
    "resume",
    "routes",
    "send_message",
    "thread_of",
]


async def caller(who: SignedIn) -> Context:
    return Context(who.user_id, "admin" if who.role == "admin" else "traveller")


async def thread_of(thread: Named, who: Annotated[Context, Depends(caller)]) -> Thread:
    return Thread(thread.graph, thread.storage, Context(thread.owner, who.role), thread.name)
