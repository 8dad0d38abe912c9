"""Choose the database, and serve an application."""

import asyncio
import gc
import socket
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from copy import deepcopy
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from uvicorn.config import LOGGING_CONFIG

from .errors import SetupError
from .storage import Storage, stamp_format
from .workers import Workers

# Standard output carries only the address, for a program that starts the service to read.
LOG_TO_STDERR = deepcopy(LOGGING_CONFIG)
LOG_TO_STDERR["handlers"]["access"]["stream"] = "ext://sys.stderr"
Database = AbstractAsyncContextManager[Storage]


def open_database(sqlite: Path | None, postgres_url: str, schema: str) -> Database:
    if sqlite:
        from .sqlite import open_sqlite

        return open_sqlite(sqlite)
    from .postgres import open_postgres

    return open_postgres(postgres_url, schema)


def serve(
    make_app: Callable[[], FastAPI], database: Database, host: str, port: int, workers: int
) -> None:
    """`make_app` is called in each worker. `database` is only tried, to meet its faults once."""
    # psycopg cannot work in the event loop that Windows uses by default.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_try(database))
    config = uvicorn.Config(
        partial(_settled, make_app),
        factory=True,
        workers=workers,
        loop="asyncio:SelectorEventLoop",
        lifespan="on",
        ws="none",
        log_config=LOG_TO_STDERR,
        timeout_worker_healthcheck=60,  # a worker cannot answer while it imports LangChain
    )
    with _listen(host, port) as listener:
        shown = f"[{host}]" if ":" in host else host
        print(f"Serving on http://{shown}:{listener.getsockname()[1]}", flush=True)
        if workers > 1:
            Workers(config, [listener]).run()
        else:
            uvicorn.Server(config).run([listener])


def _settled(make_app: Callable[[], FastAPI]) -> FastAPI:
    """Spare the garbage collector the libraries' objects, and call it less often in a turn."""
    app = make_app()
    gc.freeze()
    gc.set_threshold(50_000)
    return app


async def _try(database: Database) -> None:
    async with database as storage:
        await stamp_format(storage.store)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise SetupError(
            f"Cannot listen on {host}, port {port}: {error}. --port 0 picks a free port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # send each token at once
    return listener
