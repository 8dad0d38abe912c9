"""Recall and summarize: say back what the prompt states, and nothing else."""

import re

from langchain_core.messages import HumanMessage

from course_utils.offline.facts import ABOUT_THE_USER, Fact, facts_about, known_facts, statements
from course_utils.offline.prompt import Prompt
from course_utils.offline.reading import best_quote
from course_utils.offline.words import is_chinese, is_question, keywords, sentences

_REMARK = re.compile(r"^(please )?remember\b|^\w+( \w+){0,4} (is|are)\b|记住|是", re.I)
_HEADED_LIST = re.compile(r"^(.+)[:：]\n((?:- .+\n?)+)", re.M)
_PRONOUNS = {"i am": "you are", "i was": "you were", "i'm": "you're", "i": "you", "me": "you"}
_PRONOUNS |= {"my": "your", "we": "you", "our": "your", "us": "you", "mine": "yours"}


def asks_about_user(question: str) -> bool:
    """Whether this asks what the user said, as opposed to asking for advice."""
    advice = re.search(
        r"\b(can|could|should|may|must|how do|if) (I|we)\b|我(可以|能|该)", question, re.I
    )
    personal = re.search(r"\b(my|our|I|we|about me)\b|我", question, re.I)
    return bool(personal and is_question(question) and not advice)


def _said_back(fact: Fact) -> str:
    if fact.topic == "name" and not is_chinese(fact.text):
        return f"Your name is {fact.value}."
    if fact.topic == "home" and not is_chinese(fact.text) and "from" not in fact.text:
        return f"You live in {fact.value}."
    if is_chinese(fact.text):
        return re.sub("我|用户", "你", fact.text) + "。"
    pronoun = re.compile(
        rf"\b({'|'.join(sorted(_PRONOUNS, key=len, reverse=True))})\b(?<!US)", re.I
    )
    text = pronoun.sub(lambda match: _PRONOUNS[match[0].lower()], fact.text)
    return f"{text[0].upper()}{text[1:]}."


def recall(prompt: Prompt) -> str | None:
    questions = [part for part in sentences(prompt.request) if asks_about_user(part)]
    if prompt.question not in questions:
        return None
    facts = known_facts(prompt)
    answers: list[str] = []
    for question in re.split(r",? and (?=wh|how)|(?<=[?？，])", " ".join(questions)):
        if not question.strip():
            continue
        asked = keywords(re.sub(r"(?i)who am I\W*$|我是谁", "name", question)) - ABOUT_THE_USER
        asked |= {"home"} if re.search(r"(?i)where .*\bfrom\b", question) else set()
        found = facts_about(asked, facts) if asked else facts
        if len(asked) > 1 and " and " in question:
            found = [fact for fact in facts if asked & fact.words]
        elif owner := re.search(r"my (\w+)'s|我(\w+)的", question):
            found = [fact for fact in found if (owner[1] or owner[2]) in fact.text]
        for heading, bullets in _HEADED_LIST.findall(prompt.system) if not found else []:
            found += statements(bullets) if asked & keywords(heading) else []
        if not any(fact.topic for fact in found) and best_quote(prompt):
            return None  # A passage answers it, which is a job for `read`.
        unknown = prompt.say(
            "I don't know: nothing that I was given says.", "我不知道，对话里没有提到。"
        )
        answers += [_said_back(fact) for fact in found] or [repeat(prompt) or unknown]
    return prompt.say(" ", "").join(dict.fromkeys(answers))


def repeat(prompt: Prompt) -> str | None:
    """Quote the user's latest remark, on any subject, that has most of the question's words."""
    asked = keywords(prompt.question) - ABOUT_THE_USER - {"ask"}
    said = [s for m in prompt.history if isinstance(m, HumanMessage) for s in sentences(m.text)]
    for remark in reversed(said) if is_question(prompt.question) else []:
        if (
            _REMARK.search(remark)
            and not is_question(remark)
            and not statements(remark)
            and len(asked & keywords(remark)) > len(asked) / 2
        ):
            return prompt.say(f'You said: "{remark}"', f"你说过：{remark}")
    return None


def summarize(prompt: Prompt) -> str | None:
    """Keep what the user stated, an earlier summary included, and drop the rest."""
    order = r"summari[sz]e|(create|write|extend|update|make)\b.{0,30}\bsummary|总结|摘要"
    in_system = re.search(rf"(^|\. )({order})", prompt.system, re.I | re.M)
    if not in_system and not re.search(order, prompt.request, re.I):
        return None
    # An earlier summary is older than the messages, even where it is pasted after them.
    older_first = [HumanMessage(prompt.request), *prompt.history]
    extending = prompt.history and re.search("(?i)extend|so far|existing|扩展|已有", prompt.request)
    source = (
        Prompt([*prompt.messages[: bool(prompt.system)], *older_first]) if extending else prompt
    )
    facts = [fact for fact in known_facts(source) if statements(fact.text)]
    facts = [fact for fact in facts if not re.match("The user (will|may)", fact.text)]
    if not facts:
        return best_quote(prompt) or prompt.say(
            "The user has stated no facts.", "用户没有陈述任何事实。"
        )
    if is_chinese("".join(fact.text for fact in facts)):
        return "用户说：" + "".join(f"{fact.text}。" for fact in facts)
    return "The user said: " + " ".join(f"{f.text[0].upper()}{f.text[1:]}." for f in facts)


def acknowledge(prompt: Prompt) -> str | None:
    """Take note without repeating the fact, so that only the user's own message holds it."""
    stated = statements(prompt.request)
    # "I need the pet rules" is a request in disguise, if the context has them.
    remark = stated or _REMARK.search(prompt.request)
    telling = any(fact.topic for fact in stated) or (remark and not best_quote(prompt))
    wants_more = len(sentences(prompt.request)) > len(stated) + 1 and best_quote(prompt)
    if telling and not wants_more and not is_question(prompt.question):
        return prompt.say("Noted, thank you.", "好的，记下了。")
    return None
