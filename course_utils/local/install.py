"""Get a computer ready for local models: the packages, and the files that a setting needs."""

import importlib
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.local.embeddings import DEFAULT_MODEL, files_of
from course_utils.paths import COURSE_ROOT
from course_utils.pins import extra_pins


def install_packages() -> None:
    """Install the `local` extra, if it is missing."""
    if find_spec("xllamacpp") and find_spec("fastembed"):
        return
    print(_("Installing the packages that run local models..."), flush=True)
    if Path(sys.prefix).resolve() == (COURSE_ROOT / ".venv").resolve():
        command = [str(COURSE_ROOT / "start.py"), "add", "local"]  # it knows mirrors and bundles
    else:
        if not find_spec("pip"):  # uv makes environments without pip
            subprocess.call([sys.executable, "-m", "ensurepip"])
        command = ["-m", "pip", "install", "--only-binary=:all:", *map(str, extra_pins("local"))]
    if subprocess.call([sys.executable, *command]):
        raise CourseError(
            _("The install failed; its error is above. docs/install.md covers mirrors.")
        )
    importlib.invalidate_caches()


def embedder_files(name: str) -> list[str]:
    install_packages()  # fastembed knows which files each model has
    return files_of(name or DEFAULT_MODEL)
