"""What the service needs from a database, whichever it is."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from course_utils import CourseError

FORMAT = 1

Saver = BaseCheckpointSaver[Any]


class ThreadBusy(Exception):
    """Another request holds this thread."""


@dataclass(frozen=True)
class Storage:
    store: BaseStore
    reader: Saver  # for looking at a thread, which needs no lock
    # Locks a thread, or raises ThreadBusy, and gives the saver to write to it with.
    hold: Callable[[str], AbstractAsyncContextManager[Saver]]
    outages: tuple[type[Exception], ...]  # what is raised while the database is away


async def stamp_format(store: BaseStore) -> None:
    """Record how threads and bookings are laid out, and refuse data laid out by a newer course."""
    stamp = await store.aget(("service",), "format")
    if stamp is None:
        await store.aput(("service",), "format", {"version": FORMAT})
    elif stamp.value["version"] > FORMAT:
        raise CourseError("A newer course wrote this service's data. Update the course to use it.")
