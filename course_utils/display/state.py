"""A state, an update or a pause as lines of a table."""

from contextlib import suppress
from typing import Any

from langchain_core.messages import BaseMessage

from course_utils.display.messages import content, speaker
from course_utils.display.table import Line, Text
from course_utils.display.values import count, describe, describe_call, fields_of
from course_utils.errors import CourseError
from course_utils.language import N_
from course_utils.tokens import as_conversation

MOST_MESSAGES = 8  # a subgraph's update repeats the whole conversation


def update_lines(update: Any) -> list[Line]:
    """A line for each key, and for each message."""
    record = fields_of(update)
    if record is None:
        return [[Text(describe(update), "code")]]
    lines: list[Line] = []
    for key, written in record.items():
        # LangGraph gathers a node's several writes to one key under "$writes".
        several = isinstance(written, dict) and "$writes" in written
        for value in written["$writes"] if several else [written]:
            if messages := as_messages(key, value):
                lines += _message_lines(key, messages)
            else:
                lines.append([Text(f"{key}: {describe(value)}", "code")])
    return lines


def state_lines(state: Any) -> list[Line]:
    """A line for each key, with a conversation only counted."""
    record = fields_of(state)
    if record is None:
        return update_lines(state)
    return [
        [Text(f"{key}:", "code"), Text(count(len(messages), "message"), "note")]
        if (messages := as_messages(key, value))
        else [Text(f"{key}: {describe(value)}", "code")]
        for key, value in record.items()
    ]


def pause_line(question: Any) -> Line:
    if actions := requested_actions(question):
        calls = ", ".join(describe_call(action["name"], action["args"]) for action in actions)
        return [Text(N_("paused"), "amber"), Text(N_("to review"), "note"), Text(calls, "code")]
    asked = Text(question) if isinstance(question, str) else Text(describe(question), "code")
    return [Text(N_("paused"), "amber"), asked]


def requested_actions(question: Any) -> list[dict[str, Any]]:
    """The tool calls that HumanInTheLoopMiddleware wants reviewed, if this pause is its own."""
    match question:
        case {"action_requests": list(actions), "review_configs": _}:
            return actions
        case {"type": "tool_approval", "name": _, "args": _, "tool_call_id": _}:
            return [question]
    return []


def as_messages(key: str, value: Any) -> list[BaseMessage]:
    """The value as messages, or [] if it is something else."""
    items = value if isinstance(value, list) else [value]
    if key == "messages" or all(isinstance(item, BaseMessage) for item in items):
        with suppress(CourseError):
            return as_conversation(items, key)
    return []


def _message_lines(key: str, messages: list[BaseMessage]) -> list[Line]:
    lines: list[Line] = [] if key == "messages" else [[Text(f"{key}:", "code")]]
    if len(messages) > MOST_MESSAGES:
        lines.append([Text(count(len(messages) - MOST_MESSAGES, "earlier message"), "note")])
    for message in messages[-MOST_MESSAGES:]:
        lines += [[speaker(message), *line] for line in content(message)]
    return lines
