"""What loading a PDF costs: python -m benchmarks.reading [OTHER_CHECKOUT]

Each row is a fresh process, timed in processor seconds without its imports, on Linux. Given
another checkout of the course, it reads the same prose with that one too.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pymupdf

from benchmarks.documents import in_new_process, write_book
from course_utils.paths import COURSE_ROOT

MEASURE = """
import sys, time
from course_utils import load_documents
load_documents(sys.argv[2])  # one page of the same kind, for the imports
began = time.process_time()
pages = len(load_documents(sys.argv[1]))
seconds = time.process_time() - began
with open("/proc/self/status", encoding="ascii") as status:
    peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
print(f"{pages:,} | {seconds:.2f} | {1000 * seconds / pages:.2f} | {peak:.0f} |")
"""


def write_tables(path: Path, pages: int) -> None:
    """Thirty rows a page, drawn column by column, so that each page needs the layout model."""
    with pymupdf.open() as book:
        for _ in range(pages):
            page = book.new_page()
            for column in range(4):
                for row in range(30):
                    text = str(row * column) if column else f"Room {row}"
                    page.insert_text((72 + 110 * column, 80 + 20 * row), text, fontsize=10)
        book.save(path, deflate=True)


def main() -> None:
    checkouts = [COURSE_ROOT, *map(Path, sys.argv[1:])]
    print("| Kind | Checkout | Pages | Seconds | ms a page | Peak MB |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one.pdf"), Path(folder, "many.pdf")
        for kind, write, pages in ("prose", write_book, 300), ("tables", write_tables, 2):
            in_new_process(write, one, 1)
            for count in (pages, 10 * pages):
                in_new_process(write, many, count)
                for root in checkouts if kind == "prose" else checkouts[:1]:
                    print(f"| {kind} | {root.name} | ", end="", flush=True)
                    env = os.environ | {"PYTHONPATH": str(root)}
                    command = [sys.executable, "-P", "-c", MEASURE, str(many), str(one)]
                    subprocess.run(command, env=env, check=True, stderr=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
