"""Lesson 16 embeds each test question once, and cites files that have no pages."""

from collections import Counter
from math import ceil

from langchain_core.embeddings import Embeddings

from course_utils.offline.embeddings import WordEmbeddings
from tools.lesson_code import run_lesson


def test_a_hosted_embedder_gets_each_question_once(monkeypatch):
    queries, batches = Counter(), []

    class Counting(Embeddings):
        def embed_query(self, text):
            queries[text] += 1
            return WordEmbeddings().embed_query(text)

        def embed_documents(self, texts):
            batches.append(ceil(len(texts) / 10))  # Hosted embedders are sent ten at a time.
            return WordEmbeddings().embed_documents(texts)

    monkeypatch.setattr("course_utils.embeddings", Counting)
    lesson, _ = run_lesson(16, through="0011d488")
    demonstrations = 5  # Searches that the lesson shows one by one.
    assert queries.total() == len(lesson.answerable) + demonstrations == 43
    assert queries.total() + sum(batches) <= 155


def test_a_file_with_no_pages_is_cited_by_name(tmp_path):
    notes = tmp_path / "inn.md"
    notes.write_text("Breakfast is included on Sundays.", encoding="utf-8")
    changes = {'my_documents = data_path("handbook.pdf")': f"my_documents = {str(notes)!r}"}
    lesson, printed = run_lesson(16, through="0011d488", changes=changes)
    assert printed == "Breakfast is included on Sundays. [inn.md]\n"
    assert (
        lesson.recall(lesson.answerable, lesson.build_index(lesson.my_chunks, lesson.embedder), 4)
        == 0
    )
