"""Time a clean build of the site and the slides, in every language: python -m benchmarks.site"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from course_utils.files import files_under
from course_utils.language import languages
from course_utils.paths import COURSE_ROOT


def build() -> tuple[float, int]:
    """Return the seconds that the whole command takes, and the bytes that it writes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "tools.site", folder]
        began = time.perf_counter()
        subprocess.run(command, cwd=COURSE_ROOT, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - began
        return seconds, sum(path.stat().st_size for path in files_under(Path(folder)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="builds; the median counts")
    seconds, sizes = zip(*(build() for _ in range(parser.parse_args().repeats)), strict=True)
    print("| Languages | Seconds | Fastest to slowest | MB |\n|---|---:|---:|---:|")
    spread = f"{min(seconds):.0f} to {max(seconds):.0f}"
    print(f"| {', '.join(languages())} | {median(seconds):.0f} | {spread} | {sizes[0] / 1e6:.0f} |")


if __name__ == "__main__":
    main()
