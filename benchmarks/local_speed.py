"""Compare `local` with llama.cpp's own server, and measure its start and its memory.

python -m benchmarks.local_speed PATH.gguf PATH/TO/llama-server [--threads 2]
"""

import argparse
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median

import httpx
import psutil
from langchain_core.language_models import BaseChatModel
from tenacity import retry, stop_after_delay, wait_fixed

from course_utils import chat_model
from course_utils.settings import overridden

PROMPT = "Our desk opens at eight every day. " * 30 + "Count from 1 to 100."
FIRST_TOKEN = """
from course_utils import chat_model
next(chunk for chunk in chat_model().stream("Say hello.") if chunk.text)
print(flush=True)
input()
"""


def tokens_a_second(model: BaseChatModel, turn: int) -> tuple[float, float]:
    """Time one stream. Its first word differs each time, so that no prompt is cached."""
    began = time.perf_counter()
    stream = model.stream(f"{turn}. {PROMPT}", temperature=0, max_tokens=48)
    chunks = [(chunk, time.perf_counter()) for chunk in stream]
    [usage] = [chunk.usage_metadata for chunk, _ in chunks if chunk.usage_metadata]
    times = [at for chunk, at in chunks if chunk.text]
    return usage["input_tokens"] / (times[0] - began), (len(times) - 1) / (times[-1] - times[0])


@contextmanager
def llama_server(program: str, file: str, threads: str) -> Iterator[BaseChatModel]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "-m", file, "-t", threads, "-c", "8192", "-np", "1", "--port", str(port)]
    url = f"http://127.0.0.1:{port}/v1"
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            patiently = retry(stop=stop_after_delay(120), wait=wait_fixed(0.5))
            patiently(lambda: httpx.get(f"{url}/health", trust_env=False).raise_for_status())()
            with overridden({"COURSE_MODEL": "compatible:any", "COURSE_BASE_URL": url}):
                model = chat_model()
            yield model
        finally:
            server.terminate()


def report_fresh_processes() -> None:
    started: list[psutil.Process] = []
    with ExitStack() as stack:
        for count in (1, 2, 3):
            began, pipe = time.perf_counter(), subprocess.PIPE
            child = subprocess.Popen([sys.executable, "-c", FIRST_TOKEN], stdin=pipe, stdout=pipe)
            stack.enter_context(child), stack.callback(child.kill)
            assert child.stdout and child.stdout.readline()
            seconds = time.perf_counter() - began
            started += [psutil.Process(child.pid), *psutil.Process(child.pid).children()]
            megabytes = sum(each.memory_full_info().pss for each in started) / 1e6
            print(f"Process {count}: first token after {seconds:.1f} s; {megabytes:.0f} MB in all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("server")
    parser.add_argument("--threads", default="2")
    args = parser.parse_args()
    os.environ.update(COURSE_MODEL=f"local:{args.file}", COURSE_THREADS=args.threads)
    report_fresh_processes()  # first, since another reader of the file would share its pages
    with llama_server(args.server, args.file, args.threads) as theirs:
        models = {"llama-server": theirs, "local": chat_model()}
        turns = [[tokens_a_second(model, turn) for model in models.values()] for turn in range(5)]
    print("| Engine | Reads | Writes |\n|---|---:|---:|")
    for name, runs in zip(models, zip(*turns, strict=True), strict=True):
        reads, writes = map(median, zip(*runs, strict=True))
        print(f"| {name} | {reads:.1f} | {writes:.1f} |")


if __name__ == "__main__":
    main()
