"""Refuse what real providers refuse, and say plainly what is only beyond this model."""

import re
from collections.abc import Iterator, Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from course_utils.errors import MalformedConversation
from course_utils.language import _

MOST_CHARACTERS = 500_000
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def beyond_the_model(limit: str) -> MalformedConversation:
    return MalformedConversation(
        _(
            "This is a limit of the offline model: {limit} Run `course model` to connect a real "
            "model."
        ).format(limit=limit)
    )


def check_request(messages: Sequence[BaseMessage], tool_names: Sequence[str]) -> None:
    for fault in _pairing_faults(messages):
        raise MalformedConversation(
            _("A real provider would refuse this request: {fault}").format(fault=fault)
        )
    blocks = [block for m in messages if isinstance(m.content, list) for block in m.content]
    if any(isinstance(block, dict) and block.get("type") != "text" for block in blocks):
        raise beyond_the_model(_("a message holds something other than text. Send text only."))
    for fault in (*_message_faults(messages), *_name_faults(tool_names)):
        raise MalformedConversation(
            _("Some providers would refuse this request: {fault}").format(fault=fault)
        )
    if isinstance(messages[-1], AIMessage):
        raise beyond_the_model(
            _("the last message is the assistant's. End with a user's or a tool's.")
        )
    if (size := sum(len(message.text) for message in messages)) > MOST_CHARACTERS:
        raise beyond_the_model(
            _("it reads {most_characters:,} characters, not {size:,}. Send less.").format(
                most_characters=MOST_CHARACTERS, size=size
            )
        )


def _pairing_faults(messages: Sequence[BaseMessage]) -> Iterator[str]:
    waiting: dict[str | None, str] = {}
    for message in [*messages, None]:
        if isinstance(message, ToolMessage):
            if waiting.pop(message.tool_call_id, None) is None:
                yield _("a tool result has no tool call before it. Keep or drop the two together.")
            continue
        for name in waiting.values():
            yield _(
                "the call to {name} has no result. Follow each call with its ToolMessage."
            ).format(name=name)
        calls = message.tool_calls if isinstance(message, AIMessage) else []
        waiting = {call["id"]: call["name"] for call in calls}


def _message_faults(messages: Sequence[BaseMessage]) -> Iterator[str]:
    if not any(isinstance(message, HumanMessage) for message in messages):
        yield _("there is no user message. Send at least one.")
    for position, message in enumerate(messages):
        known = isinstance(message, SystemMessage | HumanMessage | AIMessage | ToolMessage)
        if not known or message.additional_kwargs.get("__openai_role__") == "developer":
            yield _("a message has an unknown role. Use system, user, assistant or tool.")
        if isinstance(message, SystemMessage) and position > 0:
            yield _("a system message is not first. Send only one, at the start.")
        may_be_empty = isinstance(message, ToolMessage) or getattr(message, "tool_calls", None)
        if not message.text.strip(" \t\r\n") and not may_be_empty:
            yield _("one {type} message is empty. Give it some text or leave it out.").format(
                type=message.type
            )
        if message.name and not _NAME.fullmatch(message.name):
            yield _("a message is named {name!r}. Use only letters, digits, _ and -.").format(
                name=message.name
            )


def _name_faults(tool_names: Sequence[str]) -> Iterator[str]:
    for name in tool_names:
        if not _NAME.fullmatch(name):
            yield _("a tool is named {name!r}. Use up to 64 letters, digits, _ and -.").format(
                name=name
            )
        if name == "search":
            yield _(
                "Qwen reserves the tool name 'search'. Say what it searches, as in search_hotels."
            )
