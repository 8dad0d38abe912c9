"""Remake data/recordings/ from the cells tagged `recorded`, as a real model runs them.

python -m tools.record local:PATH.gguf [LESSON ...] [--into DIR]
"""

import json
from pathlib import PurePath

from benchmarks.real_model import Run, arguments, cells_to_run, fingerprint, run_of, tagged
from course_utils.files import write_atomically
from course_utils.lessons.catalogue import lessons
from course_utils.paths import DATA


def recording_of(run: Run) -> bytes:
    [cell] = tagged(run, "recorded")
    if not cell["outputs"] or any("traceback" in output for output in cell["outputs"]):
        raise SystemExit(f"The cell to record did not run to its end: {run['error']}")
    recording = {
        "model": PurePath(run["model"].removeprefix("local:")).name.removesuffix(".gguf"),
        "code": fingerprint(cell["source"]),
        "outputs": [each.get("data") or {"text/plain": each["text"]} for each in cell["outputs"]],
    }
    return f"{json.dumps(recording, indent=1, ensure_ascii=False)}\n".encode()


def main() -> None:
    args = arguments(__doc__)
    for lesson in lessons():
        wanted = not args.lessons or lesson.number in args.lessons
        if wanted and tagged({"cells": cells_to_run(lesson)}, "recorded"):
            path = DATA / "recordings" / f"{lesson.number:02}.json"
            write_atomically(path, recording_of(run_of(lesson, args.model, args.into)))
            print(f"Wrote {path}")


if __name__ == "__main__":
    main()
