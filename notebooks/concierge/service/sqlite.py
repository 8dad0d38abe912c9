"""The concierge's data in a folder."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from agent_service import sqlite
from agent_service.storage import Storage
from concierge.service import as_course_error


@asynccontextmanager
async def open_sqlite(folder: Path) -> AsyncIterator[Storage]:
    with as_course_error():
        async with sqlite.open_sqlite(folder) as storage:
            yield storage
