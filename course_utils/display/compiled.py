"""The check that every picture of a graph starts with."""

from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from course_utils.errors import CourseError

AnyGraph = Pregel[Any, Any, Any, Any]


def require_compiled(graph: object, helper: str) -> None:
    if isinstance(graph, StateGraph):
        raise CourseError(f"{helper} was given a builder. Pass it builder.compile() instead.")
    if not isinstance(graph, Pregel):
        raise CourseError(
            f"{helper} was given a {type(graph).__name__}. It needs a compiled graph: "
            "what builder.compile() or create_agent(...) returns."
        )
