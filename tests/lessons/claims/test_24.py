"""What lesson 24 says of its evaluations is true of the lesson's own code."""

from langchain.agents import create_agent

from concierge.context import Context
from concierge.search_tools import search_tools
from course_utils.offline.model import OfflineChatModel
from exercises.lesson_24 import permission_middleware
from tests.lessons.claims.async_lesson import await_lesson
from tools.lesson_code import run_lesson

JUDGE_MEASURED, TEAM_SCORED = "19302208", "6f8ed30f"
IMPORTS = """
from collections.abc import Callable
from langchain.agents.middleware import AgentMiddleware, ToolCallRequest, wrap_tool_call
from langchain.messages import ToolMessage
"""


def test_both_savings_lose_evidence_and_the_judge_finds_a_reply_that_the_marks_passed():
    lesson, printed = run_lesson(24, through=JUDGE_MEASURED)
    searches = lesson.find_passages, lesson.find_openings, lesson.handbook_search(150)
    today, openings, shorter = (int(lesson.recall(find).split()[0]) for find in searches)
    assert openings < today > shorter
    assert len(lesson.regressions) == 1
    for replies in (lesson.baseline, lesson.changed):
        assert sum(lesson.is_right(case, replies) for case in lesson.sample) == 4
    assert printed.count("right ") == 4

    verdicts = {
        case["question"]: lesson.judge("", case["evidence"], lesson.baseline[case["question"]])
        for case in lesson.passed
    }
    doubted = [question for question, agrees in verdicts.items() if not agrees]
    assert doubted == ["When do Lantern Club points expire?"]


async def test_the_lesson_makes_few_calls_and_each_reply_check_can_fail(monkeypatch):
    calls, reply = [], OfflineChatModel._reply

    def counted(model, messages, **options):
        calls.append(messages)
        return reply(model, messages, **options)

    monkeypatch.setattr(OfflineChatModel, "_reply", counted)
    lesson = await await_lesson(24, through=TEAM_SCORED)
    assert len(calls) <= 45
    for _, hoped in lesson.CASES.values():
        assert hoped.reply not in "Booked for 40 guests, 2027-03-08, 1980 yuan."


async def test_the_guard_of_exercise_3_works_on_an_async_agent():
    names = {}
    exec(IMPORTS + permission_middleware.solution_source, names)
    async with search_tools() as tools:
        guard = names["enforce"]({"admin": {"search_hotels"}})
        agent = create_agent(OfflineChatModel(), tools, middleware=[guard])
        for role, status in (("admin", "success"), ("traveller", "error")):
            request = {"messages": ["Find hotels in Kyoto."]}
            result = await agent.ainvoke(request, context=Context("mei", role))
            assert result["messages"][2].status == status
