"""Listing and writing files."""

import os
import re
from pathlib import Path

LEFTOVER = re.compile(r"\..*|__pycache__|concierge-data")


def write_atomically(path: Path, content: bytes) -> None:
    """Write the whole file or, if interrupted, leave the old one."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def files_under(folder: Path) -> list[Path]:
    """Return a folder's files, without caches, the service's data or hidden files like `.env`."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(map(LEFTOVER.fullmatch, path.relative_to(folder).parts))
    ]
