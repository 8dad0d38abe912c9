"""Storage in one schema of a PostgreSQL database, for any number of processes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.store.postgres.aio import AsyncPostgresStore
from psycopg import AsyncConnection, Error, OperationalError, ProgrammingError
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier
from psycopg_pool import AsyncConnectionPool

from .errors import SetupError
from .storage import Saver, Storage, ThreadBusy, ending_its_tasks

Connection = AsyncConnection[DictRow]

MOST_TURNS_AT_ONCE = 20  # in each process; more wait for a connection


@asynccontextmanager
async def open_postgres(
    url: str, schema: str, setting: str = "POSTGRES_URL"
) -> AsyncIterator[Storage]:
    @asynccontextmanager
    async def hold(thread_id: str) -> AsyncIterator[Saver]:
        async with turns.connection() as connection:
            try:
                if not await _try_lock(connection, f"{schema} thread {thread_id}"):
                    raise ThreadBusy
                # The lock lasts as long as its connection. Saving through that same connection
                # means that a turn which has lost its lock can no longer write to the thread.
                yield AsyncPostgresSaver(connection)
            finally:
                await _unlock(connection)

    async def thread_ids() -> list[str]:
        async with shared.connection() as connection:
            rows = await connection.execute("SELECT DISTINCT thread_id FROM checkpoints")
            return [row["thread_id"] async for row in rows]

    await _set_up(url, schema, setting)
    # Two pools, or turns that held every connection would wait for ever to reach the store.
    async with (
        _pool(url, schema, MOST_TURNS_AT_ONCE) as turns,
        _pool(url, schema, 4) as shared,
        ending_its_tasks(lambda: AsyncPostgresStore(shared)) as store,
    ):
        yield Storage(store, AsyncPostgresSaver(shared), hold, (OperationalError,), thread_ids)


async def _set_up(url: str, schema: str, setting: str) -> None:
    try:
        async with await Connection.connect(
            url, autocommit=True, row_factory=dict_row, connect_timeout=10
        ) as connection:
            # Workers take turns. They poll, because building an index waits for every running
            # statement, and would deadlock with one that was waiting for this lock.
            while not await _try_lock(connection, f"{schema} setup"):
                await asyncio.sleep(0.1)
            await _use_schema(schema, connection)
            current = await connection.execute("SELECT current_schema()")
            if await current.fetchone() != {"current_schema": schema}:
                await connection.execute(SQL("CREATE SCHEMA {}").format(Identifier(schema)))
            await AsyncPostgresSaver(connection).setup()
            await AsyncPostgresStore(connection).setup()
    except Error as error:
        # A fault in the address itself is reported with the address, password and all.
        said = "It cannot read the address." if type(error) is ProgrammingError else str(error)
        raise SetupError(
            f"PostgreSQL said: {said.splitlines()[0]}\n"
            f"Check {setting}, or pass --sqlite FOLDER to do without it."
        ) from None


def _pool(url: str, schema: str, size: int) -> AsyncConnectionPool[Connection]:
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
        configure=partial(_use_schema, schema),
        check=check,
        reconnect_timeout=5,  # give up soon: the next request tries afresh, with no long back-off
        open=False,
    )
    return pool


async def _use_schema(schema: str, connection: Connection) -> None:
    await connection.execute(SQL("SET search_path TO {}").format(Identifier(schema)))


async def _try_lock(connection: Connection, name: str) -> bool:
    cursor = await connection.execute(
        "SELECT pg_try_advisory_lock(hashtextextended(%s, 0)) AS locked", [name]
    )
    return await cursor.fetchone() == {"locked": True}


async def _unlock(connection: Connection) -> None:
    try:
        await connection.execute("SELECT pg_advisory_unlock_all()")
    except Error:
        await connection.close()  # which unlocks too
