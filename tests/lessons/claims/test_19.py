"""What lesson 19 says about a stdio server that prints."""

import sys

import pytest
from fastmcp import Client
from fastmcp.client.transports import StdioTransport

from course_utils.paths import NOTEBOOKS

pytestmark = pytest.mark.full  # starts a server

SERVER = """
from concierge.mcp_server import server

@server.tool
def chatter() -> None:
    print("while serving", flush=True)

print("before serving", flush=True)
server.run(show_banner=False)
"""


async def test_only_a_print_before_run_reaches_the_client(tmp_path, caplog):
    log = tmp_path / "server.log"
    stdio = StdioTransport(
        sys.executable, ["-c", SERVER], cwd=str(NOTEBOOKS), log_file=log, keep_alive=False
    )
    async with Client(stdio, timeout=60) as client:
        await client.call_tool("chatter")
    assert caplog.text.count("Failed to parse JSONRPC message") == 1
    assert "before serving" in caplog.text
    assert "while serving" in log.read_text(encoding="utf-8")
