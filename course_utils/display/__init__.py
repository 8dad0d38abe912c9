"""The pictures in the lessons, and the chat box. Importing this package loads none of them."""

import sys
from typing import Any


def draw_bare_graphs_locally() -> None:
    """In a notebook, draw a graph that ends a cell here, not with LangGraph's web service."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        # By name, so that LangGraph need not be imported yet.
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type_by_name("langgraph.pregel.main", "Pregel", _draw)


def _draw(graph: Any) -> Any:
    from course_utils.display.graph import graph_bundle

    return graph_bundle(graph)
