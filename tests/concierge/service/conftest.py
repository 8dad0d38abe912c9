import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack

import pytest

from benchmarks.service_client import SECRET, client_for
from concierge.loopback import serve
from concierge.service.app import create_app
from concierge.service.sqlite import open_sqlite
from course_utils.offline.model import OfflineChatModel
from course_utils.postgres import ScratchDatabase


class WatchedModel(OfflineChatModel):
    """Awaits `before_chunk(messages, chunk)`, with which a test can hold a reply up or break it."""

    before_chunk: Callable | None = None

    async def _astream(self, messages, stop=None, run_manager=None, **kwargs):
        for chunk in self._stream(messages, **kwargs):
            if self.before_chunk:
                await self.before_chunk(messages, chunk)
            yield chunk


class Gate:
    """Holds the reply to "Hello" after its first token."""

    def __init__(self):
        self.reached, self.opened = asyncio.Event(), asyncio.Event()

    async def __call__(self, messages, chunk):
        if chunk.text == " How":
            self.reached.set()
            await self.opened.wait()


@pytest.fixture
def model():
    return WatchedModel()


@pytest.fixture
def gate(model, url):
    model.before_chunk = gate = Gate()
    yield gate
    gate.opened.set()


@pytest.fixture
async def url(model, tmp_path):
    async with serve(create_app(model, open_sqlite(tmp_path), SECRET)) as url:
        yield url


@pytest.fixture
async def sign_in(url):
    async with AsyncExitStack() as clients:

        def sign_in(*who):
            client = client_for(url, *who)
            clients.push_async_callback(client.aclose)
            return client

        yield sign_in


@pytest.fixture
def mei(sign_in):
    return sign_in("mei")


@pytest.fixture
def database():
    with ScratchDatabase(throw_away=True) as database:
        yield database
