"""What a cell that raises looks like, in a real kernel."""

import pytest
from nbclient.exceptions import CellExecutionError

from course_utils.lessons.running import execute
from tests.kernels import notebook_of

KEY = "a-secret-of-the-learner"
IN_A_GRAPH = """
from langgraph.graph import StateGraph
from course_utils import CourseError

def fail(state):
    import os
    raise CourseError("Fix <it>.") from ValueError(os.environ["OPENAI_API_KEY"])

StateGraph(dict).add_node(fail).set_entry_point("fail").compile().invoke({})
"""
IN_A_GROUP = """
import asyncio

async def refuse():
    raise CourseError("Fix <it>.")

async with asyncio.TaskGroup() as tasks:
    tasks.create_task(refuse()), tasks.create_task(refuse())
"""
MIXED = "raise ExceptionGroup('', [KeyError(1), ExceptionGroup('', [CourseError('Fix <it>.')])])"


@pytest.mark.slow
def test_a_course_error_is_one_sentence_and_the_cell_still_fails(tmp_path):
    others = "1 / 0", "raise ExceptionGroup('theirs', [KeyError(1)])"
    notebook = notebook_of(IN_A_GRAPH, "%tb", IN_A_GROUP, MIXED, *others, MIXED, "print('not run')")
    for cell in notebook.cells[:-2]:
        cell.metadata["tags"] = ["raises-exception"]
    with pytest.raises(CellExecutionError):
        execute(notebook, tmp_path, {"OPENAI_API_KEY": KEY})
    graph, asked, group, mixed, plain, theirs, _, after = (cell.outputs for cell in notebook.cells)

    assert graph[0].traceback == group[0].traceback == ["Fix <it>."]
    assert mixed[0].traceback == ["Fix <it>.\nKeyError: 1"]
    folded = graph[1].data["text/html"]
    assert "During task with name" in folded
    assert "Fix &lt;it&gt;." in folded
    assert KEY not in str(graph)
    assert "During task with name" in str(asked)
    assert "ZeroDivisionError" in plain[0].traceback[-1]
    assert "theirs" in str(theirs)
    assert not after
