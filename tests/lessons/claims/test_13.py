"""What lesson 13's finished graph does with a message that states no fact."""

import pytest
from langchain_core.messages import AIMessage

from tests.mocks.minds import PROSE
from tests.mocks.provider import MockProvider
from tools.lesson_code import run_lesson


def memories(lesson, user_id):
    return [item.value for item in lesson.store.search(("travellers", user_id, "memories"))]


def test_a_question_is_not_saved_as_a_memory():
    lesson, _ = run_lesson(13, through="b4cb47b8")
    assert memories(lesson, "omar") == []
    assert not any("?" in memory["text"] for memory in memories(lesson, "mei"))


@pytest.mark.full
def test_a_provider_that_only_writes_prose_costs_seven_requests(monkeypatch, capsys):
    lesson, _ = run_lesson(13, through="b4cb47b8")
    with MockProvider("qwen", lambda messages, **options: AIMessage(PROSE)) as qwen:
        for name, value in qwen.settings().items():
            monkeypatch.setenv(name, value)
        lesson.model = model = lesson.chat_model()
        lesson.profile_extractor = lesson.create_extractor(model, tools=[lesson.Profile])
        lesson.memory_extractor = lesson.create_extractor(
            model, tools=[lesson.Memory, lesson.NothingNew], enable_inserts=True
        )
        lesson.say("mei", "Where do I live?")
    assert len(qwen.usage) == 1 + 2 * 3  # The reply, and three tries for each extractor.
    assert capsys.readouterr().out.count("Nothing was saved") == 2
