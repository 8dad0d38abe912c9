"""The nearest `.env`, as people really write and save it."""

import io
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from course_utils.errors import CourseError
from course_utils.files import decode, write_atomically
from course_utils.language import _

# Quotes as a word processor curls them, and the invisible marks that ride along with a paste.
_RETYPED = str.maketrans(
    "“”„「」‘’`", '"""""\'\'\'', "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x1a"
)
_SHELL_PREFIX = re.compile(r"^(?:set\s+|\$env:)", re.IGNORECASE)


def env_file() -> Path | None:
    """Return the nearest `.env`, in the current folder or above it."""
    here = Path.cwd()
    # Notepad adds ".txt" to the name, and Explorer then hides it.
    paths = (folder / name for folder in (here, *here.parents) for name in (".env", ".env.txt"))
    return next((path for path in paths if os.path.isfile(path)), None)


def read_lines(path: Path) -> list[str]:
    try:
        text = decode(path.read_bytes())[0]
    except OSError as error:
        raise CourseError(
            _("Cannot read {path}: {strerror}. Check its permissions.").format(
                path=path, strerror=error.strerror
            )
        ) from None
    if text.startswith("{\\rtf"):
        raise CourseError(
            _("{path} was saved as rich text. Save it again as plain text.").format(path=path)
        )
    # PowerShell's >> appends UTF-16 to a UTF-8 file. Without its zeros, such a line reads alike.
    return text.replace("\0", "").splitlines(keepends=True)


def bindings(line: str) -> Iterator[Binding]:
    """Parse one line, so that an unclosed quote cannot swallow the settings after it."""
    return parse_stream(io.StringIO(_SHELL_PREFIX.sub("", tidy(line))))


def tidy(text: str) -> str:
    """Undo what input methods and pasting do: full-width signs, odd spaces, curly quotes."""
    return unicodedata.normalize("NFKC", text).translate(_RETYPED).strip()


def write_settings(values: Mapping[str, str]) -> Path:
    """Set these and keep every other line. An empty value turns its line into a comment."""
    path = env_file() or Path(".env").resolve()
    lines = read_lines(path) if path.exists() else []
    end = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    lines = [line if line.endswith(("\n", "\r")) else line + end for line in lines]
    for name, value in values.items():
        if not re.fullmatch(r"[^\s#'\"]*", value):
            value = "'{}'".format(value.replace("\\", "\\\\").replace("'", "\\'"))
        found = [i for i, line in enumerate(lines) for b in bindings(line) if _sets(b, name)]
        if not value:
            lines = [f"# {line}" if i in found else line for i, line in enumerate(lines)]
        elif found:
            lines[found[-1]] = f"{name}={value}{end}"
        else:
            lines.append(f"{name}={value}{end}")
    write_atomically(path, "".join(lines).encode(), private=True)
    return path


def _sets(binding: Binding, name: str) -> bool:
    return (binding.key or "").upper() == name
