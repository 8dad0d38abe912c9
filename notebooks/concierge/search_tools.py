"""The catalogue's MCP tools, from a server inside this process."""

import warnings
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from langchain.tools import BaseTool

from concierge.mcp_server import server

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "`langchain.mcp` is in beta")
    from langchain.mcp import MCPAdapter


@asynccontextmanager
async def search_tools() -> AsyncIterator[Sequence[BaseTool]]:
    async with MCPAdapter(server) as adapter:
        yield await adapter.list_tools()
