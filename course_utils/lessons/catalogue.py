"""The lessons in order, as `notebooks/catalogue.toml` lists them."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from course_utils.paths import NOTEBOOKS


class Lesson(NamedTuple):
    name: str  # the file's, without .ipynb
    title: str
    part: str
    covers: str
    minutes: int
    builds_on: list[int]

    @property
    def number(self) -> int:
        return int(self.name[:2])

    @property
    def path(self) -> Path:
        return NOTEBOOKS / f"{self.name}.ipynb"


def lessons() -> list[Lesson]:
    entries = tomllib.loads((NOTEBOOKS / "catalogue.toml").read_text(encoding="utf-8"))
    return [Lesson(name, **entry) for name, entry in entries.items()]


def lesson_paths() -> list[Path]:
    return [lesson.path for lesson in lessons()]
