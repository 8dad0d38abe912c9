"""One line in a notebook that says which model is answering."""

import sys

from course_utils.language import _
from course_utils.settings import held_offline

_last_shown: dict[str, str] = {}


def announce(role: str, description: str) -> None:
    """Show the choice the first time and whenever it changes; never in a script or a check."""
    if _last_shown.get(role) != description and in_notebook() and not held_offline.get():
        _last_shown[role] = description
        print(_("{role}: {description}").format(role=role, description=description))


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
