"""Run a learner's code so that Stop, or a time limit, ends it in every thread that it started."""

import asyncio
import ctypes
import inspect
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from typing import Any


class TooSlow(Exception):
    """The time limit was reached."""


class _Stopped(BaseException):
    """Raised inside a thread to end it. `except Exception` does not catch it."""


def run_stoppably(function: Callable[[], Any], seconds: float) -> None:
    """Call a function, and await what it returns if need be, while this thread listens for Stop."""
    done: Future[None] = Future()

    def work() -> None:
        try:
            if inspect.isawaitable(result := function()):
                asyncio.run(_wakefully(result))
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)

    others = set(sys._current_frames())
    worker = threading.Thread(target=copy_context().run, args=(work,), daemon=True)
    deadline = time.monotonic() + seconds
    try:
        worker.start()
        while not wait([done], timeout=0.1).done:  # on Windows, Stop does not break a long wait
            if time.monotonic() > deadline:
                raise TooSlow
    except BaseException:
        for _ in range(20):  # again, since tidying up after one exception can loop too
            if not _interrupt_threads(others):
                break
            time.sleep(0.1)
        raise
    done.result()


async def _wakefully(awaitable: Awaitable[Any]) -> None:
    """A thread notices an exception only while it runs Python, so do not let the loop sleep."""
    task = asyncio.ensure_future(awaitable)
    while not task.done():
        await asyncio.wait([task], timeout=0.1)
    task.result()


def _interrupt_threads(others: set[int]) -> bool:
    """Raise in each new thread that is at work, not idle in a pool. Say if there was one."""
    busy = [
        thread
        for thread, top in sys._current_frames().items()
        if thread not in others
        and any(
            frame.f_globals.get("__name__") == "__main__"
            or frame.f_code.co_qualname in ("_WorkItem.run", "run_stoppably.<locals>.work")
            for frame, _ in traceback.walk_stack(top)
        )
    ]
    for thread in busy:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread), ctypes.py_object(_Stopped)
        )
    return bool(busy)
