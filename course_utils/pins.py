"""The pinned packages, as `.ci/pin` writes them."""

from packaging.requirements import Requirement

from course_utils.paths import COURSE_ROOT

CORE, EXTRAS = COURSE_ROOT / "requirements.txt", COURSE_ROOT / "requirements-extras.txt"


def core_pins() -> list[Requirement]:
    """Return what every learner needs."""
    return [pin for pin, _ in _read(CORE.read_text(encoding="utf-8"))]


def extra_pins(*parts: str) -> list[Requirement]:
    """Return what these parts add: test, local, dev or installers."""
    return [pin for pin, users in _read(EXTRAS.read_text(encoding="utf-8")) if users & set(parts)]


def _read(text: str) -> list[tuple[Requirement, set[str]]]:
    lines = (line.partition("#") for line in text.splitlines())
    return [(Requirement(pin.strip()), set(note.split())) for pin, _, note in lines if pin.strip()]
