"""The concierge's data in the schema `concierge` of a PostgreSQL database."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agent_service import postgres
from agent_service.storage import Storage
from concierge.service import as_course_error
from course_utils.postgres.address import parse_url


@asynccontextmanager
async def open_postgres(url: str) -> AsyncIterator[Storage]:
    parse_url(url)
    with as_course_error():
        async with postgres.open_postgres(url, "concierge", "COURSE_POSTGRES_URL") as storage:
            yield storage
