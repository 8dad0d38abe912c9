"""The check that every picture of a graph starts with."""

from typing import Any

from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from course_utils.errors import CourseError
from course_utils.language import _

AnyGraph = Pregel[Any, Any, Any, Any]


def require_compiled(graph: object, helper: str) -> None:
    if isinstance(graph, StateGraph):
        raise CourseError(
            _("{helper} was given a builder. Pass it builder.compile() instead.").format(
                helper=helper
            )
        )
    if not isinstance(graph, Pregel):
        raise CourseError(
            _(
                "{helper} was given a {kind}. It needs a compiled graph: what builder.compile() or "
                "create_agent(...) returns."
            ).format(helper=helper, kind=type(graph).__name__)
        )
