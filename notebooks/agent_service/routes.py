"""The routes, and who may use each."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated, Any
from uuid import uuid4

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

from .errors import TRY_AGAIN
from .events import explain, stream_turn
from .identity import read_token
from .pauses import describe
from .records import APPROVALS, threads_of
from .spec import Caller
from .turns import Thread

LONGEST_TEXT = 10_000  # characters
NAME = r"^[\w-]{1,64}$"


class Message(BaseModel, extra="forbid", str_strip_whitespace=True):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT, pattern=r"^[^\x00]*$")
    id: str = Field(default_factory=lambda: uuid4().hex, pattern=NAME)


class Resume(BaseModel, extra="forbid"):
    answer: Any
    pause_id: str | None = Field(None, pattern=NAME)


class Page(BaseModel):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)

    def next_after(self, found: list[Any]) -> int | None:
        """The next page's offset, given the result of asking for one more than `limit`."""
        return self.offset + self.limit if len(found) > self.limit else None


async def explained(request: Request) -> AsyncIterator[None]:
    try:
        yield
    except RequestValidationError:
        raise
    except Exception as error:
        raise explain(error, request.state) from None


async def signed_in(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]
) -> Caller:
    caller = read_token(bearer.credentials, request.state.secret, request.state.service.roles)
    if caller is None:
        raise HTTPException(
            401, "The token is wrong or has expired.", {"WWW-Authenticate": "Bearer"}
        )
    request.state.limits.count_request(caller.user_id)
    return caller


SignedIn = Annotated[Caller, Depends(signed_in)]


async def thread_of(
    request: Request,
    caller: SignedIn,
    name: Annotated[str, Path(pattern=NAME)],
    user: Annotated[str | None, Query(pattern=r"\S", max_length=256)] = None,
) -> Thread:
    """The caller's own thread of this name, or that of `user`. The first role has only its own."""
    state = request.state
    if user not in (None, caller.user_id) and caller.role == state.service.roles[0]:
        raise HTTPException(403, "Your role cannot open another user's thread.")
    return Thread(state.service, state.graph, state.storage, caller, user or caller.user_id, name)


Named = Annotated[Thread, Depends(thread_of)]
routes = APIRouter(dependencies=[Depends(explained, scope="function")])


@routes.post("/threads/{name}/messages")
async def send_message(request: Request, message: Message, thread: Named) -> Response:
    if thread.owner != thread.caller.user_id:
        raise HTTPException(403, "Nobody can send a message in another user's name.")
    turn = partial(thread.say, message.text, message.id)
    return await stream_turn(turn, request.state, thread.caller.user_id)


@routes.post("/threads/{name}/resume")
async def resume(request: Request, body: Resume, thread: Named) -> Response:
    turn = partial(thread.resume, body.answer, body.pause_id)
    return await stream_turn(turn, request.state, thread.caller.user_id)


@routes.get("/threads/{name}")
async def read_thread(thread: Named) -> dict[str, Any]:
    service, caller = thread.service, thread.caller
    if thread.owner != caller.user_id and caller.role not in service.readers:
        raise HTTPException(403, "Your role cannot read another user's thread.")
    state = await thread.read()
    if not (state.created_at or await thread.records.exist()):
        raise HTTPException(404, "There is no such thread.")
    roles = {"human": "user", "ai": "assistant"}
    messages = [
        {"role": roles[message.type], "text": message.text}
        for message in state.values.get("messages", [])
        if message.type in roles and message.text
    ]
    found = {"messages": messages, **describe(state)}
    if "pause_id" in found:
        found["may_answer"] = service.may_answer(caller, thread.owner, found["pause"])
        found["approver"] = service.approver(found["pause"])
    return found


@routes.delete("/threads/{name}", status_code=204)
async def delete_thread(thread: Named) -> None:
    if thread.owner != thread.caller.user_id:
        raise HTTPException(403, "Nobody can delete another user's thread.")
    await thread.delete()


@routes.get("/threads")
async def list_threads(
    request: Request, caller: SignedIn, page: Annotated[Page, Query()]
) -> dict[str, Any]:
    store = request.state.storage.store
    found = await store.asearch(
        threads_of(caller.user_id), limit=page.limit + 1, offset=page.offset
    )
    threads = [{"name": item.key} for item in found[: page.limit]]
    return {"threads": threads, "next": page.next_after(found)}


@routes.get("/approvals")
async def list_approvals(
    request: Request, caller: SignedIn, page: Annotated[Page, Query()]
) -> dict[str, Any]:
    store, service = request.state.storage.store, request.state.service
    found = await store.asearch(
        APPROVALS, filter={"role": caller.role}, limit=page.limit + 1, offset=page.offset
    )
    waiting = [item.value for item in found[: page.limit]]
    mine = [each for each in waiting if service.may_answer(caller, each["user"], each["pause"])]
    return {"approvals": mine, "next": page.next_after(found)}


@routes.get("/me")
async def who_am_i(request: Request, caller: SignedIn) -> dict[str, Any]:
    service = request.state.service
    approves = caller.role != service.roles[0]
    return {
        "user": caller.user_id,
        "role": caller.role,
        "approves": approves,
        "title": service.title,
    }


@routes.get("/health")
async def health(request: Request) -> dict[str, str]:
    storage = request.state.storage
    try:
        await asyncio.wait_for(storage.store.aget(("health",), "probe"), timeout=3)
    except (TimeoutError, *storage.outages):
        raise HTTPException(503, "The database is away.", TRY_AGAIN) from None
    return {"status": "ok"}
