import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.offline.model import OfflineChatModel

model = OfflineChatModel()


def reply(*said, system=None):
    messages = [("system", system)] if system else []
    for text in said[:-1]:
        messages += [("user", text), ("ai", "Noted.")]
    return model.invoke([*messages, ("user", said[-1])]).text


@pytest.mark.parametrize(
    ("statement", "question", "answer"),
    [
        ("Hi, I'm Zoltan.", "What's my name?", "Your name is Zoltan."),
        ("Call me Bea, and I live in La Paz.", "Where do I live?", "You live in La Paz."),
        ("hi! I'm zoltan", "whats my name", "Your name is zoltan."),
        ("I work as a diver.", "What is my job?", "You work as a diver."),
        ("I live in St. Gallen.", "Tell me where I live.", "You live in St. Gallen."),
        ("My locker is 214.", "What is my locker?", "Your locker is 214."),
        ("I am allergic to kiwis.", "What am I allergic to?", "You are allergic to kiwis."),
        ("I play the oboe. I keep bees.", "What do I play?", "You play the oboe."),
        ("我叫欧阳靖，我住在洛阳。", "我叫什么名字？", "你叫欧阳靖。"),
        ("我叫欧阳靖，我住在洛阳。", "我住在哪里？", "你住在洛阳。"),
    ],
)
def test_recalls_what_it_was_told_and_nothing_else(statement, question, answer):
    assert reply(statement, question) == answer
    assert reply(question).startswith(("I don't know", "我不知道"))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.from_regex(r"Q[a-z]{3,8}", fullmatch=True))
def test_any_name_is_recalled(name):
    assert reply(f"My name is {name}.", "What is my name?") == f"Your name is {name}."


def test_the_latest_statement_wins():
    assert reply("I live in Graz.", "I moved to Turku.", "Where do I live?") == "You live in Turku."


def test_likes_add_up():
    answer = reply("I like green figs.", "I like black figs.", "What do I like?")
    assert answer == "You like green figs. You like black figs."


def test_one_name_is_not_passed_off_as_another():
    assert "Bea" not in reply("My name is Bea.", "What is my cat's name?")
    assert "Tom" not in reply("My sister's name is Tom.", "I'm Bea.", "What is my name?")


@pytest.mark.parametrize(
    "system",
    ["Known:\n- The user lives in Graz.", 'Profile: {"home_city": "Graz"}', "home: Graz"],
)
def test_recalls_from_the_system_prompt(system):
    assert "Graz" in reply("Where do I live?", system=system)


def test_an_acknowledgement_does_not_leak_the_fact():
    assert "Zoltan" not in reply("My name is Zoltan.")


def test_a_summary_keeps_facts_drops_chatter_and_can_be_extended():
    summary = reply("I'm Bea. Lovely day!", "I live in Graz.", "Summarize the conversation.")
    assert "Lovely" not in summary
    longer = reply("I moved to Turku.", f"Summary so far: {summary}\n\nExtend this summary.")
    assert "Graz" not in longer
    assert reply("What is my name?", system=longer) == "Your name is Bea."
    assert reply("Where do I live?", system=longer) == "You live in Turku."


def test_summarizes_chinese():
    assert reply("我叫欧阳靖。", "今天真热。", "请总结对话。") == "用户说：我叫欧阳靖。"


def test_a_statement_is_acknowledged_not_looked_up():
    assert reply("I prefer red ink.", system="- I prefer blue ink.") == "Noted, thank you."


def test_notes_from_a_tool_are_said_back_to_the_user():
    call = {"role": "ai", "content": "", "tool_calls": [{"name": "notes", "args": {}, "id": "1"}]}
    notes = {"role": "tool", "content": "I live in Graz.\nI like figs.", "tool_call_id": "1"}
    assert model.invoke([("user", "Where do I live?"), call, notes]).text == "You live in Graz."


def test_repeats_the_latest_remark_on_any_subject():
    answer = reply("The door code is 12.", "The door code is 98.", "What is the door code?")
    assert answer == 'You said: "The door code is 98."'


def test_a_comma_can_join_a_statement_and_a_question():
    assert reply("I'm Zoltan, what's my name?") == "Your name is Zoltan."


def test_a_heading_leads_to_its_list():
    system = "You keep a list.\n\nErrands:\n- I need to buy glue."
    assert reply("What are my errands?", system=system) == "You need to buy glue."
    assert "You keep" not in reply("What is on my list?", system=system)


@pytest.mark.parametrize(
    "statement",
    [
        "My sister lives in Paris.",
        "If I moved to Paris, life would be good.",
        "Tom said that I live in Paris.",
        "Forget that I live in Paris.",
        "do i live in Paris",
        "我妹妹住在巴黎。",
    ],
)
def test_only_the_users_own_plain_statement_is_their_fact(statement):
    assert reply(statement, "Where do I live?").startswith("I don't know")
    assert reply("I live in Graz.", statement, "Where do I live?") == "You live in Graz."


def test_another_persons_fact_is_kept_apart():
    said = ("My sister lives in Paris.", "I live in Graz.")
    assert reply(*said, "Where does my sister live?") == "Your sister lives in Paris."
    assert reply(*said, "Where does my brother live?").startswith("I don't know")


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        (
            ["I live in Graz.", "I left. I don't live in Graz.", "Where do I live?"],
            "You don't live in Graz.",
        ),
        (["My name is not Bob.", "What is my name?"], "Your name is not Bob."),
        (["我对花生过敏。", "我对花生不过敏。", "我对什么过敏？"], "你对花生不过敏。"),
    ],
)
def test_a_denial_takes_a_fact_back(said, answer):
    assert reply(*said) == answer
