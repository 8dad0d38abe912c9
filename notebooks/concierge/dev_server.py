"""The graph that langgraph.json names. LangGraph's own server brings a saver and a store."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from concierge.assistant import Agent, build_concierge
from concierge.search_tools import search_tools
from course_utils import chat_model

model = chat_model()


@asynccontextmanager
async def make_graph() -> AsyncIterator[Agent]:
    async with search_tools() as tools:
        yield build_concierge(model, tools)
