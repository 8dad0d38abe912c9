"""What lesson 4 says about a reducer that changes its old value."""

import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.graph import END, START, StateGraph

from tools.lesson_code import run_lesson


@pytest.mark.parametrize(("reducer", "visits"), [(operator.add, 1), (operator.iadd, 2)])
def test_before_a_router_an_in_place_reducer_applies_the_update_twice(reducer, visits):
    lesson, _ = run_lesson(4, through="94334973")

    class Day(TypedDict):
        stops: Annotated[list[str], reducer]

    builder = StateGraph(Day).add_node(lesson.plan_morning, input_schema=Day)
    builder.add_edge(START, "plan_morning").add_conditional_edges("plan_morning", lambda _: END)
    day = builder.compile().invoke({"stops": ["breakfast"]})
    assert day["stops"].count("panda base") == visits
