"""Time and peak memory from a PDF to an index: the course's way beside the plain library calls.

Run `python -m benchmarks.documents [PAGES...]`. Each measurement has a process of its own. Both
ways share a splitter and an embedder of 1,024 numbers a chunk: a dense one, as a hosted model is,
and then the offline one, whose numbers are mostly zero.
"""

import multiprocessing
import random
import sys
import tempfile
import textwrap
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import pymupdf
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_text_splitters import RecursiveCharacterTextSplitter

from course_utils import data_path, load_documents
from course_utils.documents.index import FAISS, build_index
from course_utils.offline.embeddings import WordEmbeddings

PARAGRAPHS_PER_PAGE = 10


def write_book(path: Path, pages: int) -> None:
    """Fill pages with paragraphs drawn from the handbook."""
    handbook = data_path("sources/handbook.md").read_text(encoding="utf-8")
    paragraphs = [textwrap.fill(line, 95) for line in handbook.splitlines() if len(line) > 200]
    chance = random.Random(0)
    with pymupdf.open() as book:
        for _ in range(pages):
            text = "\n\n".join(chance.sample(paragraphs, PARAGRAPHS_PER_PAGE))
            book.new_page().insert_text((60, 50), text, fontsize=10)
        book.save(path, deflate=True)


def peak_megabytes() -> float:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 2**20
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(kind: str, way: str, path: Path) -> tuple[int, float, float]:
    """Return the number of chunks, the seconds taken (imports apart) and the peak memory."""
    warnings.filterwarnings("ignore", ".*being sunset")
    from langchain_community.document_loaders import PyMuPDFLoader

    split = RecursiveCharacterTextSplitter(chunk_size=500, chunk_overlap=50).split_documents
    embedder = DeterministicFakeEmbedding(size=1024) if kind == "dense" else WordEmbeddings()
    start = time.perf_counter()
    if way == "plain":
        index = FAISS.from_documents(split(PyMuPDFLoader(path).load()), embedder)
    else:
        index = build_index(split(load_documents(path)), embedder)
    return index.index.ntotal, time.perf_counter() - start, peak_megabytes()


def in_new_process(function: Any, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    print("| Pages | Embedder | Way | Chunks | Seconds | ms a page | Peak memory, MB |")
    print("|---:|---|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for pages in map(int, sys.argv[1:] or ["300", "3000"]):
            path = Path(folder, f"{pages}.pdf")
            in_new_process(write_book, path, pages)  # a child inherits its parent's peak
            for kind, way in product(("dense", "offline"), ("plain", "course")):
                chunks, seconds, peak = in_new_process(measure, kind, way, path)
                print(
                    f"| {pages:,} | {kind} | {way} | {chunks:,} | {seconds:.1f} "
                    f"| {1000 * seconds / pages:.1f} | {peak:,.0f} |"
                )


if __name__ == "__main__":
    main()
