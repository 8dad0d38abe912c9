"""Lesson 13 says that trustcall retries a failing call up to whatever recursion limit it has."""

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langgraph.errors import GraphRecursionError
from langgraph.graph import START, MessagesState, StateGraph

from tests.lesson_code import run_lesson


class CountTries(BaseCallbackHandler):
    tries = 0

    def on_chat_model_start(self, *args, **kwargs):
        self.tries += 1


@pytest.mark.parametrize(
    ("outer", "few_tries", "tries"),
    [({}, False, 25), ({"recursion_limit": 40}, False, 40), ({"recursion_limit": 40}, True, 12)],
)
def test_inside_a_node_the_graphs_limit_applies_unless_one_is_passed(outer, few_tries, tries):
    lesson, _ = run_lesson(13, through="fcd8e3d0")

    def remember(state):
        request = {"messages": lesson.broken, "existing": {"Profile": lesson.profile}}
        lesson.profile_extractor.invoke(request, lesson.FEW_TRIES if few_tries else None)

    graph = StateGraph(MessagesState).add_node(remember).add_edge(START, "remember").compile()
    counter = CountTries()
    with pytest.raises(GraphRecursionError):
        graph.invoke({"messages": []}, {**outer, "callbacks": [counter]})
    assert counter.tries == tries
