"""Starts the concierge service and calls it, for the crash benchmark and the service's tests."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import httpx
import psutil

from concierge.context import Context
from concierge.service.identity import issue_token
from course_utils.paths import NOTEBOOKS

SECRET = secrets.token_urlsafe()


@dataclass
class Service:
    url: str
    process: psutil.Process
    log: Path

    def wait_for_workers(self, count: int) -> None:
        self.wait_for_log(b"Application startup complete", count)

    def wait_for_log(self, words: bytes, count: int = 1) -> None:
        deadline = time.monotonic() + 180
        while self.log.read_bytes().count(words) < count:
            if time.monotonic() > deadline:
                raise TimeoutError(self.log.read_text(encoding="utf-8", errors="replace"))
            time.sleep(0.1)

    def kill_busiest_worker(self) -> None:
        workers = self.process.children(recursive=True)
        max(workers, key=lambda worker: len(worker.net_connections())).kill()

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            family = [self.process, *self.process.children(recursive=True)]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@contextmanager
def running_service(
    *arguments: str, postgres_url: str = "", checkout: Path | None = None
) -> Iterator[Service]:
    """The real command, on a free loopback port and the offline model. `checkout` is another's."""
    folder_of_code = checkout / "notebooks" if checkout else NOTEBOOKS
    settings = ({"PYTHONPATH": str(checkout)} if checkout else {}) | {
        "CONCIERGE_SECRET": SECRET,
        "COURSE_MODEL": "offline",
        "COURSE_POSTGRES_URL": postgres_url,
    }
    command = [sys.executable, "-m", "concierge.service", "--port", "0", *arguments]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        (path := Path(folder, "log")).open("wb") as log,
        subprocess.Popen(
            command,
            cwd=folder_of_code,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        assert process.stdout
        if not (greeting := process.stdout.readline().decode()):
            raise RuntimeError(path.read_text(encoding="utf-8", errors="replace"))
        service = Service(greeting.split()[-1], psutil.Process(process.pid), path)
        try:
            yield service
        except Exception as error:
            ending = path.read_text(encoding="utf-8", errors="replace")[-2000:]
            error.add_note(f"The service's log ends:\n{ending}")
            raise
        finally:
            service.kill()


def client_for(
    url: str, user: str, role: Literal["traveller", "admin"] = "traveller"
) -> httpx.AsyncClient:
    headers = {"Authorization": f"Bearer {issue_token(Context(user, role), SECRET)}"}
    # trust_env: a proxy named in the environment must not be given loopback traffic.
    return httpx.AsyncClient(base_url=url, headers=headers, timeout=120, trust_env=False)


def events(response: httpx.Response) -> list[tuple[str, Any]]:
    blocks = (block.split("\n") for block in response.text.split("\n\n") if block)
    return [
        (name.removeprefix("event: "), json.loads(data.removeprefix("data: ")))
        for name, data in blocks
    ]


def outcome(response: httpx.Response) -> dict[str, Any] | None:
    """The `done` event, which alone acknowledges a turn."""
    return dict(events(response)).get("done") if response.status_code == 200 else None
