import pytest

from course_utils.offline.model import OfflineChatModel

CONTEXT = """Answer from the passages.

[1] The observatory opens at dusk. Telescopes may be borrowed for
two hours.

[2] Parking costs four crowns.

[3] 天文台每周一闭馆。"""


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How long can I borrow a telescope?", "Telescopes may be borrowed for two hours. [1]"),
        ("What does parking cost?", "Parking costs four crowns. [2]"),
        ("天文台哪天闭馆？", "天文台每周一闭馆。 [3]"),
        ("Is there parking in Visby?", "Nothing in the text that I was given answers that."),
        ("Is there a gift shop?", "Nothing in the text that I was given answers that."),
    ],
)
def test_quotes_the_answer_or_says_that_there_is_none(question, answer):
    model = OfflineChatModel()
    assert model.invoke([("system", CONTEXT), ("user", question)]).text == answer
    assert model.invoke(f"{CONTEXT}\n\nQuestion: {question}").text == answer


def test_the_question_is_not_its_own_answer():
    prompt = f"{CONTEXT}\n\nQuestion: I lost my umbrella on the tram. Who has it?"
    assert OfflineChatModel().invoke(prompt).text.startswith("Nothing in the text")
