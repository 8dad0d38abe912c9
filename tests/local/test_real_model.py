"""The engine with a real model, which `python -m tools.small_model` makes."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from langchain.agents import create_agent

from course_utils import CourseError, chat_model
from course_utils.local.engine import engine_for
from tests.providers.test_chat import Guest, get_weather
from tools.small_model import TEST_MODEL

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("real model")]


@pytest.fixture
def engine(monkeypatch):
    assert TEST_MODEL.is_file(), "Run: python -m tools.small_model"
    monkeypatch.setenv("COURSE_MODEL", f"local:{TEST_MODEL}")
    monkeypatch.setenv("COURSE_CONTEXT", "1024")
    monkeypatch.setenv("COURSE_THREADS", "1")  # other tests have the other cores
    yield (running := engine_for(str(TEST_MODEL)))
    running.stop()


async def test_it_streams_calls_tools_and_fills_schemas(engine, capfd):
    model = chat_model()
    assert len([chunk async for chunk in model.astream("Count to five.", max_tokens=8)]) > 3
    result = await create_agent(model, [get_weather]).ainvoke({"messages": "Weather in Oslo?"})
    assert "It is foggy in Oslo." in [message.text for message in result["messages"]]
    guests = model.with_structured_output(Guest).batch(["I am Ingrid.", "I am Omar."])
    assert guests == [Guest(name="Ingrid"), Guest(name="Omar")]
    with pytest.raises(CourseError, match=r"too long.*COURSE_CONTEXT"):
        model.invoke("tea " * 2000)
    assert capfd.readouterr().err == ""

    [listener] = [c for c in psutil.Process(engine.process.pid).net_connections() if not c.raddr]
    assert listener.laddr.ip == "127.0.0.1"
    address = f"http://127.0.0.1:{engine.port()}/v1/chat/completions"
    assert httpx.post(address, json={}).status_code == 401
    assert engine.key not in f"{model!r} {result} {psutil.Process(engine.process.pid).cmdline()}"


@pytest.mark.skipif(os.name == "nt", reason="Stop sends no signal on Windows")
def test_stop_frees_every_branch_and_the_next_call_works(engine):
    model = chat_model()
    stream = model.stream("Count from 1 to 500.")
    next(stream)
    with ThreadPoolExecutor(1) as pool:
        branch = pool.submit(list, stream)
        engine.process.send_signal(signal.SIGINT)  # Jupyter sends it to the kernel's children too
        with pytest.raises(CourseError, match="was stopped"):
            branch.result()
    engine.process.wait()
    assert model.invoke("Hi", max_tokens=2).text


def test_a_killed_kernel_leaves_no_process(monkeypatch):
    monkeypatch.setenv("COURSE_CONTEXT", "256")
    code = "from course_utils.local.engine import engine_for\n"
    code += f"print(engine_for({str(TEST_MODEL)!r}).process.pid, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=-1, stdout=-1) as kernel:
        server = psutil.Process(int(kernel.stdout.readline()))
        kernel.kill()
    assert psutil.wait_procs([server], 30)[0] or server.status() == psutil.STATUS_ZOMBIE


def test_a_file_that_is_cut_short(tmp_path):
    with TEST_MODEL.open("rb") as whole:
        (tmp_path / "模型.gguf").write_bytes(whole.read(20_000_000))
    with pytest.raises(CourseError, match=r"模型\.gguf\. The file is cut short"):
        engine_for(str(tmp_path / "模型.gguf"))
