"""Serve a web application inside this process, for the length of a `with` block."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals alone, so that a notebook's stop button still stops the cell."""
        yield


@asynccontextmanager
async def serve(app: ASGIApp) -> AsyncIterator[str]:
    """Run `app` on a free port that only this computer can reach, and yield its base URL."""
    config = uvicorn.Config(
        app, lifespan="on", ws="none", log_config=None, timeout_graceful_shutdown=2
    )
    server = _Server(config)
    # The socket listens from the start, so an early request waits for the server.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await serving
