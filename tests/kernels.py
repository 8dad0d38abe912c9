"""Run notebooks under the same guards as the lessons' own test."""

import atexit
import copy
import os
from functools import cache

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from course_utils.lessons.notebooks import text_of
from course_utils.lessons.running import execute, retrying_start
from course_utils.paths import NOTEBOOKS
from course_utils.settings import OFFLINE_SETTINGS
from tests.guards import REFUSAL

FRESH_START = """%reset -f
import os as _os
_os.environ.clear(); _os.environ.update({!r}); _os.chdir({!r})
"""


def notebook_of(*sources):
    """Return a notebook with one code cell for each source."""
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in sources])


def run_notebook(notebook, *, env=None, cwd=NOTEBOOKS, timeout=300):
    """Return a copy run in a fresh kernel. `env` is laid over the offline settings.

    A failing cell raises nbclient's `CellExecutionError`, which shows the cell and its traceback.
    """
    executed = copy.deepcopy(notebook)
    execute(executed, cwd, env or {}, timeout)
    for cell in executed.cells:
        assert REFUSAL not in text_of(cell), text_of(cell)
    return executed


def run_cells(sources, env=None):
    """Return what each cell showed, run on cleared names in a kernel that the tests share.

    Most of a lesson's time goes on imports. nbval proves each lesson in a fresh kernel.
    """
    client = _shared_kernel()
    start = FRESH_START.format({**os.environ, **OFFLINE_SETTINGS, **(env or {})}, str(NOTEBOOKS))
    try:
        return [_run_cell(client, source) for source in (start, *sources)][1:]
    except BaseException:
        _shared_kernel.cache_clear()  # it may be stuck, or hold a server
        raise


def _run_cell(client, source):
    outputs = []

    def keep(message):
        if message["msg_type"] in ("stream", "display_data", "execute_result"):
            outputs.append(message["content"])

    reply = client.execute_interactive(source, output_hook=keep, timeout=300, allow_stdin=False)
    traceback = "\n".join(reply["content"].get("traceback", []))
    assert reply["content"]["status"] == "ok", f"{source}\n\n{traceback}"
    shown = text_of({"outputs": outputs})
    assert REFUSAL not in shown, shown
    return shown


@cache
def _shared_kernel():
    def start():
        specs = KernelSpecManager(kernel_dirs=[])  # so that "python3" is this Python
        manager = KernelManager(kernel_name="python3", kernel_spec_manager=specs)
        manager.start_kernel(cwd=NOTEBOOKS, extra_arguments=["--HistoryManager.hist_file=:memory:"])
        atexit.register(manager.shutdown_kernel, now=True)
        client = manager.client()
        client.start_channels()
        client.wait_for_ready(timeout=120)
        return client

    return retrying_start(start)
