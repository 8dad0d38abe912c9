"""Bring a lesson that the learner has worked in up to date, cell by cell.

Three versions meet: `base` is what the course last gave them (a digest for each cell id), `theirs`
is their file, and `ours` is the course's lesson now.
"""

import ast
import builtins
import hashlib
import re
from contextlib import suppress
from typing import Any

Cell = dict[str, Any]  # as in the file; nbformat would take a second to import
Digests = dict[str, str]
CHECK = re.compile(r"^(\w+)\.check\(", re.MULTILINE)


def source_of(cell: Cell) -> str:
    return "".join(cell["source"])


def digests(cells: list[Cell]) -> Digests:
    """Of each cell's text alone: running or opening a lesson changes only what is around it."""
    return {cell["id"]: hashlib.sha256(source_of(cell).encode()).hexdigest()[:12] for cell in cells}


def merge(base: Digests, theirs: list[Cell], ours: list[Cell]) -> list[Cell] | None:
    """Return our cells with the learner's own among them, or None if they may not fit."""
    have, want = digests(theirs), digests(ours)
    kept_in_order = [id_ for id_ in have if id_ in base] == [id_ for id_ in base if id_ in have]
    if len(have) != len(theirs) or not kept_in_order or len(have.keys() & base) < len(base) / 2:
        return None  # rearranged, or saved by a program that makes new ids
    own = {id_ for id_ in have if have[id_] not in (base.get(id_), want.get(id_))}

    # A cell that the course lacks stays after the cell that it followed.
    followers: dict[str | None, list[Cell]] = {}
    anchor = None
    for cell in theirs:
        if cell["id"] in want:
            anchor = cell["id"]
        elif cell["id"] in own:
            followers.setdefault(anchor, []).append(cell)
    merged, by_id = followers.get(None, []), {cell["id"]: cell for cell in theirs}
    for cell in ours:
        id_ = cell["id"]
        if id_ in own or have.get(id_) == want[id_]:
            merged.append(by_id[id_])  # with its outputs
        elif id_ in have or id_ not in base:  # otherwise the learner deleted it
            merged.append(cell)
        merged += followers.get(id_, [])

    if _code(merged) == _code(theirs):
        return merged
    # Their version of a teaching cell was made for the code around it, which has now changed.
    clash = any(base[id_] != want.get(id_) for id_ in own & base.keys() & _teaching_code(theirs))
    return None if clash or _undefined(merged) - _undefined(theirs) - _undefined(ours) else merged


def _code(cells: list[Cell]) -> list[str]:
    return [source_of(cell) for cell in cells if cell["cell_type"] == "code"]


def _teaching_code(cells: list[Cell]) -> set[str]:
    # In any language, the exercises are the section that holds the first check.
    check = next((i for i, c in enumerate(cells) if CHECK.search(source_of(c))), None)
    before = enumerate(cells[:check] if check else [])
    end = max((i for i, c in before if re.search(r"(?m)^## ", source_of(c))), default=None)
    return {cell["id"] for cell in cells[:end] if cell["cell_type"] == "code"}


def _undefined(cells: list[Cell]) -> set[str]:
    """Names that the code reads and nowhere sets."""
    read: set[str] = set()
    defined = set(dir(builtins))
    for source in _code(cells):
        with suppress(SyntaxError, ValueError):  # an answer in the making, or a magic
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Name):
                    (read if isinstance(node.ctx, ast.Load) else defined).add(node.id)
                else:
                    defined |= {getattr(node, key, "") for key in ("name", "asname", "arg")}
    return read - defined
