"""Which file a local model's name means, and where downloaded files are kept."""

import re
from pathlib import Path

from platformdirs import user_cache_path

from course_utils.errors import CourseError
from course_utils.language import _
from course_utils.paths import COURSE_ROOT
from course_utils.settings import env_file

SHORT_NAMES = {
    "": "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf",
    "small": "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf",
}
BUNDLED = COURSE_ROOT / "models"  # present in a folder made by `course bundle --model`
HUB_FILE = re.compile(r"\w[\w.-]*(/\w[\w.+-]*){2,}", re.ASCII)  # OWNER/REPO/FILE


def stored(hub_file: str) -> Path:
    """Return where a file of Hugging Face is kept, whether or not it is there yet."""
    if (BUNDLED / hub_file).is_file():
        return BUNDLED / hub_file
    return user_cache_path("langgraph-course", appauthor=False) / "models" / hub_file


def locate(name: str) -> tuple[Path, str]:
    """Return the path for what follows `local:` and, if it is on Hugging Face, its name there."""
    name = SHORT_NAMES.get(name.lower(), name.strip("\"'"))
    if not name.lower().endswith(".gguf"):
        raise CourseError(
            _(
                "local:{name} names no GGUF file. Use local, local:small, "
                "local:OWNER/REPO/FILE.gguf or local:PATH.gguf."
            ).format(name=name)
        )
    given = Path(name).expanduser()
    for folder in ((env_file() or Path.cwd() / ".env").parent, Path.cwd(), BUNDLED):
        if (folder / given).is_file():
            return (folder / given).absolute(), ""
    return (stored(name), name) if HUB_FILE.fullmatch(name) else (given, "")


def chat_file(name: str) -> Path:
    """Return the GGUF file that `local:NAME` means. This never downloads."""
    path, on_hub = locate(name)
    if not path.is_file() and on_hub:
        command = f"course model local:{name}".rstrip(":")
        raise CourseError(
            _("{name} is not downloaded yet. In a terminal, run `{command}`.").format(
                name=path.name, command=command
            )
        )
    if not path.is_file():
        raise CourseError(
            _("There is no model file at {path}. Correct the path in COURSE_MODEL.").format(
                path=path
            )
        )
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise CourseError(
                _(
                    "{path} is not a GGUF model; it may be a web page or a link to one. Delete it, "
                    "and fetch the .gguf file itself."
                ).format(path=path)
            )
    return path
