"""What lesson 28 says of long runs is true of the lesson's own code."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    ClearToolUsesEdit,
    ContextEditingMiddleware,
    LLMToolSelectorMiddleware,
    ModelCallLimitMiddleware,
    after_model,
)
from langchain.messages import AIMessage
from langgraph.errors import GraphRecursionError

from course_utils import count_tokens
from course_utils.offline.model import OfflineChatModel
from tools.lesson_code import run_lesson

LAST = "dd742f78"


@pytest.fixture(scope="module")
def lesson():
    without_plot = {"import matplotlib.pyplot as plt": "'''", "plt.show()": "'''"}
    return run_lesson(28, through=LAST, changes=without_plot)[0]


def test_the_figures_in_the_prose(lesson):
    assert count_tokens(lesson.read_report.invoke({"day": 1})) == pytest.approx(110, abs=5)
    everything = lesson.runs["keep everything"]
    assert round(sum(everything), -3) == 176_000
    assert sum(everything) / sum(everything[:26]) == pytest.approx(4, abs=0.25)


def test_clearing_still_grows_and_each_subagent_starts_from_nothing(lesson):
    cleared, delegated = lesson.runs["clear"], lesson.runs["subagents"]
    assert cleared[20] < cleared[30] < cleared[40] < lesson.runs["keep everything"][40] / 3
    assert max(delegated[1::12]) < 100  # one call of the lead, then eleven of a subagent
    assert max(delegated) < max(cleared)


def test_two_notes_in_one_step_both_survive_and_the_state_is_not_sent(lesson):
    calls = [{"name": "add_note", "args": {"name": "n", "line": x}, "id": None} for x in "ab"]
    sent = []

    def script(messages, tools):
        sent.extend(messages)
        return "Done." if messages[-1].type == "tool" else AIMessage("", tool_calls=calls)

    agent = create_agent(OfflineChatModel(stand_in=script), middleware=[lesson.Files()])
    state = agent.invoke({"messages": "Go", "files": {"old": "unread"}})
    assert state["files"] == {"old": "unread", "n": "a\nb\n"}
    assert "unread" not in str(sent)


@pytest.mark.parametrize(("excluded", "kept"), [([], False), (["load_skill"], True)])
def test_a_loaded_skill_is_cleared_unless_it_is_excluded(lesson, excluded, kept):
    def script(messages, tools):
        if len(messages) == 1:
            return lesson.calling("load_skill", name="luggage")
        return lesson.calling("read_report", day=1) if len(messages) < 9 else messages[2].text

    clear = ContextEditingMiddleware(edits=[ClearToolUsesEdit(trigger=100, exclude_tools=excluded)])
    tools = [lesson.load_skill, lesson.read_report]
    agent = create_agent(OfflineChatModel(stand_in=script), tools, middleware=[clear])
    assert ("600 yuan" in agent.invoke({"messages": "Go"})["messages"][-1].text) is kept


def test_the_selector_reads_descriptions_and_the_latest_message_at_every_step(lesson):
    sent = []

    def select(messages, tools):
        sent.append(([message.text for message in messages[1:]], str(tools)))
        return lesson.calling("ToolSelectionResponse", tools=["read_report"])

    selector = LLMToolSelectorMiddleware(model=OfflineChatModel(stand_in=select))
    model = OfflineChatModel(stand_in=lesson.play_reader)
    agent = create_agent(model, lesson.all_tools, middleware=[selector])
    agent.invoke({"messages": ["Days 1 to 2.", "Please."]})
    assert [messages for messages, _ in sent] == [["Please."]] * 3
    assert lesson.read_report.description in sent[0][1]
    assert "'day'" not in sent[0][1]


def test_a_jump_skips_the_count_of_a_limit_that_is_listed_before_it():
    @after_model(can_jump_to=["model"])
    def again(state, runtime):
        return {"messages": ["Go on."], "jump_to": "model"}

    def run(*middleware):
        agent = create_agent(OfflineChatModel(stand_in=lambda *_: "Done."), middleware=middleware)
        return agent.invoke({"messages": "Go"}, {"recursion_limit": 20})["messages"][-1].text

    limit = ModelCallLimitMiddleware(run_limit=2)
    assert "limits exceeded" in run(again, limit)
    with pytest.raises(GraphRecursionError):
        run(limit, again)
