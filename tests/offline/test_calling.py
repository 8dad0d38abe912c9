"""Tools, names and places here appear in no lesson: the model has never seen them."""

from typing import Literal

import pytest
from langchain.agents import create_agent
from langchain.tools import tool

from course_utils.offline.model import OfflineChatModel

model = OfflineChatModel()


@tool
def get_tide(city: str) -> str:
    """Get the time of high tide. 查询潮汐时间。"""
    return f"High tide in {city} is at noon."


@tool
def rent_bikes(shop: str, start_date: str, end_date: str, bikes: int = 1) -> str:
    """Rent bicycles from a shop."""
    return "Rented."


@tool
def track_parcel(parcel_id: str) -> dict:
    """Track a parcel."""
    return {"status": "delayed", "city": "Tromso"}


@tool
def order_soup(size: Literal["small", "large"], bowls: int) -> str:
    """Order soup."""
    return "Ordered."


@tool
def multiply(a: float, b: float) -> float:
    """Multiply two numbers."""
    return a * b


@tool
def save_memory(fact: str) -> str:
    """Save a fact about the user."""
    return "Saved."


TOOLS = [get_tide, rent_bikes, track_parcel, order_soup, multiply, save_memory]


def calls(prompt, tools=TOOLS, **options):
    reply = model.bind_tools(tools, **options).invoke(prompt)
    return [(call["name"], *call["args"].values()) for call in reply.tool_calls]


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("When is high tide in Port Moresby?", [("get_tide", "Port Moresby")]),
        ("The tide in Cádiz and Cork, please.", [("get_tide", "Cádiz"), ("get_tide", "Cork")]),
        ("青岛和厦门的潮汐怎么样？", [("get_tide", "青岛"), ("get_tide", "厦门")]),
        ("Order three bowls of soup, large.", [("order_soup", "large", 3)]),
        ("Multiply 1,200 by -0.5", [("multiply", 1200, -0.5)]),
        ("what is the tide in cork and vigo", [("get_tide", "cork"), ("get_tide", "vigo")]),
        ("What is 6 times 7?", [("multiply", 6, 7)]),
        ("Cork or Vigo: which tide is later?", [("get_tide", "Cork"), ("get_tide", "Vigo")]),
        ("Track ZX-9 and multiply 2 by 3", [("track_parcel", "ZX-9"), ("multiply", 2, 3)]),
        ("Multiply 4 by 4", [("multiply", 4, 4)]),
        ("7乘以6是多少？", [("multiply", 7, 6)]),
        (
            "Rent two bikes at Spoke House from 3 to 5 June 2031.",
            [("rent_bikes", "Spoke House", "2031-06-03", "2031-06-05", 2)],
        ),
        (
            "Track parcel ZX-9. What is the tide in Cork?",
            [("track_parcel", "ZX-9"), ("get_tide", "Cork")],
        ),
        ("My shoe size is 41.", [("save_memory", "My shoe size is 41.")]),
        ("multiply(a=2, b='two')", [("multiply", 2, "two")]),
        ("get_tide(Cork)", [("get_tide", "Cork")]),
        ("Sing me a song.", []),
    ],
)
def test_picks_tools_and_fills_their_arguments(request_, expected):
    assert calls(request_) == expected


def test_a_spelt_out_call_is_parsed_and_never_run():
    assert calls("get_tide(city=6*7)") == [("get_tide", "6 * 7")]


def test_asks_for_an_argument_rather_than_inventing_it():
    assert model.bind_tools(TOOLS).invoke("When is high tide?").text.endswith("know: city")
    asked = [("user", "When is high tide?"), ("ai", "To do that I need to know: city")]
    assert calls([*asked, ("user", "Cork")]) == [("get_tide", "Cork")]


def test_honours_tool_choice():
    assert calls("The tide in Cork?", tool_choice="none") == []
    assert calls("The tide in Cork?", tool_choice="multiply")[0][0] == "multiply"
    assert len(calls("Sing me a song.", tool_choice="any")) == 1
    assert len(calls("The tide in Cork and Brest?", parallel_tool_calls=False)) == 1


def test_a_follow_up_reuses_the_tool():
    messages = create_agent(model, TOOLS).invoke({"messages": "The tide in Cork?"})["messages"]
    assert calls([*messages, ("user", "And in Brest?")]) == [("get_tide", "Brest")]


@pytest.mark.parametrize(("ordinal", "city"), [("second", "Brest"), ("last", "Vigo")])
def test_an_ordinal_points_into_the_latest_list(ordinal, city):
    listing = [("user", "Ports?"), ("ai", "1. Cork: big\n2. Brest: old\n3. Vigo: far")]
    question = ("user", f"When is high tide in the {ordinal} one?")
    assert calls([*listing, question]) == [("get_tide", city)]
    assert calls([question]) == []


def test_one_result_feeds_the_next_call_and_both_are_reported():
    request = "Track parcel ZX-9 and tell me the tide there."
    messages = create_agent(model, TOOLS).invoke({"messages": request})["messages"]
    assert [message.type for message in messages] == ["human", "ai", "tool", "ai", "tool", "ai"]
    assert messages[-1].text == "status: delayed; city: Tromso\nHigh tide in Tromso is at noon."


def test_reports_an_error_as_an_error():
    messages = create_agent(model, TOOLS).invoke({"messages": "multiply(a=2, b='x')"})["messages"]
    assert messages[-1].text.startswith("multiply failed")


def test_a_task_that_needs_the_last_result_waits_for_it():
    @tool
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    request = "Add 3 and 4, then multiply the result by 2."
    messages = create_agent(model, [add, multiply]).invoke({"messages": request})["messages"]
    assert messages[-1].text.endswith("The result is 14.0.")
