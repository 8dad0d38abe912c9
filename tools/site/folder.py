"""Write the site to a folder, replacing nothing but what an earlier build left there."""

import hashlib
import json
import shutil
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.files import write_atomically
from course_utils.language import _

RECORD = ".course-site.json"
LEFT_BY_FILE_MANAGERS = {".DS_Store", "Thumbs.db", "desktop.ini"}


def require_ours(folder: Path) -> list[str]:
    """Return the files of the earlier build. Refuse a folder with any other, or an edited one."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(_("{path} is a file. Name a new or empty folder.").format(path=folder))
    built, present = _recorded(folder), []
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not path.is_symlink() and (
            path.is_dir() or path.name in LEFT_BY_FILE_MANAGERS or (name == RECORD and built)
        ):
            continue
        if name not in built or path.is_symlink() or _digest(path) != built[name]:
            raise CourseError(
                _(
                    "{folder} holds {name}, which is not from this command or was edited. "
                    "Nothing was changed. Move that file away, or name a new or empty folder."
                ).format(folder=folder, name=name)
            )
        present.append(name)
    return present


def publish(draft: Path, folder: Path) -> None:
    for name in require_ours(folder):
        (folder / name).unlink()
    files = {
        path.relative_to(draft).as_posix(): _digest(path)
        for path in sorted(draft.rglob("*"))
        if path.is_file()
    }
    # The record goes first, so that the next build can replace a copy that was interrupted.
    write_atomically(folder / RECORD, json.dumps({"format": 1, "files": files}).encode())
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(draft / name, folder / name)


def _recorded(folder: Path) -> dict[str, str]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return dict(record["files"]) if record["format"] == 1 else {}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
