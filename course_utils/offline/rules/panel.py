"""Propose a panel of people, one for each theme of a brief, and revise it on feedback."""

import re

from langchain_core.messages import ToolCall

from course_utils.offline.prompt import Prompt
from course_utils.offline.spotting import list_items
from course_utils.offline.structure import with_blanks
from course_utils.offline.words import keywords, sentences

_DROP = re.compile(r"(?:\b(?:drop|remove|replace) |去掉|删除)(.+?)(?: with (.+))?$", re.I)
_ADD = re.compile(r"(?:\badd (?:\w+ ){0,2}?(?:for|on) |\badd |增加|加上)(.+)", re.I)
_PERSON = keywords("analyst expert")


def apply(prompt: Prompt) -> list[ToolCall] | None:
    """Serves a required schema that lists objects with a `role` and a `focus`."""
    for tool in prompt.tools if prompt.tool_choice not in ("auto", "none") else []:
        for name, spec in tool.parameters.get("properties", {}).items():
            person = spec.get("items", {})
            if {"role", "focus"} <= person.get("properties", {}).keys():
                panel = [with_blanks(_person(theme, prompt), person) for theme in _themes(prompt)]
                args = with_blanks({name: panel}, tool.parameters)
                return [ToolCall(name=tool.name, args=args, id=None)]
    return None


def _person(theme: str, prompt: Prompt) -> dict[str, str]:
    field = re.split(r" and |和", theme)[0]
    role = prompt.say(f"{field[:1].upper()}{field[1:]} analyst", f"{field}分析师")
    return {"role": role, "focus": theme}


def _themes(prompt: Prompt) -> list[str]:
    """The latest list in the conversation, or else the brief itself, as the request amends it."""
    texts = [str(message.text) for message in prompt.history] + [prompt.request]
    listed = next((items for text in reversed(texts) if (items := list_items(text))), [])
    themes = [text.split(": ")[-1] for _, text in listed] or [texts[0].strip(" .?。？")]
    for sentence in sentences(prompt.request) if prompt.history else []:
        for order in re.split(r",? and (?=add|drop|remove)|，", sentence.rstrip(".!。！")):
            if drop := _DROP.search(order):
                unwanted = keywords(drop[1]) - _PERSON
                themes = [t for t in themes if not (unwanted and unwanted <= keywords(t))]
                themes += [drop[2]] if drop[2] else []
            elif add := _ADD.search(order):
                themes.append(add[1])
    return list(dict.fromkeys(themes))
