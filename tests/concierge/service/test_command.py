"""`python -m concierge.service`, and the faults in its settings."""

import json
import socket
import subprocess
import sys
from importlib import import_module

import pytest

from benchmarks.service_client import SECRET, client_for, outcome, running_service
from concierge.context import Context
from concierge.service.__main__ import main
from concierge.service.identity import read_token
from concierge.service.sqlite import open_sqlite
from course_utils import CourseError
from course_utils.paths import NOTEBOOKS
from tests.concierge.service.test_routes import BOOK, LOOK_UP, resume, say


@pytest.fixture
def command(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CONCIERGE_SECRET", SECRET)

    def command(*words):
        monkeypatch.setattr(sys, "argv", ["service", *words])
        main()

    return command


@pytest.mark.parametrize("secret", ["", "too short"])
def test_there_is_no_default_secret(command, monkeypatch, secret):
    monkeypatch.setenv("CONCIERGE_SECRET", secret)
    with pytest.raises(CourseError, match="Set CONCIERGE_SECRET"):
        command("--port", "0")


def test_a_token_carries_the_user_and_the_role(command, capsys):
    command("token", "ana@example.com", "--role", "admin")
    token = capsys.readouterr().out.strip()
    assert read_token(token, SECRET) == Context("ana@example.com", "admin")


def test_faults_are_named_before_serving(command, tmp_path):
    with pytest.raises(CourseError, match="Several workers need PostgreSQL"):
        command("--port", "0", "--workers", "2")
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CourseError, match="port"):
        command("--port", str(taken.getsockname()[1]))
    damaged = tmp_path / "concierge-data" / "threads.sqlite"
    damaged.write_bytes(b"not a database" * 100)
    for folder in (damaged.parent, damaged):
        with pytest.raises(CourseError, match="Cannot keep data in"):
            command("--port", "0", "--sqlite", str(folder))
    assert damaged.read_bytes() == b"not a database" * 100


BROKEN_SERVICE = """
from pathlib import Path
from fastapi import FastAPI
from agent_service.server import open_database, serve

def broken():
    return FastAPI(lifespan=lambda app: 1 / 0)

if __name__ == "__main__":
    serve(broken, open_database(Path("data"), "", ""), "127.0.0.1", 0, workers=2)
"""


@pytest.mark.full
def test_workers_that_never_started_end_the_service_with_an_error(tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text(BROKEN_SERVICE, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(NOTEBOOKS))
    ended = subprocess.run(
        [sys.executable, "broken.py"], cwd=tmp_path, capture_output=True, timeout=180, check=False
    )
    assert ended.returncode == 1
    assert b"ZeroDivisionError" in ended.stderr
    assert b"A worker could not start" in ended.stderr


async def test_two_services_cannot_share_sqlite(tmp_path):
    async with open_sqlite(tmp_path):
        with pytest.raises(CourseError, match="Another service"):
            async with open_sqlite(tmp_path):
                pass


async def test_a_pause_and_a_booking_survive_a_kill(tmp_path):
    folder = ("--sqlite", str(tmp_path / "数据 folder"))
    with running_service(*folder) as service:
        async with client_for(service.url, "mei") as mei:
            await say(mei, BOOK)
            assert outcome(await say(mei, LOOK_UP))["pause"]
    with running_service(*folder) as service:
        async with client_for(service.url, "ana", "admin") as ana:
            assert "Wild Goose Inn" in outcome(await resume(ana, "approve", user="mei"))["reply"]


async def test_langgraph_json_names_a_graph_that_runs():
    config = json.loads((NOTEBOOKS / "langgraph.json").read_text(encoding="ascii"))
    path, name = config["graphs"]["concierge"].split(":")
    module = import_module(path.removeprefix("./").removesuffix(".py").replace("/", "."))
    async with getattr(module, name)() as graph:
        assert graph.checkpointer is None  # LangGraph's server refuses a graph that has one
        question = {"messages": [("user", "What is the best-known hotpot restaurant in Beijing?")]}
        result = await graph.ainvoke(question, context={"user_id": "mei"})
    assert "Copper Cloud" in result["messages"][-1].text
