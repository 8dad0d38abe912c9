"""Listing, decoding and writing files."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO
from uuid import uuid4

LEFTOVER = re.compile(r"\..*|__pycache__|concierge-data")
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# What "ANSI" means on Windows in China, the West, Taiwan, Japan and Russia.
LEGACY = ["gb18030", "cp1252", "cp950", "cp932", "cp1251"]


def decode(data: bytes) -> tuple[str, str | None]:
    """Return a file's text and its encoding, which is None if the bytes do not look like text."""
    from chardet import detect

    encoding = detect(
        data,
        include_encodings=UNICODE + LEGACY,
        max_bytes=len(data) + 1,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    return data.decode(encoding or "utf-8", errors="replace"), encoding


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` whole or, if interrupted, not at all."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.tmp")  # beside it: a rename is one step within a disk
    try:
        with open(draft, "wb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    with replacing(path, private) as file:
        file.write(content)


def files_under(folder: Path) -> list[Path]:
    """Return a folder's files, without caches, the service's data or hidden files like `.env`."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(map(LEFTOVER.fullmatch, path.relative_to(folder).parts))
    ]
