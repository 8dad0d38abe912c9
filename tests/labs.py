"""Start a real `course lab` and talk to it over HTTP."""

import json
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest

PATIENCE_SECONDS = 180


@contextmanager
def running_lab(command, home, env):
    """Yield what the server says of itself, and a client that holds its token."""
    env = env | {f"JUPYTER_{k}_DIR": str(home / k.lower()) for k in ("CONFIG", "DATA", "RUNTIME")}
    command = [*command, "--no-browser", "--port=0"]
    with (home / "log").open("wb") as log:
        server = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log)
    try:
        info = _wait_for_info(server, home)
        headers = {"Authorization": f"token {info['token']}"}
        transport = httpx.HTTPTransport(retries=6)  # the file is written just before it listens
        with httpx.Client(
            base_url=info["url"], headers=headers, timeout=PATIENCE_SECONDS, transport=transport
        ) as client:
            yield info, client
            client.post("api/shutdown")
        server.wait(PATIENCE_SECONDS)
    finally:
        server.kill()
        server.wait()


def _wait_for_info(server, home):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        for path in home.glob("runtime/jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).rstrip().endswith("}"):
                return json.loads(text)
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")
