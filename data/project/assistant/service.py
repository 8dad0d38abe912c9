"""What the service needs to know about this agent."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from langchain.chat_models import BaseChatModel

from agent_service.app import create_app
from agent_service.server import Database
from agent_service.spec import Service
from assistant.agent import Context, build_agent
from assistant.documents import Library
from assistant.models import chat_model, without_key

DOCUMENTS = Path("documents")
ROLES = ("employee", "manager")  # the last one approves


def service_for(model: BaseChatModel, library: Library) -> Service:
    return Service(
        title="Leave assistant",
        open_graph=lambda saver, store: nullcontext(build_agent(model, library, saver, store)),
        context_for=lambda owner, caller: Context(owner),
        roles=ROLES,
        redact=without_key,
    )


def app_from_settings(database: Callable[[], Database], secret: str) -> FastAPI:
    return create_app(service_for(chat_model(), Library(DOCUMENTS)), database(), secret)


def graph_for_dev_server() -> Any:
    """For langgraph.json. LangGraph's own server brings a saver and a store."""
    return build_agent(chat_model(), Library(DOCUMENTS))
