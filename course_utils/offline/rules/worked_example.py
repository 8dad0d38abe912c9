"""Follow a few-shot example: repeat its tool calls, with the names of the present request.

An example stands between <example> tags in the system prompt: a request on the first line, then
calls written as `name(arg=value)`.
"""

import re

from langchain_core.messages import HumanMessage, ToolCall

from course_utils.offline import spotting
from course_utils.offline.calling import call_tools
from course_utils.offline.prompt import Prompt
from course_utils.offline.words import keywords


def apply(prompt: Prompt) -> list[ToolCall] | None:
    if prompt.turn or prompt.tool_choice != "auto":
        return None
    pattern = r"<example>\s*(?:\w+: )?([^\n]+)\n\s*([\w-]+\(.*?)</example>"
    for request, steps in re.findall(pattern, prompt.system, re.S):
        shared = keywords(request) & keywords(prompt.request)
        then, now = _names(request, shared), _names(prompt.request, shared)
        task = keywords(request) - keywords(" ".join(then))
        if len(then) != len(now) or len(task & shared) <= len(task) / 2:
            continue
        calls = call_tools(Prompt([HumanMessage(steps)], prompt.tools))
        if isinstance(calls, list):
            return [_renamed(call, dict(zip(then, now, strict=True))) for call in calls]
    return None


def _names(text: str, shared: set[str]) -> list[str]:
    return [name for name, _ in spotting.names(text, shared)]


def _renamed(call: ToolCall, names: dict[str, str]) -> ToolCall:
    for key, value in call["args"].items():
        if names and isinstance(value, str):
            call["args"][key] = re.sub(
                "|".join(map(re.escape, names)), lambda m: names[m[0]], value
            )
    return call
