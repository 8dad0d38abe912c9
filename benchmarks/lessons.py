"""Time each lesson against the floor: a notebook whose only cell is `import langchain.agents`.

Every time includes starting and stopping a fresh kernel. Exits with 1 if a bar is missed.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from course_utils.language import languages
from course_utils.lessons.catalogue import lesson_paths
from course_utils.lessons.notebooks import read_notebook
from course_utils.lessons.running import execute
from course_utils.paths import NOTEBOOKS
from course_utils.postgres import why_no_postgres
from course_utils.settings import OFFLINE_SETTINGS

LESSONS_BETWEEN_FLOORS = 5  # so that the floor sees the same drift in load as the lessons
# What is measured, over which lessons, and the most that it may be, in floors.
BARS: list[tuple[str, Callable[[list[float]], float], range, float]] = [
    ("Median lesson", median, range(100), 1.3),
    ("Slowest of lessons 19-21", max, range(19, 22), 4.0),
    ("Slowest of lessons 22-25", max, range(22, 26), 6.0),
    ("Slowest of lessons 26-31", max, range(26, 32), 3.0),
    ("Whole course, per lesson", mean, range(100), 2.0),
]
IMPORT_BAR = 1 / 20


def seconds_to_run(notebook: NotebookNode, language: str = "") -> float:
    began = time.perf_counter()
    execute(notebook, NOTEBOOKS, OFFLINE_SETTINGS | {"COURSE_LANG": language})
    return time.perf_counter() - began


def seconds_for_floor() -> float:
    return seconds_to_run(new_notebook(cells=[new_code_cell("import langchain.agents")]))


def seconds_to_import() -> float:
    """Time a whole Python process, start-up included."""
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import course_utils"], check=True)
    return time.perf_counter() - began


def measure(lessons: list[Path], repeats: int) -> tuple[float, dict[Path, float]]:
    seconds_for_floor()  # warms the disk cache
    floors = []
    times: dict[Path, list[float]] = {path: [] for path in lessons}
    for turn, path in enumerate(lessons * repeats):
        if turn % LESSONS_BETWEEN_FLOORS == 0:
            floors.append(seconds_for_floor())
        times[path].append(seconds_to_run(read_notebook(path)))
    floors.append(seconds_for_floor())
    return median(floors), {path: median(runs) for path, runs in times.items()}


def compare_languages(lessons: list[Path], repeats: int) -> None:
    """Run each lesson in each language in turn, so that drift falls on all."""
    totals = dict.fromkeys(languages(), 0.0)
    for path in lessons * repeats:
        for code in totals:
            totals[code] += seconds_to_run(read_notebook(path), code) / repeats
    print(*(f"{code}: {seconds:.1f} s" for code, seconds in totals.items()), sep="\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="lessons to time; default: all")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each; the median counts")
    parser.add_argument("--languages", action="store_true", help="compare the editions instead")
    args = parser.parse_args()
    lessons = [p for p in lesson_paths() if not args.numbers or int(p.name[:2]) in args.numbers]
    if why_no_postgres():
        print("Lesson 23 is left out: there is no PostgreSQL with pgvector.\n")
        lessons = [path for path in lessons if path.stem != "23_postgres"]
    if args.languages:
        compare_languages(lessons, args.repeats)
        return 0

    floor, seconds = measure(lessons, args.repeats)
    print(f"| Notebook | Seconds | Floors |\n|---|---:|---:|\n| the floor | {floor:.2f} | 1.00 |")
    for path, taken in seconds.items():
        print(f"| {path.stem} | {taken:.2f} | {taken / floor:.2f} |")

    ratios = {int(path.name[:2]): taken / floor for path, taken in seconds.items()}
    results = [
        (title, summary(measured), bar)
        for title, summary, numbers, bar in BARS
        if (measured := [ratios[number] for number in numbers if number in ratios])
    ]
    import_ratio = median(seconds_to_import() for _ in range(9)) / floor
    results.append(("`import course_utils`", import_ratio, IMPORT_BAR))
    print("\n| Measure | Floors | Bar | Met |\n|---|---:|---:|---|")
    for title, ratio, bar in results:
        print(f"| {title} | {ratio:.2f} | {bar:g} | {'yes' if ratio <= bar else 'NO'} |")
    return int(any(ratio > bar for _, ratio, bar in results))


if __name__ == "__main__":
    sys.exit(main())
