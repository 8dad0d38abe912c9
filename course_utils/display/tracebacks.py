"""In a notebook, a CourseError shows its sentence, and the traceback only on a click."""

import sys
import traceback
from html import escape
from typing import Any

from course_utils.errors import CourseError
from course_utils.language import _


def sentences(error: BaseException) -> str:
    """What went wrong, once for each different error in a group, with CourseErrors first."""
    leaves = sorted(_leaves(error), key=lambda leaf: not isinstance(leaf, CourseError))
    lines = (
        str(leaf) if isinstance(leaf, CourseError) else f"{type(leaf).__name__}: {leaf}"
        for leaf in leaves
    )
    return "\n".join(dict.fromkeys(line.removesuffix(": ") for line in lines))


def show_briefly(shell: Any, kind: type, error: BaseException, frames: Any, **_rest: Any) -> None:
    """IPython's handler for a cell that raised a CourseError or any group of errors."""
    from IPython.display import display

    from course_utils.settings import redact

    if not any(isinstance(leaf, CourseError) for leaf in _leaves(error)):
        return shell.showtraceback((kind, error, frames))
    sys.last_type, sys.last_value, sys.last_traceback = kind, error, frames  # for %tb and %debug
    vars(sys)["last_exc"] = error  # their name from Python 3.12
    # This sends the error output, by which Run All and nbval know that the cell failed.
    shell._showtraceback(kind, error, [redact(sentences(error))])
    whole = redact("".join(traceback.format_exception(kind, error, frames.tb_next)))
    label = escape(_("Show the traceback"))
    summary = f'<summary style="opacity:0.7;cursor:pointer">{label}</summary>'
    html = f"<details>{summary}<pre>{escape(whole)}</pre></details>"
    display({"text/html": html, "text/plain": _("Run %tb to see the traceback.")}, raw=True)


def _leaves(error: BaseException) -> list[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        return [leaf for inner in error.exceptions for leaf in _leaves(inner)]
    return [error]
