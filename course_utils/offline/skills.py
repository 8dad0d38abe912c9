"""The whole mind of the offline model: a few skills, tried in order until one has an answer."""

from collections.abc import Callable

from langchain_core.messages import ToolCall

from course_utils.offline.calling import call_tools, report
from course_utils.offline.patching import json_patch
from course_utils.offline.prompt import Prompt
from course_utils.offline.reading import read
from course_utils.offline.recalling import acknowledge, recall, repeat, summarize
from course_utils.offline.rules import (
    interviewer,
    judge,
    panel,
    standalone,
    worked_example,
    write_up,
)

Skill = Callable[[Prompt], str | list[ToolCall] | None]

# This list is closed. A lesson that needs more passes `chat_model(stand_in=...)`.
RULES: list[Skill] = [json_patch, worked_example, standalone, panel, interviewer, write_up, judge]
# `call_tools` also gives structured output: a schema is a tool that the model must call.
SKILLS: list[Skill] = [call_tools, report, summarize, recall, acknowledge, read, repeat]


def respond(prompt: Prompt) -> str | list[ToolCall]:
    for skill in (*RULES, *SKILLS):
        if answer := skill(prompt):
            return answer
    return prompt.say(
        "I am the offline model and have no skill for that. Run `course model` to connect "
        "a real model.",
        "我是离线模型，无法处理这个请求。运行 `course model` 即可连接真实模型。",
    )
