"""Storage in the schema `concierge` of a PostgreSQL database, for any number of processes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.store.postgres.aio import AsyncPostgresStore
from psycopg import AsyncConnection, Error, OperationalError
from psycopg.rows import DictRow, dict_row
from psycopg_pool import AsyncConnectionPool

from concierge.service.storage import Saver, Storage, ThreadBusy
from course_utils import CourseError
from course_utils.postgres.address import parse_url

Connection = AsyncConnection[DictRow]

MOST_TURNS_AT_ONCE = 20  # in each process; more wait for a connection


@asynccontextmanager
async def open_postgres(url: str) -> AsyncIterator[Storage]:
    @asynccontextmanager
    async def hold(thread_id: str) -> AsyncIterator[Saver]:
        async with turns.connection() as connection:
            try:
                if not await _try_lock(connection, f"thread {thread_id}"):
                    raise ThreadBusy
                # The lock lasts as long as its connection. Saving through that same connection
                # means that a turn which has lost its lock can no longer write to the thread.
                yield AsyncPostgresSaver(connection)
            finally:
                await _unlock(connection)

    await _set_up(url)
    # Two pools, or turns that held every connection would wait for ever to reach the store.
    async with _pool(url, MOST_TURNS_AT_ONCE) as turns, _pool(url, 4) as shared:
        running = asyncio.all_tasks()
        store, reader = AsyncPostgresStore(shared), AsyncPostgresSaver(shared)
        started = asyncio.all_tasks() - running  # the store batches in a task, and has no close()
        try:
            yield Storage(store, reader, hold, outages=(OperationalError,))
        finally:
            for task in started:
                task.cancel()


async def _set_up(url: str) -> None:
    parse_url(url)
    try:
        async with await Connection.connect(
            url, autocommit=True, row_factory=dict_row, connect_timeout=10
        ) as connection:
            # Workers take turns. They poll, because building an index waits for every running
            # statement, and would deadlock with one that was waiting for this lock.
            while not await _try_lock(connection, "setup"):
                await asyncio.sleep(0.1)
            await _use_own_schema(connection)
            schema = await connection.execute("SELECT current_schema()")
            if await schema.fetchone() != {"current_schema": "concierge"}:
                await connection.execute("CREATE SCHEMA concierge")
            await AsyncPostgresSaver(connection).setup()
            await AsyncPostgresStore(connection).setup()
    except Error as error:
        raise CourseError(
            f"PostgreSQL said: {str(error).splitlines()[0]}\n"
            "Check COURSE_POSTGRES_URL, or pass --sqlite FOLDER to do without it."
        ) from None


def _pool(url: str, size: int) -> AsyncConnectionPool[Connection]:
    async def check(connection: Connection) -> None:
        try:
            await pool.check_connection(connection)
        except OperationalError:
            # After a restart they are all dead, and the pool would pause longer after each one.
            await pool.check()
            raise

    pool = AsyncConnectionPool(
        url,
        connection_class=Connection,
        kwargs={"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row},
        min_size=1,
        max_size=size,
        configure=_use_own_schema,
        check=check,
        reconnect_timeout=5,  # give up soon: the next request tries afresh, with no long back-off
        open=False,
    )
    return pool


async def _use_own_schema(connection: Connection) -> None:
    await connection.execute("SET search_path TO concierge")


async def _try_lock(connection: Connection, name: str) -> bool:
    cursor = await connection.execute(
        "SELECT pg_try_advisory_lock(hashtextextended(%s, 0)) AS locked", [f"concierge {name}"]
    )
    return await cursor.fetchone() == {"locked": True}


async def _unlock(connection: Connection) -> None:
    try:
        await connection.execute("SELECT pg_advisory_unlock_all()")
    except Error:
        await connection.close()  # which unlocks too
