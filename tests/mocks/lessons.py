"""Run lessons against mock providers."""

import re

from course_utils.lessons.catalogue import lesson_paths
from course_utils.settings import OFFLINE_SETTINGS
from tests.kernels import notebook_of, run_notebook
from tests.lesson_code import code_of


def lessons_with_a_model():
    uses_one = re.compile(r"chat_model|concierge\.service")  # the service makes its own
    return [path for path in lesson_paths() if any(map(uses_one.search, code_of(path)))]


def run_lessons(runs):
    """Run each (lesson, mock's name, mock). They share a kernel, as imports are slow."""
    sources = []
    for path, name, mock in runs:
        sources.append(f"%reset -f\n__import__('os').environ.update({mock.settings()!r})")
        # The comment says which run it was when a failing cell is shown.
        sources += [f"{source}\n# ({path.stem}, run on {name})" for source in code_of(path)]
    return run_notebook(notebook_of(*sources), env=OFFLINE_SETTINGS)
