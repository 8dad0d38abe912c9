"""What lesson 3 says about a router's answers."""

from typing import Literal

import pytest
from langgraph.graph import START, StateGraph

from tools.lesson_code import run_lesson


def test_a_literal_or_a_path_map_turns_a_wrong_answer_into_an_error():
    lesson, _ = run_lesson(3, through="93c8e5d1")

    def typed(ticket) -> Literal["call_traveller"]:
        return lesson.urgency(ticket)

    def routed(*route):
        builder = StateGraph(lesson.Ticket).add_node(lesson.call_traveller)
        return builder.add_conditional_edges(START, *route).compile()

    for graph in (routed(typed), routed(lesson.urgency, {"urgent": "call_traveller"})):
        with pytest.raises(KeyError, match="routine"):
            graph.invoke({"text": "Hello"})
    with pytest.raises(ValueError, match="nowhere"):
        routed(lesson.urgency, {"urgent": "nowhere"})
