"""Refuse what real providers refuse, and say plainly what is only beyond this model."""

import re
from collections.abc import Iterator, Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from course_utils.errors import MalformedConversation

MOST_CHARACTERS = 500_000
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def beyond_the_model(limit: str) -> MalformedConversation:
    return MalformedConversation(
        f"This is a limit of the offline model: {limit} Run `course model` to connect a real model."
    )


def check_request(messages: Sequence[BaseMessage], tool_names: Sequence[str]) -> None:
    for fault in _pairing_faults(messages):
        raise MalformedConversation(f"A real provider would refuse this request: {fault}")
    blocks = [block for m in messages if isinstance(m.content, list) for block in m.content]
    if any(isinstance(block, dict) and block.get("type") != "text" for block in blocks):
        raise beyond_the_model("a message holds something other than text. Send text only.")
    for fault in (*_message_faults(messages), *_name_faults(tool_names)):
        raise MalformedConversation(f"Some providers would refuse this request: {fault}")
    if isinstance(messages[-1], AIMessage):
        raise beyond_the_model(
            "the last message is the assistant's. End with a user's or a tool's."
        )
    if (size := sum(len(message.text) for message in messages)) > MOST_CHARACTERS:
        raise beyond_the_model(f"it reads {MOST_CHARACTERS:,} characters, not {size:,}. Send less.")


def _pairing_faults(messages: Sequence[BaseMessage]) -> Iterator[str]:
    waiting: dict[str | None, str] = {}
    for message in [*messages, None]:
        if isinstance(message, ToolMessage):
            if waiting.pop(message.tool_call_id, None) is None:
                yield "a tool result has no tool call before it. Keep or drop the two together."
            continue
        for name in waiting.values():
            yield f"the call to {name} has no result. Follow each call with its ToolMessage."
        calls = message.tool_calls if isinstance(message, AIMessage) else []
        waiting = {call["id"]: call["name"] for call in calls}


def _message_faults(messages: Sequence[BaseMessage]) -> Iterator[str]:
    if not any(isinstance(message, HumanMessage) for message in messages):
        yield "there is no user message. Send at least one."
    for position, message in enumerate(messages):
        known = isinstance(message, SystemMessage | HumanMessage | AIMessage | ToolMessage)
        if not known or message.additional_kwargs.get("__openai_role__") == "developer":
            yield "a message has an unknown role. Use system, user, assistant or tool."
        if isinstance(message, SystemMessage) and position > 0:
            yield "a system message is not first. Send only one, at the start."
        may_be_empty = isinstance(message, ToolMessage) or getattr(message, "tool_calls", None)
        if not message.text.strip(" \t\r\n") and not may_be_empty:
            yield f"one {message.type} message is empty. Give it some text or leave it out."
        if message.name and not _NAME.fullmatch(message.name):
            yield f"a message is named {message.name!r}. Use only letters, digits, _ and -."


def _name_faults(tool_names: Sequence[str]) -> Iterator[str]:
    for name in tool_names:
        if not _NAME.fullmatch(name):
            yield f"a tool is named {name!r}. Use up to 64 letters, digits, _ and -."
        if name == "search":
            yield "Qwen reserves the tool name 'search'. Say what it searches, as in search_hotels."
