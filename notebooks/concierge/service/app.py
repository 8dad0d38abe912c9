"""The routes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Annotated, Any
from uuid import uuid4

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from langchain.chat_models import BaseChatModel
from pydantic import BaseModel, Field
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from concierge.assistant import build_concierge
from concierge.context import Context
from concierge.lookup import Answer
from concierge.search_tools import search_tools
from concierge.service.events import TRY_AGAIN, explain, stream_turn
from concierge.service.identity import read_token
from concierge.service.storage import Storage
from concierge.service.turns import Thread, pause_of

LARGEST_BODY = 128 * 1024  # bytes
LONGEST_TEXT = 10_000  # characters
NAME = r"^[\w-]{1,64}$"

routes = APIRouter()


class Message(BaseModel, extra="forbid", str_strip_whitespace=True):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT, pattern=r"^[^\x00]*$")
    id: str = Field(default_factory=lambda: uuid4().hex, pattern=NAME)


class Resume(BaseModel, extra="forbid"):
    answer: Answer


async def caller(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]
) -> Context:
    if context := read_token(bearer.credentials, request.state.secret):
        return context
    raise HTTPException(401, "The token is wrong or has expired.", {"WWW-Authenticate": "Bearer"})


async def thread_of(
    request: Request,
    caller: Annotated[Context, Depends(caller)],
    name: Annotated[str, Path(pattern=NAME)],
    user: Annotated[str | None, Query(pattern=r"\S", max_length=256)] = None,
) -> Thread:
    """The caller's own thread of this name; for an administrator, that of `user`."""
    if user not in (None, caller.user_id) and caller.role != "admin":
        raise HTTPException(403, "Only an administrator can open another user's thread.")
    context = Context(user or caller.user_id, caller.role)
    return Thread(request.state.concierge, request.state.storage, context, name)


@routes.post("/threads/{name}/messages")
async def send_message(
    request: Request,
    message: Message,
    thread: Annotated[Thread, Depends(thread_of)],
    caller: Annotated[Context, Depends(caller)],
) -> Response:
    if thread.context.user_id != caller.user_id:
        raise HTTPException(403, "Nobody can send a message in another user's name.")
    turn = partial(thread.say, message.text, message.id)
    return await stream_turn(turn, thread.storage, request.state.running)


@routes.post("/threads/{name}/resume")
async def resume(
    request: Request, body: Resume, thread: Annotated[Thread, Depends(thread_of)]
) -> Response:
    turn = partial(thread.resume, body.answer)
    return await stream_turn(turn, thread.storage, request.state.running)


@routes.get("/threads/{name}")
async def read_thread(thread: Annotated[Thread, Depends(thread_of)]) -> dict[str, Any]:
    try:
        state = await thread.read()
    except thread.storage.outages as error:
        raise explain(error, thread.storage) from None
    if not state.created_at:
        raise HTTPException(404, "There is no such thread.")
    roles = {"human": "user", "ai": "assistant"}
    messages = [
        {"role": roles[message.type], "text": message.text}
        for message in state.values.get("messages", [])
        if message.type in roles and message.text
    ]
    return {"messages": messages, "pause": pause_of(state)}


@routes.get("/health")
async def health(request: Request) -> dict[str, str]:
    storage: Storage = request.state.storage
    failures: tuple[type[Exception], ...] = (TimeoutError, *storage.outages)
    try:
        await asyncio.wait_for(storage.store.aget(("health",), "probe"), timeout=3)
    except failures:
        raise HTTPException(503, "The database is away.", TRY_AGAIN) from None
    return {"status": "ok"}


def create_app(
    model: BaseChatModel,
    database: AbstractAsyncContextManager[Storage],
    secret: str,
    *,
    confirm_bookings: bool = False,
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        running: set[asyncio.Task[None]] = set()
        async with database as storage, search_tools() as tools:
            graph = build_concierge(
                model,
                tools,
                checkpointer=storage.reader,
                store=storage.store,
                confirm_bookings=confirm_bookings,
            )
            yield {"concierge": graph, "storage": storage, "secret": secret, "running": running}
            await asyncio.gather(*running)

    # FastAPI's documentation pages load their scripts from the internet; /openapi.json stays.
    app = FastAPI(title="Concierge", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.include_router(routes)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_BODY)

    @app.exception_handler(RequestValidationError)
    async def name_the_field(_: Request, error: RequestValidationError) -> Response:
        # The default reply repeats the input, and fails on input that is not valid Unicode.
        faults = (f"{fault['loc'][-1]!r}: {fault['msg']}" for fault in error.errors())
        return JSONResponse({"detail": "; ".join(faults)}, 422)

    return app
