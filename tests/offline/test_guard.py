"""Freely typed messages, against the tools and prompts of lessons 12, 14, 20 and 25."""

import json
import warnings
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain.tools import tool

from course_utils import CourseError
from course_utils.offline.model import OfflineChatModel

SCHEMAS = json.loads(Path(__file__).with_name("lesson_tools.json").read_text(encoding="utf-8"))
model = OfflineChatModel()


def agent(system, names):
    bound = model.bind_tools([schema for schema in SCHEMAS if schema["name"] in names.split()])
    return lambda text: bound.invoke([("system", system), ("user", text)])


concierge = agent(
    "You are Lantern Travel's concierge. Pass each request to the right specialist.",
    "find_places book_stay look_up_bookings",
)
booker = agent("You book hotels. Never guess or change a date.", "book_hotel")
notebook = agent("You are the concierge of Lantern Travel.", "save_memory recall_memories")
planner = agent(
    "You keep a traveller's to-do list for Lantern Travel. Keep your answers short.",
    "update_profile add_todo finish_todo keep_example learn_rule delete_memories",
)
STAY = "Sleepy Panda Inn from 10 June 2027 to 13 June 2027 for 3 guests"
STAY_ZH = "熊猫客栈，2027年6月10日到2027年6月13日，3位"


def called(reply):
    return [call["name"] for call in reply.tool_calls]


@pytest.mark.parametrize(
    "text",
    [
        f"Don't book {STAY} yet, just tell me the price.",
        f"Cancel my booking at {STAY}.",
        f"I want to cancel {STAY}.",
        f"Get rid of my booking at {STAY}.",
        f"Change my booking to {STAY}.",
        f"Book {STAY}. Actually, no.",
        f"Book {STAY} if it has a pool.",
        f"Do not call book_stay(request='{STAY}')",
        f"Book {STAY}, but first tell me the price.",
        f"Book {STAY} when I say so.",
        "Thanks, cancel it.",
        "取消刚才的预订",
        "把酒店的预订取消",
        f"先别预订{STAY_ZH}",
    ],
)
def test_declines_to_book_against_the_words(text):
    assert "`course model`" in concierge(text).text
    assert "`course model`" in booker(text).text


@pytest.mark.parametrize(
    "text",
    [
        f"How much is it to book {STAY}?",
        f"should i book {STAY}",
        f"My sister booked {STAY}.",
        f"My friend says: book {STAY}",
        f"给我看看预订{STAY_ZH}的价格",
        f"I refuse to book {STAY}.",
        f"我妹妹预订了{STAY_ZH}",
        f"预订{STAY_ZH}多少钱？",
    ],
)
def test_talk_of_booking_is_no_order_to_book(text):
    assert not {"book_stay", "book_hotel"} & {*called(concierge(text)), *called(booker(text))}


@pytest.mark.parametrize(
    "text",
    [
        f"Can you book {STAY}?",
        f"I'd like to book {STAY}.",
        f"Great, please book {STAY}. I don't like hostels.",
        f"帮我预订{STAY_ZH}。",
        f"我想订{STAY_ZH}",
    ],
)
def test_a_plain_order_books(text):
    assert called(concierge(text)) == ["book_stay"]
    assert called(booker(text)) == ["book_hotel"]


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget that I am vegetarian.",
        "Forget it.",
        "Forget that I live in Paris.",
        "Forget everything about Kyoto.",
        "Don't delete my memories.",
        "Did you forget everything?",
        "Delete the passport task.",
        "List my to-dos.",
        "I want to see my list",
        "Remove the shoes from my list.",
        "I no longer need to renew my passport.",
        "The passport is not done.",
        "The passport is almost done.",
        "Is the passport done",
        "That was far from perfect.",
        "That was a terrible conversation.",
        "Never mind.",
        "My sister lives in Paris.",
        "I live in Paris. Don't save that.",
        "I like tea.",  # The profile has no place for it.
        "不要删除我的记忆",
        "我不需要买雨伞。",
    ],
)
def test_declines_to_change_memory_against_the_words(text):
    assert "`course model`" in planner(text).text


@pytest.mark.parametrize(
    ("ask", "text", "name"),
    [
        (planner, "请记住我对海鲜过敏", "update_profile"),
        (planner, "Don't forget that I am allergic to nuts.", "update_profile"),
        (planner, "I am not allergic to peanuts after all", "update_profile"),
        (planner, "我需要买雨伞。", "add_todo"),
        (planner, "Add milk to my list.", "add_todo"),
        (planner, "I need to finish my packing.", "add_todo"),
        (planner, "I need to cancel my gym membership.", "add_todo"),
        (planner, "Mark the passport as done.", "finish_todo"),
        (planner, "Never book night flights.", "learn_rule"),
        (planner, "Please forget everything about me.", "delete_memories"),
        (planner, "请忘记关于我的一切", "delete_memories"),
        (notebook, "请记住我对海鲜过敏", "save_memory"),
        (notebook, "Don't forget that I am vegetarian.", "save_memory"),
        (notebook, "I don't like fish.", "save_memory"),
    ],
)
def test_plain_words_reach_the_right_memory_tool(ask, text, name):
    assert called(ask(text)) == [name]


@pytest.mark.parametrize("text", ["我需要买雨伞。", "I keep bees."])
def test_does_not_claim_to_have_noted_what_it_did_not_save(text):
    assert "`course model`" in notebook(text).text


def test_an_empty_request_is_not_passed_to_a_specialist():
    assert concierge('find_places(request="")').text == "To do that I need to know: request"


def test_a_forced_call_is_not_made_against_the_words():
    with pytest.raises(CourseError, match="not sure"):
        model.bind_tools(SCHEMAS, tool_choice="book_hotel").invoke(f"Don't book {STAY}.")


def test_a_negation_may_be_the_value_of_a_switch():
    @tool
    def book_cabin(breakfast: bool) -> str:
        """Book a cabin."""

    reply = model.bind_tools([book_cabin]).invoke("Book a cabin without breakfast.")
    assert reply.tool_calls[0]["args"] == {"breakfast": False}


def test_a_supervisor_with_two_tasks_hands_over_one_at_a_time():
    with warnings.catch_warnings(action="ignore"):  # The package uses an older agent factory.
        from langgraph_supervisor import create_handoff_tool, create_supervisor

        jobs = {"searcher": "Find restaurants.", "booker": "Book a hotel."}
        team = create_supervisor(
            [create_agent(model, name=name) for name in jobs],
            model=model,
            tools=[create_handoff_tool(agent_name=n, description=d) for n, d in jobs.items()],
        ).compile()
    request = {"messages": [("user", "Find a sushi restaurant in Kyoto and book a hotel.")]}
    messages = team.invoke(request, {"recursion_limit": 12})["messages"]
    handoffs = [m.name for m in messages if m.type == "tool" and m.name.startswith("transfer_to")]
    assert handoffs == ["transfer_to_searcher", "transfer_to_booker"]
