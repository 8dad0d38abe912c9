"""A process that waits for its owner to end, however that happens, and then tidies up.

`atexit` does not run in a killed kernel, but the system always closes a dead process's pipes.
So the keeper reads its job from a pipe, and acts when the pipe closes.
"""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.postgres.binaries import run

# A kernel that shuts down kills its children first, so the keeper is started by a go-between
# that exits at once.
_GO_BETWEEN = "import subprocess, sys; subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=1)"
_KEEPER = f"import json, sys; from {__name__} import tidy; tidy(**json.load(sys.stdin))"


def hire(**job: str) -> subprocess.Popen[bytes]:
    """Start a keeper that will call `tidy(**job)`. `communicate()` makes it do so now."""
    keeper = subprocess.Popen(
        [sys.executable, "-c", _GO_BETWEEN, sys.executable, "-c", _KEEPER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(__file__).parents[2],
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert keeper.stdin
    keeper.stdin.write(json.dumps(job).encode())
    keeper.stdin.flush()
    keeper.wait()
    return keeper


def tidy(folder: str, binaries: str = "", url: str = "", schema: str = "") -> None:
    """Stop the throw-away server, or drop our schema from the learner's; then remove `folder`."""
    try:
        if schema:
            from course_utils.postgres.schema import drop_schema

            drop_schema(url, schema)
        else:
            with suppress(CourseError):  # it never started, or has stopped already
                run(Path(binaries, "pg_ctl"), "stop", "-D", Path(folder, "data"), "-m", "immediate")
    finally:
        shutil.rmtree(folder, ignore_errors=True)
