"""Run a lesson on the offline settings, and save outputs that are the same on every machine."""

import copy
import re
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from course_utils.errors import CourseError
from course_utils.files import write_atomically
from course_utils.language import _
from course_utils.lessons.notebooks import notebook_bytes, read_notebook
from course_utils.lessons.running import execute
from course_utils.settings import OFFLINE_SETTINGS

# No versions here: they would change the file from one author's machine to the next.
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"  # holds a random id
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def refresh(path: Path) -> bool:
    """Run one notebook, save it, and say whether the file changed."""
    before = path.read_bytes() if path.is_file() else None
    saved = read_notebook(path)
    notebook = copy.deepcopy(saved)
    try:
        execute(notebook, path.resolve().parent, OFFLINE_SETTINGS)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        detail = COLOUR_CODE.sub("", str(error)).strip()
        raise CourseError(
            _("{name} failed, and is left as it was.\n{detail}").format(
                name=path.name, detail=detail
            )
        ) from None
    normalise(notebook)
    keep_measured_pictures(saved, notebook)
    if path.read_bytes() != before:
        raise CourseError(
            _("{name} was edited while it ran, so it is kept. Refresh it again.").format(
                name=path.name
            )
        )
    after = notebook_bytes(notebook)
    if after != before:
        write_atomically(path, after)
    return after != before


def normalise(notebook: NotebookNode) -> None:
    """Drop whatever differs between two runs of the same code."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if cell.cell_type == "code":
            cell.outputs = merge_streams(cell.outputs)
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)


def merge_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Join neighbouring pieces of printed text, which the kernel cuts wherever it flushes."""
    merged: list[NotebookNode] = []
    for output in outputs:
        if merged and output.output_type == "stream" and merged[-1].get("name") == output.name:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged


def keep_measured_pictures(saved: NotebookNode, fresh: NotebookNode) -> None:
    """A cell tagged `measured` draws real timings: keep its picture while its text is the same."""
    for old, new in zip(saved.cells, fresh.cells, strict=True):
        if new.cell_type != "code" or "measured" not in new.metadata.get("tags", []):
            continue
        for old_output, new_output in zip(old.outputs, new.outputs, strict=False):
            old_data, new_data = old_output.get("data", {}), new_output.get("data", {})
            if old_data.get("text/plain") == new_data.get("text/plain"):
                for kind in {"image/png", "image/svg+xml"} & old_data.keys() & new_data.keys():
                    new_data[kind] = old_data[kind]
