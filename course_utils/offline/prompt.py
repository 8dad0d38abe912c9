"""Everything that the model is given for one call, and so everything that it knows."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from course_utils.offline.words import is_chinese, is_question, sentences

Schema = dict[str, Any]

_LABELLED_QUESTION = re.compile(r"^\W*(?:question|问题)\s*[:：>]\s*([^\n<]+)", re.I | re.M)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Schema


@dataclass(frozen=True)
class Prompt:
    messages: list[BaseMessage]
    tools: list[Tool] = field(default_factory=list)
    tool_choice: str = "auto"  # or "none", "any", or the name of a tool

    @cached_property
    def _request_at(self) -> int:
        return max(i for i, m in enumerate(self.messages) if isinstance(m, HumanMessage))

    @property
    def system(self) -> str:
        return str(self.messages[0].text) if isinstance(self.messages[0], SystemMessage) else ""

    @property
    def request(self) -> str:
        """The user's latest message."""
        return str(self.messages[self._request_at].text)

    @property
    def question(self) -> str:
        """What is asked, without any context that was pasted around it."""
        if labelled := _LABELLED_QUESTION.findall(self.request):
            return str(labelled[-1]).strip()
        parts = sentences(self.request)
        return next((part for part in reversed(parts) if is_question(part)), parts[0])

    @property
    def history(self) -> list[BaseMessage]:
        """The conversation before the request, without the system message."""
        return self.messages[bool(self.system) : self._request_at]

    @property
    def turn(self) -> list[BaseMessage]:
        """What has happened since the request."""
        return self.messages[self._request_at + 1 :]

    @property
    def results(self) -> list[ToolMessage]:
        return [message for message in self.turn if isinstance(message, ToolMessage)]

    @property
    def called(self) -> dict[str | None, str]:
        """The tool behind each call id of this turn."""
        replies = [message for message in self.turn if isinstance(message, AIMessage)]
        return {call["id"]: call["name"] for reply in replies for call in reply.tool_calls}

    def say(self, english: str, chinese: str) -> str:
        """Choose the wording in the language of the request."""
        return chinese if is_chinese(self.question) else english


def plain_text(message: BaseMessage) -> str:
    """A message's text; JSON becomes `key: value` pairs, and a JSON list a numbered list."""
    blocks = message.content if isinstance(message.content, list) else [message.content]
    texts = [block if isinstance(block, str) else block["text"] for block in blocks]
    try:
        values = [json.loads(text) for text in texts]
    except ValueError:
        return "\n".join(texts)
    value = values[0] if len(values) == 1 else values
    if isinstance(value, list):
        return "\n".join(f"{n}. {_flatten(item, True)}" for n, item in enumerate(value, 1))
    return _flatten(value)


def _flatten(value: Any, lead_with_name: bool = False) -> str:
    if isinstance(value, list):
        return ", ".join(map(_flatten, value))
    if not isinstance(value, dict):
        return str(value)
    title = next((key for key in ("name", "title") if lead_with_name and key in value), None)
    pairs = "; ".join(f"{key}: {_flatten(item)}" for key, item in value.items() if key != title)
    return f"{value[title]} ({pairs})" if title else pairs
