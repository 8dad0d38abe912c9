"""One line in a notebook that says which model is answering."""

import sys

_last_shown: dict[str, str] = {}


def announce(role: str, description: str) -> None:
    """Show the choice the first time and whenever it changes; never in a script or a check."""
    if _last_shown.get(role) != description and _in_notebook() and not _checking():
        _last_shown[role] = description
        print(f"{role}: {description}")


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _checking() -> bool:
    exercise = sys.modules.get("course_utils.exercise")
    return exercise is not None and exercise.checking()
