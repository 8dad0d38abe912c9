"""Puts a graph, a database, the routes and the chat page together."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from .limits import Limits
from .routes import routes
from .spec import Caller, Service
from .storage import Storage
from .turns import Thread

LARGEST_BODY = 128 * 1024  # bytes
# The types are stated, because Windows may call a script plain text.
PAGE = {"index.html": "text/html", "page.css": "text/css"}
PAGE |= dict.fromkeys(["page.js", "forms.js", "language.js"], "text/javascript")
ONLY_OUR_OWN = {
    "Content-Security-Policy": "default-src 'self'; form-action 'none'; frame-ancestors 'none'"
}


def create_app(
    service: Service, database: AbstractAsyncContextManager[Storage], secret: str
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        # Plain functions run in this pool. The usual one is so small that one user could fill it.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(64))
        running: set[asyncio.Task[None]] = set()
        limits = Limits(service.requests_a_minute, service.turns_at_once)
        async with database as storage, service.open_graph(storage.reader, storage.store) as graph:
            await list_older_threads(service, graph, storage)
            yield {
                "service": service,
                "graph": graph,
                "storage": storage,
                "secret": secret,
                "limits": limits,
                "running": running,
            }
            await asyncio.gather(*running)

    # FastAPI's documentation pages load their scripts from the internet; /openapi.json stays.
    app = FastAPI(title=service.title, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.include_router(routes)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY)
    for name in PAGE:
        app.get(f"/{name}".removesuffix("index.html"), include_in_schema=False)(_page_file(name))

    @app.get("/languages.json", include_in_schema=False)
    def languages() -> dict[str, Any]:
        known = json.loads((Path(__file__).with_name("page") / "languages.json").read_bytes())
        preferred = service.language or os.environ.get("COURSE_LANG", "")
        return {"preferred": preferred, "languages": known}

    @app.exception_handler(RequestValidationError)
    async def name_the_field(_: Request, error: RequestValidationError) -> Response:
        # The default reply repeats the input, and fails on input that is not valid Unicode.
        faults = (f"{fault['loc'][-1]!r}: {fault['msg']}" for fault in error.errors())
        return JSONResponse({"detail": "; ".join(faults)}, 422)

    return app


def _page_file(name: str) -> Callable[[], Response]:
    path = Path(__file__).with_name("page") / name
    return lambda: FileResponse(path, media_type=PAGE[name], headers=ONLY_OUR_OWN)


async def list_older_threads(service: Service, graph: Any, storage: Storage) -> None:
    """Once for each database: record the threads and pauses that were saved without records."""
    if await storage.store.aget(("service",), "listed"):
        return
    for thread_id in await storage.thread_ids():
        owner, _, name = thread_id.partition("/")
        thread = Thread(service, graph, storage, Caller("", ""), unquote(owner), name)
        await thread.records.add()
        await thread.records.follow(await thread.read())
    await storage.store.aput(("service",), "listed", {}, index=False)
