import os
from contextlib import ExitStack

import pytest

from course_utils.providers import failures
from course_utils.settings import NAMES
from tests.mocks.minds import obedient
from tests.mocks.provider import PROVIDERS, MockProvider


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    """An empty `.env` in the current folder, with no setting or proxy in the environment."""
    for name in list(os.environ):
        if name in NAMES or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    path = tmp_path / ".env"
    path.touch()
    return path


@pytest.fixture
def short_pauses(monkeypatch):
    monkeypatch.setattr(failures, "FIRST_PAUSE", 0.001)


@pytest.fixture
def serve(env_file, short_pauses):
    """Start a provider's mock and point `.env` at it."""
    with ExitStack() as stack:

        def start(provider, mind=obedient):
            mock = stack.enter_context(MockProvider(provider, mind))
            lines = [f"{name}={value}\n" for name, value in mock.settings().items()]
            env_file.write_text("".join(lines), encoding="utf-8")
            return mock

        yield start


@pytest.fixture(params=PROVIDERS)
def mock(request, serve):
    """Each provider's mock in turn."""
    return serve(request.param)
