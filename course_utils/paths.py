"""Where the course's files are, in a checkout and in an installed wheel."""

from pathlib import Path

from course_utils.errors import CourseError
from course_utils.language import _

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries notebooks/ and data/ inside the package; a checkout has them beside it.
COURSE_ROOT = _PACKAGE / "_course" if (_PACKAGE / "_course").is_dir() else _PACKAGE.parent
NOTEBOOKS = COURSE_ROOT / "notebooks"
DATA = COURSE_ROOT / "data"


def data_path(name: str) -> Path:
    """Return the path of a file in the course's `data/` folder."""
    path = DATA / name
    if not path.exists():
        known = ", ".join(sorted(entry.name for entry in DATA.iterdir()))
        raise CourseError(
            _("The course has no data file called {name!r}. Choose from: {known}.").format(
                name=name, known=known
            )
        )
    return path
