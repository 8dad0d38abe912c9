"""Run a notebook from top to bottom in a fresh kernel of this Python."""

import os
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

# The environment beats a `.env`, so these hold whatever the user has set up.
OFFLINE_SETTINGS = {
    "COURSE_MODEL": "offline",
    "COURSE_EMBEDDINGS": "offline",
    "COURSE_SEARCH": "offline",
    "COURSE_POSTGRES_URL": "",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
}


def execute(
    notebook: NotebookNode, folder: Path, env: Mapping[str, str], timeout: int = 300
) -> None:
    """Fill in the notebook's outputs; a failing cell raises nbclient's `CellExecutionError`."""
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
    client.execute(cwd=str(folder), env={**os.environ, **env}, cleanup_kc=True)
