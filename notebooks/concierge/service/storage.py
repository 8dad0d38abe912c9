"""The format of the concierge's stored data."""

from langgraph.store.base import BaseStore

from agent_service import storage
from agent_service.storage import Saver as Saver
from agent_service.storage import Storage as Storage
from agent_service.storage import ThreadBusy as ThreadBusy
from concierge.service import as_course_error


async def stamp_format(store: BaseStore) -> None:
    with as_course_error():
        await storage.stamp_format(store)
