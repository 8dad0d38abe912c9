import pytest
from langchain.messages import HumanMessage, SystemMessage
from pydantic import BaseModel

from course_utils.offline.model import OfflineChatModel


class Probe(BaseModel):
    question: str
    query: str


@pytest.mark.parametrize(
    ("role", "opening", "subjects"),
    [
        (
            "Interview a beekeeper. Your focus is hives, swarms and honey.",
            "Begin.",
            ["hives", "swarms", "honey"],
        ),
        ("请采访专家。你的关注点是蜂箱和蜂蜜。", "请开始提问。", ["蜂箱", "蜂蜜"]),
    ],
)
def test_each_part_of_the_focus_is_asked_about_once_and_then_nothing(role, opening, subjects):
    interviewer = OfflineChatModel().with_structured_output(Probe)
    so_far = opening
    for subject in subjects:
        probe = interviewer.invoke([SystemMessage(role), HumanMessage(so_far)])
        assert probe.query == subject
        assert subject in probe.question
        so_far += f"\n{probe.question}"
    assert interviewer.invoke([SystemMessage(role), HumanMessage(so_far)]).question == ""


def test_a_focus_in_an_extraction_prompt_starts_no_interview():
    system = SystemMessage("Extract the customer's question. Our focus is speed.")
    extract = OfflineChatModel().with_structured_output(Probe)
    assert extract.invoke([system, HumanMessage("Is it far?")]).question == "Is it far?"
