"""Interview someone: ask about each part of a stated focus in turn, then stop."""

import re

from langchain_core.messages import ToolCall

from course_utils.offline.prompt import Prompt
from course_utils.offline.structure import with_blanks

_FOCUS = re.compile(r"(?:\bfocus(?: is|:) |关注点[是：])([^.。\n]+)", re.I)


def apply(prompt: Prompt) -> list[ToolCall] | None:
    """Serves a required schema with a `question`, when the system prompt gives a focus."""
    focus = _FOCUS.search(prompt.system)
    if not focus or prompt.tool_choice in ("auto", "none"):
        return None
    for tool in prompt.tools:
        fields = tool.parameters.get("properties", {})
        if "question" in fields:
            question, subject = _next_question(focus[1], prompt)
            args = {"question": question} | ({"query": subject} if "query" in fields else {})
            return [ToolCall(name=tool.name, args=with_blanks(args, tool.parameters), id=None)]
    return None


def _next_question(focus: str, prompt: Prompt) -> tuple[str, str]:
    """The first question that the conversation does not hold yet, and its subject; or blanks."""
    so_far = "\n".join(str(message.text) for message in prompt.messages)
    for subject in re.split(r",? and |, |[、和]", focus):
        question = prompt.say(f"What can you tell me about {subject}?", f"{subject}怎么样？")
        if question not in so_far:
            return question, subject
    return "", ""
