"""Serve an application inside this process, and reach it with no proxy in the way."""

from typing import Any

import httpx2

from agent_service.loopback import serve as serve


def without_proxy(*args: Any, **options: Any) -> httpx2.AsyncClient:
    """An MCP transport's `httpx_client_factory`, for a server on this computer."""
    # NO_PROXY is not enough: a SOCKS proxy in the environment fails as the client is built.
    return httpx2.AsyncClient(*args, trust_env=False, **options)
