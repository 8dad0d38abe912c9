import secrets
import sys
from contextlib import asynccontextmanager

import httpx
import psutil
import pytest
from fastmcp import Client, FastMCP
from fastmcp.client.transports import StdioTransport, StreamableHttpTransport
from fastmcp.server.auth import StaticTokenVerifier

from concierge.loopback import serve, without_proxy
from concierge.mcp_server import server
from concierge.search_tools import MCPAdapter
from course_utils.paths import NOTEBOOKS
from tests.mocks.server import closed_origin

TOKEN = secrets.token_urlsafe()


def call(query):
    return {"type": "tool_call", "id": "1", "name": "search_restaurants", "args": {"query": query}}


async def assert_searches(adapter):
    tools = {tool.name: tool for tool in await adapter.list_tools()}
    assert set(tools) == {"search_restaurants", "search_hotels"}
    found = await tools["search_restaurants"].ainvoke(call("上海的饺子"))
    assert found.text.startswith("1. 纸鹤饺子馆")
    refused = await tools["search_restaurants"].ainvoke(call("Oslo"))
    assert refused.status == "error"
    assert "Name a city" in refused.text


@asynccontextmanager
async def guarded(transport, path):
    front = FastMCP("guarded", auth=StaticTokenVerifier({TOKEN: {"client_id": "test"}}))
    front.mount(server)
    async with serve(front.http_app(path, transport=transport)) as address:
        yield address + path


async def test_stdio_needs_no_stderr_descriptor_and_leaves_no_process(tmp_path, capsys):
    with pytest.raises(OSError, match="fileno"):  # capsys stands in for a notebook's stderr
        sys.stderr.fileno()
    transport = StdioTransport(
        sys.executable,
        ["-m", "concierge.mcp_server"],
        cwd=str(NOTEBOOKS),
        keep_alive=False,
        log_file=tmp_path / "server.log",
    )
    before = set(psutil.Process().children())
    async with MCPAdapter(transport) as adapter:
        await assert_searches(adapter)
        (child,) = set(psutil.Process().children()) - before
    assert not child.is_running()


@pytest.mark.parametrize(
    ("transport", "path", "method"), [("http", "/mcp", "POST"), ("sse", "/sse", "GET")]
)
async def test_the_right_token_is_served_and_others_are_refused(transport, path, method):
    async with guarded(transport, path) as url:
        async with MCPAdapter(Client(url, auth=TOKEN)) as adapter:
            await assert_searches(adapter)
        async with httpx.AsyncClient(trust_env=False) as stranger:
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                response = await stranger.request(method, url, headers=headers)
                assert response.status_code == 401


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_a_proxy_in_the_environment_is_left_out(monkeypatch, scheme):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ALL_PROXY", closed_origin().replace("http", scheme))
    async with guarded("http", "/mcp") as url:
        with pytest.raises(RuntimeError, match="failed to connect"):
            await MCPAdapter(Client(url, auth=TOKEN)).list_tools()
        direct = StreamableHttpTransport(url, auth=TOKEN, httpx_client_factory=without_proxy)
        await assert_searches(MCPAdapter(direct))


async def test_a_server_that_has_stopped_is_an_error_for_the_model():
    async with guarded("http", "/mcp") as url:
        adapter = MCPAdapter(Client(url, auth=TOKEN))
        tools = {tool.name: tool for tool in await adapter.list_tools()}
    result = await tools["search_restaurants"].ainvoke(call("Kyoto"))
    assert result.status == "error"
    assert "unavailable" in result.text
