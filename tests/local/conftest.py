import hashlib

import pytest

from course_utils.local import install, models
from tests.mocks.server import MockServer, Reply
from tests.providers.conftest import env_file, serve, short_pauses  # noqa: F401

WEIGHTS = "GGUF" + "0123456789" * 300
NAME = "lantern/tiny-GGUF/tiny.gguf"


@pytest.fixture
def store(env_file, monkeypatch):  # noqa: F811
    monkeypatch.setattr(models, "user_cache_path", lambda *_, **__: env_file.parent / "cache")
    monkeypatch.setattr(install, "install_packages", lambda: None)
    return env_file.parent / "cache/models"


@pytest.fixture
def hub(store, monkeypatch):
    """A mirror of one file. Like Hugging Face, it redirects and gives the digest on the way."""

    def answer(request):
        if request.path == "/lantern/tiny-GGUF/resolve/main/tiny.gguf":
            digest = hashlib.sha256(WEIGHTS.encode()).hexdigest()
            return Reply("", 302, {"Location": "/blob", "X-Linked-ETag": f'"{digest}"'})
        if request.path != "/blob":
            return Reply("Not found", 404)
        start = int(request.headers.get("range", "0-").removeprefix("bytes=")[:-1])
        if request.method == "GET" and server.cut_at:
            return Reply(WEIGHTS[: server.cut_at], headers={"Content-Length": len(WEIGHTS)})
        if start and server.resumes:
            return Reply(WEIGHTS[start:], 206)
        return Reply(WEIGHTS)

    with MockServer(answer) as server:
        server.cut_at, server.resumes = 0, True
        monkeypatch.setenv("HF_ENDPOINT", server.origin)
        yield server
