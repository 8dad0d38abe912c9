"""Puts the application together from the settings, and serves it."""

import asyncio
import socket
from contextlib import AbstractAsyncContextManager
from copy import deepcopy
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from uvicorn.config import LOGGING_CONFIG
from uvicorn.supervisors import Multiprocess

from concierge.service.app import create_app
from concierge.service.identity import read_secret
from concierge.service.storage import Storage, stamp_format
from course_utils import CourseError, chat_model
from course_utils.settings import setting

# Standard output carries only the address, for a program that starts the service to read.
LOG_TO_STDERR = deepcopy(LOGGING_CONFIG)
LOG_TO_STDERR["handlers"]["access"]["stream"] = "ext://sys.stderr"


def serve(
    host: str, port: int, workers: int, sqlite: Path | None, *, confirm_bookings: bool = False
) -> None:
    if not sqlite and not setting("COURSE_POSTGRES_URL"):
        sqlite = Path("concierge-data")
    if workers > 1 and sqlite:
        raise CourseError("Several workers need PostgreSQL: set COURSE_POSTGRES_URL, no --sqlite.")
    # Meet any fault in the settings here, once, rather than in each worker.
    chat_model()
    # psycopg cannot work in the event loop that Windows uses by default.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_try_database(sqlite))
    config = uvicorn.Config(
        partial(_app, sqlite, confirm_bookings),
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
            Multiprocess(config, [listener]).run()
        else:
            uvicorn.Server(config).run([listener])


def _app(sqlite: Path | None, confirm_bookings: bool) -> FastAPI:
    return create_app(
        chat_model(), _database(sqlite), read_secret(), confirm_bookings=confirm_bookings
    )


def _database(sqlite: Path | None) -> AbstractAsyncContextManager[Storage]:
    if sqlite:
        from concierge.service.sqlite import open_sqlite

        return open_sqlite(sqlite)
    from concierge.service.postgres import open_postgres

    return open_postgres(setting("COURSE_POSTGRES_URL"))


async def _try_database(sqlite: Path | None) -> None:
    async with _database(sqlite) as storage:
        await stamp_format(storage.store)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise CourseError(
            f"Cannot listen on {host}, port {port}: {error}. --port 0 picks a free port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # send each token at once
    return listener
