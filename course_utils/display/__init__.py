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
    _spare_the_libraries(shell)
    # By name, so that LangGraph need not be imported yet.
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type_by_name("langgraph.pregel.main", "Pregel", _draw)
    if hasattr(shell, "kernel") and not shell.custom_exceptions:  # IPython holds one handler only
        from course_utils.display.tracebacks import show_briefly

        shell.set_custom_exc((CourseError, BaseExceptionGroup), show_briefly)


def _spare_the_libraries(shell: Any) -> None:
    """Keep the garbage collector away from what imports make, which lives as long as the kernel.

    Searching it again and again, and once more at shutdown, takes a fifth of a lesson's time.
    """
    modules = 0

    def after_large_imports(_result: object = None) -> None:
        nonlocal modules
        if len(sys.modules) > modules + 50:
            modules = len(sys.modules)
            gc.freeze()

    after_large_imports()
    gc.set_threshold(50_000)
    shell.events.register("post_run_cell", after_large_imports)


def _draw(graph: Any) -> Any:
    from course_utils.display.graph import graph_bundle

    return graph_bundle(graph)
