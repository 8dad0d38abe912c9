"""Lesson 18's retrieval takes any document."""

from course_utils import load_documents
from tools.lesson_code import run_lesson


def test_a_document_with_no_pages_is_cited_by_name(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_text("Breakfast is served at seven.", encoding="utf-8")
    own = {'data_path("handbook.pdf")': repr(str(path))}
    lesson, _ = run_lesson(18, through="4db673b6", changes=own)
    assert "page" not in load_documents(path)[0].metadata

    thread = {"configurable": {"thread_id": "own"}}
    result = lesson.rag.invoke({"question": "When is breakfast served?"}, thread)
    assert result["passages"] == ["[rules.txt] Breakfast is served at seven."]
