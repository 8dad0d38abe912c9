"""What the service needs from a database, whichever it is."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from .errors import SetupError

FORMAT = 1

Saver = BaseCheckpointSaver[Any]
AnyStore = TypeVar("AnyStore", bound=BaseStore)


class ThreadBusy(Exception):
    """Another request holds this thread."""


@dataclass(frozen=True)
class Storage:
    store: BaseStore
    reader: Saver  # for looking at a thread, which needs no lock
    # Locks a thread, or raises ThreadBusy, and gives the saver to write to it with.
    hold: Callable[[str], AbstractAsyncContextManager[Saver]]
    outages: tuple[type[Exception], ...]  # what is raised while the database is away
    thread_ids: Callable[[], Awaitable[list[str]]]


async def stamp_format(store: BaseStore) -> None:
    """Record how the data is laid out, and refuse data laid out by a newer version."""
    stamp = await store.aget(("service",), "format")
    if stamp is None:
        await store.aput(("service",), "format", {"version": FORMAT})
    elif stamp.value["version"] > FORMAT:
        raise SetupError("A newer version of this service wrote its data. Update it to go on.")


@asynccontextmanager
async def ending_its_tasks(make_store: Callable[[], AnyStore]) -> AsyncIterator[AnyStore]:
    """An async store batches its work in a task of its own, and has no `close()`."""
    others = asyncio.all_tasks()
    store = make_store()
    own = asyncio.all_tasks() - others
    try:
        yield store
    finally:
        for task in own:
            task.cancel()
        await asyncio.gather(*own, return_exceptions=True)
