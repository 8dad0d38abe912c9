"""Run a notebook from top to bottom in a fresh kernel of this Python."""

import atexit
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from nbformat import NotebookNode


def retrying_start(start: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Call a function that starts a kernel, again if the kernel never answered.

    Jupyter picks free ports before the kernel binds them, and another process can take one first.
    """
    for _ in range(2):
        try:
            return start(*args, **kwargs)
        except RuntimeError as error:
            if not str(error).startswith(("Kernel died before replying", "Kernel didn't respond")):
                raise
    return start(*args, **kwargs)


def execute(
    notebook: NotebookNode, folder: Path, env: Mapping[str, str], timeout: int = 300
) -> None:
    """Fill in the notebook's outputs; a failing cell raises nbclient's `CellExecutionError`."""
    retrying_start(_execute, notebook, folder, env, timeout)


def _execute(notebook: NotebookNode, folder: Path, env: Mapping[str, str], timeout: int) -> None:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient

    # With no folders to search, "python3" can only mean the Python that is running.
    manager = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
    )
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=timeout,
        record_timing=False,
        store_widget_state=False,
        extra_arguments=["--HistoryManager.hist_file=:memory:", "--IPKernelApp.log_level=ERROR"],
    )
    try:
        client.execute(cwd=str(folder), env={**os.environ, **env}, cleanup_kc=True)
    finally:
        atexit.unregister(client._cleanup_kernel)  # left behind by a failed start, and it raises
