import math

import pytest

from course_utils.offline.embeddings import WordEmbeddings


def similarity(left, right):
    return sum(a * b for a, b in zip(*WordEmbeddings().embed_documents([left, right]), strict=True))


def test_shared_words_lie_close_and_synonyms_do_not():
    assert similarity("cancelling a sailing", "The sailing was cancelled") == pytest.approx(1, 0.01)
    assert similarity("天文台几点开门", "天文台每周一闭馆") > 0.2
    assert similarity("cab", "taxi") == 0


@pytest.mark.parametrize("text", ["", "the", "？", "observatory"])
def test_every_text_gets_a_unit_vector(text):
    assert math.hypot(*WordEmbeddings().embed_query(text)) == pytest.approx(1, 0.01)


def test_vectors_stay_as_saved_indexes_hold_them():
    released = {77: 0.5, 370: 0.5, 817: 0.5, 838: 0.5}
    vector = WordEmbeddings().embed_query("Please cancel my bookings. 请问天文台怎么样？")
    assert {slot: value for slot, value in enumerate(vector) if value} == released
