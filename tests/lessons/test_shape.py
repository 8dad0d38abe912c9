"""Every lesson has the same frame, and gives nbval nothing to overlook."""

import copy
import re

import pytest

from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.notebooks import read_notebook
from course_utils.lessons.outputs import normalise
from tests.kernels import text_of

LESSONS = lesson_paths()
pytestmark = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])


def code_cells(path):
    return [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]


def test_saved_by_one_run_from_top_to_bottom(path):
    # nbval does not compare a cell that was never run.
    counts = [cell.execution_count for cell in code_cells(path)]
    assert counts == list(range(1, len(counts) + 1)), f"Run: course refresh {path}"
    notebook = read_notebook(path)
    tidy = copy.deepcopy(notebook)
    normalise(tidy)
    assert notebook == tidy, f"Run: course refresh {path}"


def test_no_cell_is_skipped_or_ignored(path):
    for cell in code_cells(path):
        assert set(cell.metadata.get("tags", [])) <= {"measured", "main-result", "recorded"}
        assert not re.search(r"NBVAL_|PYTEST_VALIDATE", cell.source)


def test_no_cell_asks_installs_or_shells_out(path):
    for cell in code_cells(path):
        assert not re.search(r"(?<![\w.])input\(|^\s*(![a-z]|%pip|%conda)", cell.source, re.M)


def test_outputs_hold_no_error_warning_or_local_path(path):
    for cell in code_cells(path):
        assert all(output.output_type != "error" for output in cell.outputs)
        assert not re.search(r"site-packages|ipykernel_\d|/tmp/| at 0x[0-9a-f]+", text_of(cell))
        for output in cell.outputs:
            # For nbval to compare. A chat box is saved with no data at all.
            assert not output.get("data") or "text/plain" in output.data


def test_opens_with_its_number_and_minutes(path):
    opening = read_notebook(path).cells[0].source
    assert opening.startswith(f"# {LESSONS.index(path)}. ")
    assert path.name.startswith(f"{LESSONS.index(path):02}_")
    assert re.search(r"^\*\d+ minutes\b", opening, re.M)


def test_closes_with_exercises_key_points_and_the_next_lesson(path):
    cells = read_notebook(path).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert "## Key points" in prose
    if path != LESSONS[0]:
        assert prose.index("## Exercises") < prose.index("## Key points")
        assert 2 <= sum(bool(re.search(r"^\w+\.check\(", c.source, re.M)) for c in cells) <= 5
    if path != LESSONS[-1]:
        number = LESSONS.index(path) + 1
        link = rf"Next: \[{number}\. .+\]\({re.escape(LESSONS[number].name)}\)$"
        assert re.search(link, cells[-1].source)
