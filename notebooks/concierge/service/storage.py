"""What the service needs from a database, whichever it is."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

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
