"""A conversation as a transcript."""

from collections.abc import Iterable

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    MessageLikeRepresentation,
    RemoveMessage,
    ToolMessage,
)
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from course_utils.display.table import Line, Row, Text, show_table
from course_utils.display.values import count, describe_call
from course_utils.language import N_
from course_utils.tokens import as_conversation

MOST_MESSAGES = 100


def show_messages(messages: Iterable[MessageLikeRepresentation]) -> None:
    """Show who said what, with each tool call and its result."""
    conversation = as_conversation(messages, "show_messages")
    if len(conversation) <= MOST_MESSAGES:
        rows = [*map(message_row, conversation)]
    else:
        gap = Row([[], [[Text(f"{count(len(conversation) - 80, 'message')} not shown", "note")]]])
        rows = [*map(message_row, conversation[:20]), gap, *map(message_row, conversation[-60:])]
    show_table(rows or [Row([[[Text("no messages", "note")]]])])


def message_row(message: BaseMessage) -> Row:
    return Row([[[speaker(message)]], content(message)])


def is_rejection(message: BaseMessage) -> bool:
    """HumanInTheLoopMiddleware reports a person's "no" to the model as a tool's error."""
    is_error = isinstance(message, ToolMessage) and message.status == "error"
    return is_error and message.text.startswith("User rejected the tool call")


def speaker(message: BaseMessage) -> Text:
    match message:
        case HumanMessage():
            return Text("human", "blue")
        case AIMessage():
            return Text("ai", "green")
        case ToolMessage():
            failed = message.status == "error" and not is_rejection(message)
            return Text("tool", "red" if failed else "amber")
        case RemoveMessage():
            return Text("remove", "red")
    return Text(getattr(message, "role", message.type), "grey")


def content(message: BaseMessage) -> list[Line]:
    """What a message says, then the tools that it calls."""
    if isinstance(message, RemoveMessage):
        return [[Text("all messages" if message.id == REMOVE_ALL_MESSAGES else "one message")]]
    said = [Text(message.text.strip())] if message.text.strip() else []
    if not isinstance(message.content, str):
        kinds = [block["type"] for block in message.content_blocks]
        said += [
            Text(f"[{kind}]", "note") for kind in kinds if kind != "text" and "call" not in kind
        ]
    lines: list[Line] = [said] if said else []
    if isinstance(message, AIMessage):
        for call in message.tool_calls:
            lines.append(
                [Text(N_("calls"), "note"), Text(describe_call(call["name"], call["args"]), "code")]
            )
        for bad in message.invalid_tool_calls:
            lines.append(
                [Text(N_("invalid call"), "red"), Text(f"{bad['name']}({bad['args']})", "code")]
            )
    first, *rest = lines or [[Text(N_("(empty)"), "note")]]
    if isinstance(message, ToolMessage):
        error = N_("not run:") if is_rejection(message) else N_("failed:")
        outcome = Text(error if message.status == "error" else "→", "note")
        first = [*([Text(message.name, "code")] if message.name else []), outcome, *first]
    elif message.name:
        first = [Text(f"{message.name}:", "name"), *first]
    return [first, *rest]
