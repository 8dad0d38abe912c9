"""Search a folder by its words, with SQLite's BM25. It needs no embedding model."""

import logging
import re
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

from langchain_text_splitters import RecursiveCharacterTextSplitter

from agent_service.errors import SetupError

SPLITTER = RecursiveCharacterTextSplitter(
    ["\n\n", "\n", "。", ". ", " ", ""], "end", chunk_size=500, chunk_overlap=50
)


class Library:
    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()  # tools run in several threads
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute(
            "CREATE VIRTUAL TABLE chunks USING fts5(words, passage UNINDEXED, tokenize=porter)"
        )
        for label, text in pages_in(folder):
            rows = [
                (" ".join(words(each)), f"[{label}]\n{each}") for each in SPLITTER.split_text(text)
            ]
            self._index.executemany("INSERT INTO chunks VALUES (?, ?)", rows)

    def search(self, query: str, k: int = 3) -> list[str]:
        """Return the best passages, each under the label that cites it."""
        any_word = " OR ".join(f'"{word}"' for word in words(query)[:100]) or '""'
        sql = "SELECT passage FROM chunks WHERE words MATCH ? ORDER BY rank LIMIT ?"
        with self._lock:
            return [passage for (passage,) in self._index.execute(sql, (any_word, k))]


def words(text: str) -> list[str]:
    """Chinese has no spaces, so each pair of neighbouring characters counts as a word."""
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
    return pairs + re.findall(r"[^\W\u4e00-\u9fff]+", text)


def pages_in(folder: Path) -> Iterator[tuple[str, str]]:
    if not folder.is_dir():
        raise SetupError(f"There is no folder {folder}. Make it, and put your documents in it.")
    for path in sorted(path for path in folder.rglob("[!.]*") if path.is_file()):
        name = path.relative_to(folder).as_posix()
        if any(part.startswith(".") for part in name.split("/")):
            continue  # such as Jupyter's second copies
        for label, text in read(path, name):
            if text.strip():
                yield label, text
            else:
                logging.warning("Skipped %s: it is not Markdown, text or a PDF with text.", label)


def read(path: Path, name: str) -> list[tuple[str, str]]:
    try:
        if path.suffix.lower() == ".pdf":
            from pypdf import PdfReader

            pages = enumerate(PdfReader(path).pages, 1)
            return [(f"{name}, page {number}", page.extract_text()) for number, page in pages]
        is_text = path.suffix.lower() in (".md", ".txt")
        return [(name, path.read_text(encoding="utf-8-sig") if is_text else "")]
    except Exception as error:
        fix = "Save text as UTF-8, and a PDF with no password."
        raise SetupError(f"Cannot read {path} ({error}). {fix}") from None
