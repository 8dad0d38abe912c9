"""`course init`: the learner's own copy of the lessons, which an update never overwrites."""

import argparse
import hashlib
import json
from collections import defaultdict
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.files import files_under, write_atomically
from course_utils.lessons.links import relink
from course_utils.lessons.notebooks import notebook_bytes, read_notebook
from course_utils.passes import MANIFEST, enclosing_working_copy
from course_utils.paths import COURSE_ROOT, NOTEBOOKS

FORMAT = 1
# What became of a file, as the report words it.
ADDED = "Added"
UPDATED = "Updated"
REMOVED = "Removed, as the course no longer has them"
KEPT = "Kept, as you changed them"
KEPT_BEHIND = "Kept, as you changed them (to get the course's newer version, rename yours)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="default: my-course")


def run(args: argparse.Namespace) -> int:
    update_and_report(args.folder or default_folder())
    return 0


def default_folder() -> Path:
    return enclosing_working_copy() or Path("my-course").resolve()


def update_and_report(folder: Path) -> None:
    is_new = not (folder / MANIFEST).exists()
    changes = update(folder)
    print(f"{'Made your' if is_new else 'Your'} working copy: {folder.resolve()}")
    for change, names in changes.items():
        if not (is_new and change == ADDED):
            print(f"{change}:", *names, sep="\n  ")


def update(folder: Path) -> dict[str, list[str]]:
    """Bring the files that the learner has not touched up to date, and say what became of each."""
    folder = folder.resolve()
    if folder.is_file():
        raise CourseError(f"{folder} is a file. Name a folder for the working copy.")
    if folder == COURSE_ROOT or any(map(folder.is_relative_to, (NOTEBOOKS, COURSE_ROOT / "docs"))):
        raise CourseError(f"{folder} holds the course's originals. Use another folder.")
    written = read_manifest(folder)
    contents = course_contents()
    changes = defaultdict(list)
    for name in sorted(contents.keys() | written.keys()):
        path = folder / name
        theirs = digest(path.read_bytes()) if path.is_file() else None
        ours = digest(contents[name]) if name in contents else None
        if theirs not in (None, ours, written.get(name)):
            changes[KEPT if ours in (None, written.get(name)) else KEPT_BEHIND].append(name)
        elif ours is None:
            del written[name]
            if theirs:
                path.unlink()
                changes[REMOVED].append(name)
        else:
            written[name] = ours
            if theirs != ours:
                write_atomically(path, contents[name])
                changes[UPDATED if theirs else ADDED].append(name)
    manifest = json.dumps({"format": FORMAT, "files": written}, indent=1, sort_keys=True)
    write_atomically(folder / MANIFEST, manifest.encode("utf-8"))
    return changes


def read_manifest(folder: Path) -> dict[str, str]:
    """Return the digest of each file as we last wrote it. If that is lost, assume nothing."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    match manifest:
        case {"format": int(version)} if version > FORMAT:
            raise CourseError(f"A newer course made {folder}. Update the course, then try again.")
        case {"format": 1, "files": dict(files)}:
            return {n: d for n, d in files.items() if (folder / n).resolve().is_relative_to(folder)}
    return {}


def course_contents() -> dict[str, bytes]:
    """Return every file of a fresh working copy: notebooks/ at its top level, beside docs/."""
    sources = [*files_under(NOTEBOOKS), *files_under(COURSE_ROOT / "docs")]
    sources += [path for name in ("README.md", ".env.example") for path in COURSE_ROOT.glob(name)]
    names = [path.relative_to(COURSE_ROOT).as_posix() for path in sources]
    new_place = {name: name.removeprefix("notebooks/") for name in names}
    return {new_place[name]: content_for_learner(name, new_place) for name in names}


def content_for_learner(name: str, new_place: dict[str, str]) -> bytes:
    path = COURSE_ROOT / name
    if path.suffix == ".md":
        return relink(path.read_text(encoding="utf-8"), name, new_place).encode("utf-8")
    if path.suffix != ".ipynb":
        return path.read_bytes()
    notebook = read_notebook(path)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        else:
            cell.source = relink(cell.source, name, new_place)
    return notebook_bytes(notebook)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
