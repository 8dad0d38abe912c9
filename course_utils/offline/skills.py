"""The whole mind of the offline model: a few skills, tried in order until one has an answer."""

import re
from collections.abc import Callable

from langchain_core.messages import ToolCall

from course_utils.offline.calling import call_tools, report
from course_utils.offline.prompt import Prompt
from course_utils.offline.reading import read
from course_utils.offline.recalling import acknowledge, recall, repeat, summarize
from course_utils.offline.rules import RULES

Answer = str | list[ToolCall]


def greet(prompt: Prompt) -> str | None:
    if re.fullmatch(r"(hi|hello|hey|good \w+|你好|您好)( there)?\W*", prompt.request, re.I):
        return prompt.say("Hello! How can I help?", "你好！有什么可以帮你？")
    if re.match(r"thank|谢谢", prompt.request, re.I) and len(prompt.request) < 30:
        return prompt.say("You are welcome.", "不客气。")
    return None


SKILLS: list[Callable[[Prompt], Answer | None]] = [
    *RULES,
    call_tools,  # Also structured output: a schema is a tool that the model must call.
    report,
    summarize,
    recall,
    acknowledge,
    read,
    repeat,
    greet,
]


def respond(prompt: Prompt) -> Answer:
    for skill in SKILLS:
        if answer := skill(prompt):
            return answer
    return prompt.say(
        "I am the offline model and have no skill for that. Run `course model` to connect "
        "a real model.",
        "我是离线模型，无法处理这个请求。运行 `course model` 即可连接真实模型。",
    )
