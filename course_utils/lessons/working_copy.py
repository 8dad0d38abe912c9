"""The learner's own copy of the lessons, and updates that never lose an edit."""

import hashlib
import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from course_utils.errors import CourseError
from course_utils.files import files_under, write_atomically
from course_utils.language import ENGLISH, N_, _, language_of_copy
from course_utils.lessons.edition import Edition
from course_utils.lessons.links import relink
from course_utils.lessons.merging import Digests, digests, merge, source_of
from course_utils.lessons.packages import tied_to
from course_utils.passes import MANIFEST
from course_utils.paths import COURSE_ROOT, DATA, NOTEBOOKS

FORMAT = 1
BACKUPS = "before-update"
# What became of a file, as the report words it.
ADDED = N_("Added")
UPDATED = N_("Updated")
MERGED = N_("Updated, keeping your own cells (your files as they were are in before-update/)")
REMOVED = N_("Removed, as the course no longer has them")
KEPT = N_("Kept, as you changed them")
KEPT_BEHIND = N_("Kept, as you changed them (to get the course's newer version, rename yours)")
HELD = N_("Kept, to run with a module that you changed (to update them, rename that module)")


def update(folder: Path, language: str | None = None) -> dict[str, list[str]]:
    """Bring what the learner has not touched up to date, and say what became of each file.

    Another language is an update like any other: only prose changes, so answers stay.
    """
    folder = folder.resolve()
    if folder.is_file():
        raise CourseError(
            _("{folder} is a file. Name a folder for the working copy.").format(folder=folder)
        )
    originals = (NOTEBOOKS, COURSE_ROOT / "docs", COURSE_ROOT / "translations")
    if folder == COURSE_ROOT or any(map(folder.is_relative_to, originals)):
        raise CourseError(
            _("{folder} holds the course's originals. Use another folder.").format(folder=folder)
        )
    written, bases = read_manifest(folder)
    language = language or language_of_copy(folder) or ENGLISH
    contents = course_contents(language)
    names = sorted(contents.keys() | written.keys())
    saved = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    in_copy = {name: digest(content) for name, content in saved.items()}
    in_course = {name: digest(content) for name, content in contents.items()}
    outdated = {
        n for n in written.keys() & saved if in_course.get(n) not in (written[n], in_copy[n])
    }
    edited = {name for name in outdated if in_copy[name] != written[name] and name.endswith(".py")}
    held = (tied_to(edited, saved | contents) & outdated) - edited
    changes = defaultdict(list)
    for name in names:
        if name in held:
            changes[HELD].append(name)
            continue
        path, theirs, ours = folder / name, in_copy.get(name), in_course.get(name)
        change: str | None = None if theirs == ours else UPDATED if theirs else ADDED
        if theirs not in (None, ours, written.get(name)):
            change = KEPT if ours in (None, written.get(name)) else KEPT_BEHIND
            if ours and path.suffix == ".ipynb":
                change = update_lesson(path, bases.get(name, {}), contents[name], change)
        elif ours is None:
            del written[name]
            path.unlink(missing_ok=True)
            change = theirs and REMOVED
        elif change:
            write_atomically(path, contents[name])
        if ours and change not in (KEPT, KEPT_BEHIND):
            written[name] = ours
            if path.suffix == ".ipynb":
                bases[name] = digests(json.loads(contents[name])["cells"])
        if change:
            changes[change].append(name)
    manifest = {"format": FORMAT, "language": language, "files": written, "cells": bases}
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=1).encode("utf-8"))
    return changes


def update_lesson(path: Path, base: Digests, content: bytes, otherwise: str) -> str | None:
    """Merge the course's lesson into the learner's saved one. Return what became of it."""
    saved, ours = path.read_bytes(), json.loads(content)["cells"]
    try:
        notebook = json.loads(saved)
        before = digests(notebook["cells"])
        if list(before.items()) == list(digests(ours).items()):
            return None  # it was only opened or run
        cells = merge(base, notebook["cells"], ours) if base and otherwise != KEPT else None
    except (ValueError, LookupError, TypeError):  # not a notebook that JupyterLab saved
        return otherwise
    if cells is None:
        return otherwise
    if cells == notebook["cells"]:
        return None
    backup = path.parent / BACKUPS / f"{path.stem}-{digest(saved)[:8]}.ipynb"
    write_atomically(backup, saved)
    times = path.stat()
    write_atomically(path, notebook_json(notebook | {"cells": cells}))
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns + 10**9))  # see `last_saved`
    return MERGED


def last_saved(folder: Path) -> str | None:
    """Return the name of the lesson that the learner saved last; an update does not count."""
    written = read_manifest(folder)[0]
    paths = [folder / name for name in written if name.endswith(".ipynb")]
    saved = [p for p in paths if p.is_file() and digest(p.read_bytes()) != written.get(p.name)]
    return max(saved, key=os.path.getmtime).stem if saved else None


def read_manifest(folder: Path) -> tuple[dict[str, str], dict[str, Digests]]:
    """Return the digests of each file and cell as we last wrote them. If lost, assume nothing."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        manifest = None
    # The first release noted no cells, so the course keeps their digests.
    first = json.loads((DATA / "first_release_cells.json").read_bytes())
    match manifest:
        case {"format": int(version)} if version > FORMAT:
            raise CourseError(
                _("A newer course made {folder}. Update the course, then try again.").format(
                    folder=folder
                )
            )
        case {"format": 1, "files": dict(files)}:
            root = folder.resolve()
            inside = {n: d for n, d in files.items() if (root / n).resolve().is_relative_to(root)}
            cells = manifest.get("cells")
            return inside, first | (cells if isinstance(cells, dict) else {})
    return {}, {}


def course_contents(language: str = ENGLISH) -> dict[str, bytes]:
    """Return every file of a fresh working copy: notebooks/ at its top level, beside docs/."""
    sources = [*files_under(NOTEBOOKS), *files_under(COURSE_ROOT / "docs")]
    sources += [path for name in ("README.md", ".env.example") for path in COURSE_ROOT.glob(name)]
    names = [path.relative_to(COURSE_ROOT).as_posix() for path in sources]
    new_place = {name: name.removeprefix("notebooks/") for name in names}
    contents = {new_place[name]: content_for_learner(name, new_place, language) for name in names}
    return contents | {"start.py": (DATA / "working_copy/start.py").read_bytes()}


def content_for_learner(name: str, new_place: dict[str, str], language: str = ENGLISH) -> bytes:
    edition = Edition(language, COURSE_ROOT)
    anchors_in = None if language == ENGLISH else edition.anchors
    if name.endswith(".md"):
        page = edition.page(name, anchored=True)
        return relink(page, name, new_place, COURSE_ROOT, anchors_in).encode()
    if name.startswith("docs/images/"):
        return edition.picture(name)
    if not name.endswith(".ipynb"):
        return (COURSE_ROOT / name).read_bytes()
    notebook = edition.notebook(name)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
        else:
            prose = relink(source_of(cell), name, new_place, COURSE_ROOT, anchors_in)
            cell["source"] = prose.splitlines(True)
    return notebook_json(notebook)


def notebook_json(notebook: dict[str, Any]) -> bytes:
    return f"{json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)}\n".encode()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
