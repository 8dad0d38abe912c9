"""Storage in a folder of SQLite files, for one process."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path

import aiosqlite
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.store.sqlite.aio import AsyncSqliteStore

from .errors import SetupError
from .storage import Saver, Storage, ThreadBusy, ending_its_tasks


@asynccontextmanager
async def open_sqlite(folder: Path) -> AsyncIterator[Storage]:
    held: set[str] = set()

    @asynccontextmanager
    async def hold(thread_id: str) -> AsyncIterator[Saver]:
        if thread_id in held:
            raise ThreadBusy
        held.add(thread_id)
        try:
            yield saver
        finally:
            held.remove(thread_id)

    async def thread_ids() -> list[str]:
        rows = await saver.conn.execute_fetchall("SELECT DISTINCT thread_id FROM checkpoints")
        return [row[0] for row in rows]

    with _sole_use_of(folder):
        # A file each: SQLite has one writer to a file, and these two write at the same time.
        async with (
            AsyncSqliteSaver.from_conn_string(str(folder / "threads.sqlite")) as saver,
            aiosqlite.connect(folder / "store.sqlite", isolation_level=None) as connection,
            ending_its_tasks(lambda: AsyncSqliteStore(connection)) as store,
        ):
            try:
                await saver.setup()
                await store.setup()
            except sqlite3.DatabaseError as error:
                raise _unusable(folder, error) from None
            yield Storage(store, saver, hold, (sqlite3.OperationalError,), thread_ids)


@contextmanager
def _sole_use_of(folder: Path) -> Iterator[None]:
    """Keep out a second process, which could not see `held`. The lock dies with its process."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context(closing(sqlite3.connect(folder / "lock", timeout=1)))
            lock.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.DatabaseError) as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                raise _unusable(folder, error) from None
            raise SetupError(
                f"Another service is using {folder}. Stop it, or use a database: "
                "several processes can share PostgreSQL."
            ) from None
        yield


def _unusable(folder: Path, error: Exception) -> SetupError:
    return SetupError(f"Cannot keep data in {folder}: {error}. Name another folder with --sqlite.")
