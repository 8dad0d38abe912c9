"""Run the lessons on a real model, and print a table of how each fared.

    python -m benchmarks.real_model local:PATH.gguf [LESSON ...] [--into DIR]

Each lesson runs in a fresh kernel, without its exercises. Its run is kept in DIR and is not
repeated while its code stays the same, so the command carries on where it was stopped.
"""

import argparse
import hashlib
import json
import re
import time
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from course_utils.display.real_runs import NOTE
from course_utils.files import write_atomically
from course_utils.lessons.catalogue import Lesson, lessons
from course_utils.lessons.notebooks import cells_before_exercises, read_notebook, text_of
from course_utils.lessons.outputs import merge_streams
from course_utils.lessons.running import execute
from course_utils.paths import NOTEBOOKS
from course_utils.settings import OFFLINE_SETTINGS

RUNS = Path(".benchmarks/real-model")
Run = dict[str, Any]


def cells_to_run(lesson: Lesson) -> list[NotebookNode]:
    cells = cells_before_exercises(read_notebook(lesson.path))
    return [cell for cell in cells if not cell.source.startswith("show_recording(")]


def fingerprint(*sources: str) -> str:
    """Of some code, apart from its imports, comments and blank lines."""
    lines = "\n".join(sources).splitlines()
    code = [line for line in lines if not re.match(r"\s*(#|$)|(from \S+ )?import ", line)]
    return hashlib.sha256("\n".join(code).encode()).hexdigest()[:16]


def uses_a_model(lesson: Lesson) -> bool:
    return any(re.search(r"chat_model|concierge\.serv", c.source) for c in cells_to_run(lesson))


def run_of(lesson: Lesson, model: str, folder: Path) -> Run:
    """Return the lesson's run on this model, from the folder if it is there and is current."""
    path, cells = folder / f"{lesson.name}.json", cells_to_run(lesson)
    about = {"model": model, "code": fingerprint(*(cell.source for cell in cells))}
    if path.is_file() and about.items() <= (kept := json.loads(path.read_bytes())).items():
        return dict(kept)
    for cell in cells:
        cell.outputs, cell.execution_count = [], None
    error, started = "", time.perf_counter()
    try:
        settings = OFFLINE_SETTINGS | {"COURSE_MODEL": model}
        notebook = new_notebook()
        notebook.cells = cells
        execute(notebook, NOTEBOOKS, settings, timeout=3600)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as failure:
        error = getattr(failure, "ename", type(failure).__name__)
    for cell in cells:
        cell.outputs = merge_streams(cell.outputs)
    run = about | {"seconds": time.perf_counter() - started, "error": error, "cells": cells}
    write_atomically(path, json.dumps(run, indent=1, ensure_ascii=False).encode())
    return run


def tagged(run: Run, tag: str) -> list[dict[str, Any]]:
    return [cell for cell in run["cells"] if tag in cell["metadata"].get("tags", [])]


def row(lesson: Lesson, run: Run) -> str:
    main = tagged(run, "main-result")
    failed = [cell for cell in main if any("traceback" in output for output in cell["outputs"])]
    right = not failed and all(c["execution_count"] and NOTE not in text_of(c) for c in main)
    columns = [
        f"{lesson.number}. {lesson.title}",
        f"no: {run['error']}" if run["error"] else "yes",
        f"{run['seconds']:.0f}",
        ("right" if right else "wrong") if main else "none",
        str(sum(text_of(cell).count(NOTE) for cell in run["cells"])),
    ]
    return f"| {' | '.join(columns)} |"


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("model", help="as in COURSE_MODEL")
    parser.add_argument("lessons", nargs="*", type=int, metavar="LESSON", help="default: all")
    parser.add_argument("--into", type=Path, default=RUNS, metavar="DIR")
    return parser.parse_args()


def main() -> None:
    args = arguments(__doc__)
    print(
        "| Lesson | Ends cleanly | Seconds | Main result | Notes shown |\n|---|---|---:|---|---:|"
    )
    for lesson in lessons():
        if lesson.number in args.lessons or (not args.lessons and uses_a_model(lesson)):
            print(row(lesson, run_of(lesson, args.model, args.into)), flush=True)


if __name__ == "__main__":
    main()
