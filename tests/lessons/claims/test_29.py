"""Lesson 29's figures are those of its own code, and its recording fits today's chunks."""

import pytest

from tools.lesson_code import run_lesson
from tools.record_retrieval import digest


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(29, through="hunts")[0]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_recording_is_of_these_chunks_and_shortlists(lesson, language):
    recorded, remake = lesson.RECORDED[language], "Run: python -m tools.record_retrieval"
    assert recorded["chunks"] == digest(lesson.texts[language]), remake
    for item in lesson.tuning[language] + lesson.held_out[language]:
        shortlist = lesson.real_hybrid(item["question"], language)[:10]
        assert set(map(int, recorded["scores"][item["question"]])) == set(shortlist), remake


@pytest.mark.parametrize("language", ["en", "zh"])
def test_held_out_questions_are_new_and_each_has_its_evidence_in_a_chunk(lesson, language):
    tuned = {item["question"] for item in lesson.tuning[language]}
    every_chunk = range(len(lesson.chunks[language]))
    for item in lesson.held_out[language]:
        assert item["question"] not in tuned
        assert lesson.holds_answer(every_chunk, item, language), item


def test_the_table_is_the_one_that_the_text_discusses(lesson):
    table = [
        [lesson.recall(search, *column) for column in lesson.COLUMNS]
        for search in lesson.SEARCHES.values()
    ]
    assert table == [
        [27, 20, 24, 10],
        [28, 17, 29, 14],
        [29, 19, 26, 12],
        [31, 16, 29, 14],
        [33, 26, 32, 15],
        [31, 26, 31, 14],
        [35, 26, 34, 17],
        [36, 26, 30, 18],
    ]


def test_hybrid_search_misses_only_paraphrases(lesson):
    assert {item["kind"] for item in lesson.missed} == {"paraphrase"}


@pytest.mark.parametrize("question", ["", "?", "What is it?", "zzzz"])
def test_a_question_with_no_known_term_has_no_keyword_results(lesson, question):
    assert lesson.by_keywords(question, "en") == []


def test_the_loop_finds_the_bicycle_at_the_second_try_and_gives_up_on_gift_cards(lesson):
    assert "Bicycles" not in lesson.find_passages(lesson.bike["question"])
    assert "Bicycles" in lesson.bike["passages"]
    assert (len(lesson.gift["rewrites"]), lesson.gift["answered"]) == (1, False)
