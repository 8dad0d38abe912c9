"""Tasks of the lessons that no general skill serves. Each rule needs its lesson's whole shape."""

import re
from typing import Any

from langchain_core.messages import ToolCall

from course_utils.offline import guard, spotting
from course_utils.offline.calling import spelt_out
from course_utils.offline.filling import with_blanks
from course_utils.offline.lexicon import FILLER
from course_utils.offline.prompt import Prompt, Schema
from course_utils.offline.words import AND, affirmed, keywords, sentences

_PRONOUN = re.compile(r"\b(it|they|them)\b", re.I)
_FEEDBACK = re.compile(
    r"(?:\b(?:drop|remove|replace) |去掉|删除)(?P<drop>.+?)(?: with (?P<instead>.+))?$"
    r"|(?:\badd (?:\w+ ){0,2}?(?:for|on) |\badd |增加|加上)(?P<add>.+)",
    re.I,
)


def _told(prompt: Prompt, *phrases: str) -> bool:
    return all(phrase in prompt.system.lower() for phrase in phrases)


def _form(prompt: Prompt) -> Schema:
    """The fields of the structured reply that is asked for, if one is."""
    forced = len(prompt.tools) == 1 and prompt.tool_choice not in ("auto", "none")
    return prompt.tools[0].fields if forced else {}


def _filled(prompt: Prompt, args: dict[str, Any]) -> list[ToolCall]:
    return [prompt.tools[0].call(with_blanks(args, prompt.tools[0].parameters))]


def worked_example(prompt: Prompt) -> list[ToolCall] | None:
    """Lesson 14: repeat the calls of a like <example>, with the names of the present request."""
    examples = prompt.system.split("<example>")[1:21]
    if not examples or prompt.turn or prompt.tool_choice != "auto":
        return None
    for example in [] if guard.calls_off(prompt.request) else examples:
        request, _, steps = example.partition("</example>")[0].strip().partition("\n")
        request = request.removeprefix("Request: ")
        shared = keywords(request) & keywords(prompt.request)
        then, now = ([n for n, _ in spotting.names(t, shared)] for t in (request, prompt.request))
        task = keywords(request) - keywords(" ".join(then))
        alike = len(task & shared) > len(task) / 2 and len(then) == len(now) < 20
        if alike and guard.orders(request) == guard.orders(prompt.request):
            calls, renamed = spelt_out(steps, prompt.tools), dict(zip(then, now, strict=True))
            names = re.compile(f"({'|'.join(map(re.escape, then)) or '(?!)'})")
            for args in (call["args"] for call in calls):
                for key in [key for key in args if isinstance(args[key], str)]:
                    args[key] = "".join(renamed.get(part, part) for part in names.split(args[key]))
            return calls
    return None


def standalone(prompt: Prompt) -> str | None:
    """Lesson 17: a follow-up's pronoun becomes the subject of the question before it."""
    alone = any(_told(prompt, "question", p) for p in ("without the conversation", "standalone"))
    if prompt.tools or not alone or not prompt.system.startswith(("Rewrite", "Rephrase")):
        return None
    earlier = next((text for text in prompt.said_before if not _PRONOUN.search(text)), "")
    words, articles = re.findall(r"[\w'-]+", earlier), ("a", "an", "the", "my")
    kinds = "".join("a" if w in articles else " " if w.lower() in FILLER else "w" for w in words)
    if "w" not in kinds:
        return prompt.request
    # The longest run of meaningful words, less the question's own verb or adjective.
    run = max(kinds.replace("a", " ").split(), key=len)
    start, end = kinds.rindex(run), kinds.rindex(run) + len(run)
    if len(run) > 1 and start and words[start - 1] in ("I", "we", "you"):
        start += 1  # "Can I order | vegan meals?"
    elif len(run) > 1 and end == len(words) and words[0].lower() not in ("what", "where", "which"):
        end -= 1  # "Is the ferry | late?"
    subject = " ".join(words[start - (kinds[start - 1 : start] == "a") : end])
    return _PRONOUN.sub(subject, prompt.request, count=1)


