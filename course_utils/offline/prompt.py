"""Everything that the model is given for one call, and so everything that it knows."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from langchain.messages import AIMessage, HumanMessage, SystemMessage, ToolCall, ToolMessage
from langchain_core.messages import BaseMessage

from course_utils.offline.facts import Fact, known_facts
from course_utils.offline.words import is_chinese, is_question, sentences

Schema = dict[str, Any]

_LABELLED_QUESTION = re.compile(r"^[^\w\n]*(?:question|问题) *[:：>]\s*([^\n<]+)", re.I | re.M)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Schema

    @property
    def fields(self) -> Schema:
        return dict(self.parameters.get("properties", {}))

    def call(self, args: dict[str, Any]) -> ToolCall:
        return ToolCall(name=self.name, args=args, id=None)  # The model adds the id.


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

    @cached_property
    def request(self) -> str:
        """The user's latest message."""
        return str(self.messages[self._request_at].text)

    @cached_property
    def question(self) -> str:
        """What is asked, without any context that was pasted around it."""
        if labelled := _LABELLED_QUESTION.findall(self.request):
            return str(labelled[-1]).strip()
        parts = sentences(self.request) or [""]
        return next((part for part in reversed(parts) if is_question(part)), parts[0])

    @property
    def history(self) -> list[BaseMessage]:
        """The conversation before the request, without the system message."""
        return self.messages[bool(self.system) : self._request_at]

    @property
    def said_before(self) -> list[str]:
        """The user's earlier messages, the latest first."""
        return [str(m.text) for m in reversed(self.history) if isinstance(m, HumanMessage)]

    @cached_property
    def facts(self) -> list[Fact]:
        return known_facts(self.messages)

    @property
    def turn(self) -> list[BaseMessage]:
        """What has happened since the request."""
        return self.messages[self._request_at + 1 :]

    @property
    def results(self) -> list[ToolMessage]:
        return [message for message in self.turn if isinstance(message, ToolMessage)]

    @cached_property
    def called(self) -> dict[str | None, str]:
        """The tool behind each call id of this turn."""
        replies = [message for message in self.turn if isinstance(message, AIMessage)]
        return {call["id"]: call["name"] for reply in replies for call in reply.tool_calls}

    def say(self, english: str, chinese: str) -> str:
        """Choose the wording in the language of the request."""
        return chinese if is_chinese(self.question) else english
