"""What lesson 26 says of its five designs is true of the lesson's own code."""

import pytest
from langchain.messages import AIMessage

from course_utils.offline.model import OfflineChatModel
from tools.lesson_code import run_lesson

MEASURED = "97b32a40"


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(26, through=MEASURED)[0]


def outcome(lesson, design, question, script=None):
    model = OfflineChatModel(stand_in=script or lesson.play_clerk)
    mark, tokens, _ = lesson.trial(design, question, model)
    return mark, len(tokens)


@pytest.mark.parametrize(
    ("design", "row"),
    [
        ("chain", [("right", 2), ("person", 1), ("WRONG", 2)]),
        ("router", [("right", 3), ("right", 3), ("WRONG", 3)]),
        ("evaluator", [("right", 2), ("person", 1), ("WRONG", 2)]),
        ("planner", [("right", 2), ("right", 2), ("right", 3)]),
        ("agent", [("right", 2), ("right", 2), ("right", 3)]),
    ],
)
def test_what_each_design_answers_and_in_how_many_calls(lesson, design, row):
    assert [outcome(lesson, design, question) for question in lesson.MUST_SAY] == row


def test_the_evaluator_corrects_or_hands_over_what_the_chain_would_send(lesson):
    assert outcome(lesson, "chain", lesson.PRICE, lesson.play_careless) == ("WRONG", 2)
    assert outcome(lesson, "evaluator", lesson.PRICE, lesson.play_careless) == ("right", 3)
    assert outcome(lesson, "evaluator", lesson.PRICE, lesson.play_stubborn) == ("person", 4)


def test_a_reply_with_no_number_passes_the_evaluator(lesson):
    assert lesson.evaluate({"reply": "I have no idea", "facts": ["870 yuan"]}) == {"fault": ""}


def test_a_planner_that_repeats_a_failed_step_stops_after_two_plans(lesson):
    steps = [{"action": "quote", "place": "Heron Bridge Inn"}]
    same_plan = AIMessage("", tool_calls=[{"name": "Plan", "args": {"steps": steps}, "id": None}])
    assert outcome(lesson, "planner", lesson.TOUR, lambda *_: same_plan) == ("person", 2)


def test_a_plan_of_five_steps_takes_two_calls_and_a_longer_one_is_refused(lesson):
    stays = [f"2 nights at {hotel}." for hotel in list(lesson.HOTELS)[:6]]
    for count, expected in ((5, ("right", 2)), (6, ("error", 1))):
        question = " ".join(stays[:count])
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(lesson.MUST_SAY, question, ["1360", "620"])
            assert outcome(lesson, "planner", question) == expected
