"""Time `python start.py` against a plain `pip install -r requirements.txt`.

Both start with empty caches and use the same index. start.py's time includes making .venv,
fetching uv and making the working copy; pip's is the install alone. Exits with 1 above half.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from course_utils.cli.bundle import copy_course

BAR = 0.5


def seconds_to_run(folder: Path, *command: str | Path) -> float:
    env = os.environ | {
        f"{tool}_CACHE_DIR": str(folder / f"{tool}-cache") for tool in ("PIP", "UV")
    }
    began = time.perf_counter()
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True)
    if result.returncode:
        sys.exit(result.stderr.decode(errors="replace"))
    return time.perf_counter() - began


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        ours, plain = Path(scratch, "ours"), Path(scratch, "plain")
        copy_course(ours)
        copy_course(plain)
        first = seconds_to_run(ours, sys.executable, "start.py", "init")
        second = seconds_to_run(ours, sys.executable, "start.py", "init")
        seconds_to_run(plain, sys.executable, "-m", "venv", ".venv")
        python = plain / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        pip = seconds_to_run(plain, python, "-m", "pip", "install", "-r", "requirements.txt")
    print("| Set-up | Seconds | Share of pip's time |\n|---|---:|---:|")
    for title, seconds in [
        ("`pip install -r requirements.txt`", pip),
        (f"`python start.py init`, first run (bar: {BAR})", first),
        ("`python start.py init`, second run", second),
    ]:
        print(f"| {title} | {seconds:.1f} | {seconds / pip:.2f} |")
    return int(first / pip > BAR)


if __name__ == "__main__":
    sys.exit(main())
