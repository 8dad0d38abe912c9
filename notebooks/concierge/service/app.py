"""What the general service needs to know about the concierge."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from fastapi import FastAPI
from langchain.chat_models import BaseChatModel
from langgraph.store.base import BaseStore

from agent_service import app
from agent_service.spec import OWNER, Caller, Service
from agent_service.storage import Saver, Storage
from concierge.assistant import Agent, build_concierge
from concierge.context import Context
from concierge.lookup import MAY_BE_SHOWN
from concierge.search_tools import search_tools
from concierge.service import ROLES
from course_utils.language import ENGLISH, language
from course_utils.settings import redact


class Concierge(Service):
    def may_answer(self, caller: Caller, owner: str, question: Any) -> bool:
        """Looser than the default: a traveller may call off a look-up, but never approve one.

        That is safe only because the look-up checks the role of whoever approves it.
        """
        return caller.user_id == owner or caller.role == "admin"


def service_for(
    open_graph: Callable[[Saver, BaseStore], AbstractAsyncContextManager[Agent]],
) -> Service:
    return Concierge(
        "Concierge",
        open_graph,
        context_for=lambda owner, caller: Context(
            owner, "admin" if caller.role == "admin" else "traveller"
        ),
        roles=ROLES,
        readers=("admin",),
        approver_of=lambda pause: "admin" if pause["question"] == MAY_BE_SHOWN else OWNER,
        durability="exit",  # safe here, because a booking's key is the stay itself
        redact=redact,
        language="" if language() == ENGLISH else language(),  # a working copy's, say
    )


def create_app(
    model: BaseChatModel,
    database: AbstractAsyncContextManager[Storage],
    secret: str,
    *,
    confirm_bookings: bool = False,
) -> FastAPI:
    @asynccontextmanager
    async def open_graph(saver: Saver, store: BaseStore) -> AsyncIterator[Agent]:
        async with search_tools() as tools:
            yield build_concierge(
                model, tools, checkpointer=saver, store=store, confirm_bookings=confirm_bookings
            )

    return app.create_app(service_for(open_graph), database, secret)


def __getattr__(name: str) -> Any:
    """A release had the routes in this module, and programs written against it import them."""
    from concierge.service import released_routes

    if name not in released_routes.__all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(released_routes, name)
