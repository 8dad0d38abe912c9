"""Try the real service as its users would: python checklist.py

It runs on data of its own, with the model that .env names. Fit the constants to your agent.
"""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Any

import httpx

from agent_service.identity import issue_token
from agent_service.spec import Caller
from assistant.service import ROLES

FACT, QUESTION, ANSWER = "Remember that I live in Graz.", "Where do I live?", "Graz"
NEEDS_APPROVAL = "Request leave from 2027-05-03 to 2027-05-07."
APPROVE = {"decisions": [{"type": "approve"}]}

Start = Callable[[], AbstractAsyncContextManager[str]]  # runs the service, and gives its URL


async def call(url: str, secret: str, who: Caller, path: str, **body: Any) -> dict[str, Any]:
    """POST the body, or GET if there is none. Return the last event's data, with the status."""
    headers = {"Authorization": f"Bearer {issue_token(who, secret)}"}
    async with httpx.AsyncClient(
        base_url=url, headers=headers, timeout=150, trust_env=False
    ) as web:
        response = await (web.post(path, json=body) if body else web.get(path))
    last_line = response.text.strip().rpartition("\n")[2]
    return {"status": response.status_code, **json.loads(last_line.removeprefix("data: "))}


async def checklist(start: Start, secret: str) -> dict[str, bool]:
    """Return each promise of the service, and whether it held."""
    mei, omar, ana = Caller("mei", ROLES[0]), Caller("omar", ROLES[0]), Caller("ana", ROLES[-1])
    async with start() as url:
        ask = partial(call, url, secret)
        await ask(mei, "/threads/first/messages", text=FACT)
        paused = await ask(mei, "/threads/action/messages", text=NEEDS_APPROVAL)
        approval = {"answer": APPROVE, "pause_id": paused.get("pause_id", "none")}
        by_herself = await ask(mei, "/threads/action/resume", **approval)
        promoted = await ask(mei._replace(role=ana.role), "/threads/action/resume", **approval)
        peeks = [await ask(omar, f"/threads/first{whose}") for whose in ("", "?user=mei")]
        omars = await ask(omar, "/threads/first/messages", text=QUESTION)
    async with start() as url:
        ask = partial(call, url, secret)
        later = await ask(mei, "/threads/second/messages", text=QUESTION)
        inbox = await ask(ana, "/approvals")
        first, again = [await ask(ana, "/threads/action/resume?user=mei", **approval) for _ in "12"]
    return {
        "A fact reaches a new thread": ANSWER in later.get("reply", ""),
        "Another user's agent does not know it": ANSWER not in omars.get("reply", ANSWER),
        "Another user cannot read the thread": [each["status"] for each in peeks] == [404, 403],
        "The action waits for approval": "pause_id" in paused,
        "Nobody approves their own request": by_herself["status"] == promoted["status"] == 403,
        "The approval survives a restart": len(inbox["approvals"]) == 1 and "reply" in first,
        "Approving twice acts once": "reply" in first and again["status"] == 409,
    }


@asynccontextmanager
async def own_process(folder: str, secret: str) -> AsyncIterator[str]:
    """The real command. It is killed at the end, with no chance to tidy up."""
    command = [sys.executable, "-m", "assistant", "--port", "0", "--sqlite", folder]
    settings = os.environ | {"SERVICE_SECRET": secret}
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not (process.stdout and (greeting := process.stdout.readline())):
                sys.exit("The service did not start. Its message is above.")
            yield greeting.split()[-1]
        finally:
            process.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        key = secrets.token_urlsafe()
        results = asyncio.run(checklist(partial(own_process, data, key), key))
    for promise, held in results.items():
        print("ok    " if held else "FAILED", promise)
    sys.exit(not all(results.values()))
