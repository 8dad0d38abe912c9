import pytest
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool

from course_utils.offline.model import OfflineChatModel


@tool
def ship(item: str, count: int) -> str:
    """Dispatch goods from the warehouse."""
    return "Shipped."


EXAMPLES = """You run a warehouse.
<example>
Request: Onboard the newcomer Priya.
ship(item="badge for Priya", count=1)
ship(item="notebook", count=3)
</example>
<example>
Celebrate the anniversary.
ship(item="cake", count=2)
</example>"""
MODEL = OfflineChatModel().bind_tools([ship])


def calls(system, request):
    return [call["args"] for call in MODEL.invoke([("system", system), request]).tool_calls]


def test_the_calls_are_repeated_with_the_new_name():
    assert calls(EXAMPLES, "Onboard the newcomer Jonas.") == [
        {"item": "badge for Jonas", "count": 1},
        {"item": "notebook", "count": 3},
    ]


def test_the_example_that_is_like_the_request_is_followed():
    assert calls(EXAMPLES, "Celebrate our anniversary!") == [{"item": "cake", "count": 2}]


@pytest.mark.parametrize(
    ("system", "request_text"),
    [
        ("You run a warehouse.", "Onboard the newcomer Jonas."),
        (EXAMPLES, "Say goodbye to Jonas."),
        (EXAMPLES, "Don't onboard the newcomer Jonas."),
    ],
)
def test_nothing_is_called_without_a_fitting_example(system, request_text):
    assert calls(system, request_text) == []


def test_the_calls_are_made_once():
    messages = [("system", EXAMPLES), ("user", "Celebrate the anniversary.")]
    reply = MODEL.invoke(messages)
    result = ToolMessage("Shipped.", tool_call_id=reply.tool_calls[0]["id"])
    assert MODEL.invoke([*messages, reply, result]).text == "Shipped."
