import pytest
from langchain.messages import AIMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from course_utils.offline.model import OfflineChatModel

TASK = SystemMessage("Propose some analysts for this brief.")


class Juror(BaseModel):
    role: str
    focus: str


class Jury(BaseModel):
    jurors: list[Juror]


def jury_for(*messages):
    jury = OfflineChatModel().with_structured_output(Jury).invoke([TASK, *messages])
    return [(juror.role, juror.focus) for juror in jury.jurors]


def test_each_listed_theme_gets_a_person():
    brief = HumanMessage("Plan a bakery.\n1. ovens and flour\n2. rent")
    assert jury_for(brief) == [("Ovens analyst", "ovens and flour"), ("Rent analyst", "rent")]


def test_a_brief_with_no_list_is_one_theme():
    assert jury_for(HumanMessage("Beekeeping.")) == [("Beekeeping analyst", "Beekeeping")]


@pytest.mark.parametrize(
    ("feedback", "focuses"),
    [
        ("Remove the rent analyst.", ["ovens"]),
        ("Please add an expert on hygiene.", ["ovens", "rent", "hygiene"]),
        ("Drop ovens and add wages.", ["rent", "wages"]),
        ("Replace rent with mortgages.", ["ovens", "mortgages"]),
        ("Drop parking.", ["ovens", "rent"]),
        ("Don't drop rent.", ["ovens", "rent"]),
        ("Hmm.", ["ovens", "rent"]),
    ],
)
def test_feedback_amends_the_latest_panel_and_not_the_brief(feedback, focuses):
    brief = HumanMessage("Plan a bakery.\n- signs")
    panel = AIMessage("- Ovens analyst: ovens\n- Rent analyst: rent")
    assert [focus for _, focus in jury_for(brief, panel, HumanMessage(feedback))] == focuses


def test_chinese():
    brief, panel = HumanMessage("开一家面包店"), AIMessage("- 烤箱\n- 房租")
    assert jury_for(brief, panel, HumanMessage("去掉房租，增加卫生。")) == [
        ("烤箱分析师", "烤箱"),
        ("卫生分析师", "卫生"),
    ]
