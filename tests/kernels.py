"""Run notebooks in fresh kernels, under the same guards as the lessons' own test."""

import copy

import nbformat

from course_utils.lessons.notebooks import text_of
from course_utils.lessons.running import execute
from course_utils.paths import NOTEBOOKS
from tests.guards import REFUSAL


def notebook_of(*sources):
    """Return a notebook with one code cell for each source."""
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in sources])


def run_notebook(notebook, *, env=None, cwd=NOTEBOOKS, timeout=300):
    """Return an executed copy. `env` is laid over the offline settings.

    A failing cell raises nbclient's `CellExecutionError`, which shows the cell and its traceback.
    """
    executed = copy.deepcopy(notebook)
    execute(executed, cwd, env or {}, timeout)
    for cell in executed.cells:
        assert REFUSAL not in text_of(cell), text_of(cell)
    return executed
