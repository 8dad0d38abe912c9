import pytest
from langchain.messages import HumanMessage, SystemMessage

from course_utils.offline.model import OfflineChatModel

TASK = SystemMessage("Write up this interview, and keep the citations.")


@pytest.mark.parametrize(
    ("notes", "paragraph"),
    [
        (
            "Q: Why?\nA: Bees dance. [7]\nA: No idea.\n- Wax melts [b].",
            "Bees dance. [7] Wax melts [b].",
        ),
        ("A: Bees dance. [7]\nA: Bees dance. [7]", "Bees dance. [7]"),
        ("专家：蜜蜂会跳舞。[3]", "蜜蜂会跳舞。[3]"),
        ("A: Bees dance.", "The notes hold nothing that has a source."),
    ],
)
def test_only_statements_with_a_source_are_kept(notes, paragraph):
    assert OfflineChatModel().invoke([TASK, HumanMessage(notes)]).text == paragraph


def test_asking_for_citations_is_not_asking_for_a_write_up():
    system = SystemMessage("Answer, and keep the citations.\n\n[1] Bees dance at noon.")
    reply = OfflineChatModel().invoke([system, HumanMessage("When do bees dance?")])
    assert reply.text == "Bees dance at noon. [1]"
