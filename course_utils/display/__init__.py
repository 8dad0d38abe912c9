"""The pictures in the lessons, and the chat box. Importing this package loads none of them."""

import gc
import sys
from typing import Any

from course_utils.errors import CourseError


def prepare_notebook() -> None:
    """Draw a graph that ends a cell here, not with LangGraph's web service, and shorten errors."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return
    # The libraries' objects live as long as the kernel. Searching them for garbage, again and again
    # and once more at shutdown, would take a fifth of a lesson's time.
    gc.freeze()
    gc.set_threshold(50_000)
    # By name, so that LangGraph need not be imported yet.
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type_by_name("langgraph.pregel.main", "Pregel", _draw)
    if hasattr(shell, "kernel") and not shell.custom_exceptions:  # IPython holds one handler only
        from course_utils.display.tracebacks import show_briefly

        shell.set_custom_exc((CourseError, BaseExceptionGroup), show_briefly)


def _draw(graph: Any) -> Any:
    from course_utils.display.graph import graph_bundle

    return graph_bundle(graph)