def panel(prompt: Prompt) -> list[ToolCall] | None:
    """Lesson 21: propose an analyst for each theme of a brief, and revise them on feedback."""
    name = next(iter(_form(prompt)), "")
    person = _form(prompt).get(name, {}).get("items", {})
    if not _told(prompt, "analysts") or not {"role", "focus"} <= set(person.get("properties", {})):
        return None
    texts = [str(message.text) for message in prompt.history] + [prompt.request]
    listed = next(filter(None, map(spotting.list_items, reversed(texts))), [])
    themes = [text.split(": ")[-1] for _, text in listed] or [texts[0].strip(" .?。？")]
    feedback = "\n".join(sentences(affirmed(prompt.request))) if prompt.history else ""
    for order in re.split(r",? and (?=add|drop|remove)|[，\n]", feedback)[:20]:
        if change := _FEEDBACK.search(order.rstrip(" .!。！")):
            unwanted = keywords(change["drop"] or "") - {"analyst", "expert"}
            themes = [theme for theme in themes if not (unwanted and unwanted <= keywords(theme))]
            themes += filter(None, (change["instead"], change["add"]))
    people = []
    for theme in dict.fromkeys(themes):
        field = theme.partition(" and ")[0].partition("和")[0]
        role = prompt.say(f"{field[:1].upper()}{field[1:]} analyst", f"{field}分析师")
        people.append(with_blanks({"role": role, "focus": theme}, person))
    return _filled(prompt, {name: people})


def interviewer(prompt: Prompt) -> list[ToolCall] | None:
    """Lesson 21: ask about each part of the stated focus in turn, and then about nothing."""
    focus = re.search(r"(?:Your focus(?: is|:) |关注点[是：])([^.。\n]+)", prompt.system)
    interviewing = _told(prompt, "interview") or _told(prompt, "采访")
    if not (focus and interviewing and "question" in _form(prompt)):
        return None
    so_far = "\n".join(str(message.text) for message in prompt.messages)
    args = {"question": "", "query": ""}
    for subject in reversed(AND.split(focus[1])[:20]):
        question = prompt.say(f"What can you tell me about {subject}?", f"{subject}怎么样？")
        args = args if question in so_far else {"question": question, "query": subject}
    return _filled(prompt, {name: args[name] for name in args if name in _form(prompt)})


def write_up(prompt: Prompt) -> str | None:
    """Lesson 21: write up an interview by repeating each statement that has a source."""
    if prompt.tools or not _told(prompt, "write up", "interview", "keep the citations"):
        return None
    cited = re.findall(r"(?m)^(?:\w+[:：] ?|[-*•] )?(.+\[[^\[\]\n]+\][.。]?)$", prompt.request)
    nothing = prompt.say("The notes hold nothing that has a source.", "笔记里没有注明出处的内容。")
    return " ".join(dict.fromkeys(cited)) or nothing


def judge(prompt: Prompt) -> list[ToolCall] | None:
    """Lesson 24: a reply agrees with the reference if it has 60% of the reference's words."""
    labels = r"(?im)^(?:(reference(?: answer)?|参考答案)|reply|answer|response|回答)[:：]"
    parts = re.split(labels, prompt.request, maxsplit=2)
    kinds = {name: spec.get("type") for name, spec in _form(prompt).items() if "enum" not in spec}
    if len(parts) != 5 or not parts[1] or parts[3] or "boolean" not in kinds.values():
        return None
    wanted = keywords(parts[2])
    shared = wanted & keywords(parts[4])
    by_kind = {
        "boolean": bool(shared) and len(shared) >= 0.6 * len(wanted),
        "string": f"The reply has {len(shared)} of the reference's {len(wanted)} key words.",
    }
    return _filled(prompt, {name: by_kind[kind] for name, kind in kinds.items() if kind in by_kind})
