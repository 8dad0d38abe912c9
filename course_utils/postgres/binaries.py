"""Finds and runs PostgreSQL's own programs."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from course_utils.errors import CourseError
from course_utils.language import _

NOBODY = 65534  # PostgreSQL refuses to run as root, so root lends it this account
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0

# Debian and Homebrew keep the server's programs off PATH.
_OFF_PATH = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "Program Files/PostgreSQL/*/bin",
)
# Where each kind of installation keeps extensions, seen from the folder above its programs.
_EXTENSIONS = (
    "share/extension",
    "share/postgresql/extension",
    "share/postgresql@*/extension",
    "../../../share/postgresql/{name}/extension",  # Debian
    "../../../share/{parent}/extension",  # Homebrew
)


def find_binaries() -> Path | None:
    """Return the `bin` folder of the first installation that also has pgvector."""
    prefix = Path(sys.prefix)
    folders = [*map(Path, os.get_exec_path()), prefix / "bin", prefix / "Library" / "bin"]
    for pattern in _OFF_PATH:
        folders += sorted(Path(prefix.anchor).glob(pattern), reverse=True)
    for folder in folders:
        if initdb := shutil.which("initdb", path=folder):
            binaries = Path(initdb).resolve().parent
            if _has_pgvector(binaries.parent):
                return binaries
    return None


def _has_pgvector(home: Path) -> bool:
    places = (place.format(name=home.name, parent=home.parent.name) for place in _EXTENSIONS)
    return any(any(home.glob(f"{place}/vector.control")) for place in places)


def run(program: Path, *arguments: str | Path) -> None:
    """Run one of the programs to its end, and raise with what it said if it fails."""
    account: dict[str, Any] = {}
    if IS_ROOT:
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    # PGPORT, PGDATA and the like describe some other server.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    # A file, not a pipe: on Windows the server inherits a pipe and holds it open for ever.
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.call(
                [program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=program.anchor,
                env=environment | {"LC_ALL": "C"},
                **account,
            )
        except OSError as error:
            status, said = 1, str(error)
        else:
            output.seek(0)
            said = output.read().decode(errors="replace").strip()
    if status:
        fix = _("Set COURSE_POSTGRES_URL to use a server of your own.")
        if IS_ROOT:
            fix = _(
                "For root, the server runs as `nobody`, who must be able to reach its programs and "
                "the temporary folder: keep both outside root's home. {fix}"
            ).format(fix=fix)
        raise CourseError(
            _("PostgreSQL's {name} failed: {said}\n{fix}").format(
                name=program.name, said=said, fix=fix
            )
        )
