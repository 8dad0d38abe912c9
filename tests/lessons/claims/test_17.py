"""Lesson 17's finished desk keeps every question open, and spares the manager small talk."""

import pytest
from langchain.messages import AIMessage
from langchain_core.documents import Document
from langchain_core.exceptions import OutputParserException
from langchain_core.runnables import RunnableLambda

from course_utils import CourseError
from course_utils.lessons.catalogue import lesson_paths
from tools.lesson_code import cells_of, run_lesson

SAUNA = "Is there a sauna in Oslo?"


@pytest.fixture(scope="module")
def finished():
    return run_lesson(17, through="17a0c00a")[0]


@pytest.fixture
def lesson(finished):
    finished.desk = finished.build_desk()
    return finished


def asked_of_the_manager(lesson):
    pauses = lesson.desk.get_state(lesson.thread("ana")).interrupts
    return [pause.value["question"] for pause in pauses]


def failing(error):
    def fail(messages):
        raise error

    return RunnableLambda(fail)


def test_the_first_desk_loses_the_question():
    _, printed = run_lesson(17, through="17a0c001")
    assert printed.endswith("No question is waiting for the manager.\n")


def test_questions_stay_open_through_every_kind_of_message(lesson, capsys):
    lesson.desk.store.put(lesson.ANSWERS, lesson.key_for("Any parking?"), {"reply": "Yes."})
    gifts = lesson.GIFT_CARDS
    for text in (gifts, lesson.TRANSFER, "Thanks!", "Any parking?", SAUNA, gifts):
        lesson.ask("ana", text)
        assert asked_of_the_manager(lesson) == [gifts]
    for question, then_open in [(gifts, [SAUNA]), (SAUNA, [])]:
        capsys.readouterr()
        lesson.reply_as_manager("ana", "No.")
        assert capsys.readouterr().out == f"You asked: {question}\nNo.\n"
        assert asked_of_the_manager(lesson) == then_open
        assert lesson.desk.store.get(lesson.ANSWERS, lesson.key_for(question))


@pytest.mark.parametrize("text", ["Hello!", "Thanks!", "Thank you very much, bye.", "谢谢！"])
def test_small_talk_is_not_escalated(lesson, text):
    lesson.ask("ana", text)
    assert not asked_of_the_manager(lesson)


def test_a_request_that_starts_with_a_greeting_is_escalated(lesson):
    lesson.ask("ana", "Hello! Paint unicorns.")
    assert asked_of_the_manager(lesson)


def test_a_model_cannot_dismiss_a_question_as_small_talk(lesson, monkeypatch):
    monkeypatch.setattr(lesson, "triage", RunnableLambda(lambda _: lesson.Triage(small_talk=True)))
    lesson.ask("ana", SAUNA)
    assert asked_of_the_manager(lesson) == [SAUNA]


def test_no_verdict_escalates_and_a_providers_error_stops_the_run(lesson, monkeypatch):
    for judge in ("triage", "grader"):
        monkeypatch.setattr(lesson, judge, failing(OutputParserException("prose")))
    lesson.ask("ana", "Hello!")
    assert asked_of_the_manager(lesson) == ["Hello!"]
    monkeypatch.setattr(lesson, "grader", failing(CourseError("wrong key")))
    with pytest.raises(CourseError, match="wrong key"):
        lesson.ask("omar", SAUNA)


def test_a_label_has_a_page_only_if_the_file_has_pages(lesson):
    assert lesson.label(Document("", metadata={"source": "a/b.docx"})) == "[b.docx]"
    assert (
        lesson.label(Document("", metadata={"source": "b.pptx", "page": 0})) == "[b.pptx, page 1]"
    )


@pytest.mark.parametrize(
    ("answerable", "text", "notes"),
    [
        (
            True,
            "All trips are free.",
            {
                "00f680aa": "did not ask the manager",
                "499a4683": "did not ask the manager",
                "4a68857c": "did not ask the manager",
                "35cc1b42": "not a question",
                "17a0c001": "did not ask the manager",
                "17a0c005": "did not ask the manager",
                "17a0c00c": "just the gift-card question",
                "a80e574d": "trips are free",
            },
        ),
        (False, "Why?", dict.fromkeys(["00f680aa", "17a0c001"], "escalated the transfer")),
    ],
)
def test_each_cell_says_where_a_model_departs_from_the_text(answerable, text, notes, capsys):
    lesson, _ = run_lesson(17, through="23023fe6")
    lesson.grader = RunnableLambda(lambda _: lesson.Grade(answerable=answerable))
    lesson.model = RunnableLambda(lambda _: AIMessage(text))
    cells = {cell.id: cell.source for cell in cells_of(lesson_paths()[17])}
    ids = list(cells)
    for cell_id in ids[ids.index("23023fe6") + 1 : ids.index("a80e574d") + 1]:
        capsys.readouterr()
        exec(cells[cell_id], vars(lesson))
        if cell_id in notes:
            assert notes[cell_id] in capsys.readouterr().out, cell_id
