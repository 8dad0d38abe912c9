"""Recall and summarize: say back what the prompt states, and nothing else."""

import re

from langchain_core.messages import HumanMessage

from course_utils.offline import guard, lexicon
from course_utils.offline.facts import ABOUT_THE_USER, Fact, known_facts, owners, statements
from course_utils.offline.prompt import Prompt
from course_utils.offline.reading import best_quote
from course_utils.offline.words import affirmed, is_chinese, is_question, keywords, sentences

_PRONOUNS = {"i am": "you are", "i was": "you were", "i'm": "you're", "i": "you", "me": "you"}
_PRONOUNS |= {"my": "your", "we": "you", "our": "your", "us": "you", "mine": "yours"}
_PRONOUN = re.compile(rf"\b({'|'.join(_PRONOUNS)})\b(?<!(?-i:US))", re.I)
MOST_QUESTIONS = 20


def asks_about_user(question: str) -> bool:
    """Whether this asks what the user said, as opposed to asking for advice."""
    personal = lexicon.THE_USER.find(question) and not lexicon.ADVICE.find(question)
    return bool(personal and is_question(question))


def _said_back(fact: Fact) -> str:
    if is_chinese(fact.text):
        return fact.text.replace("我", "你").replace("用户", "你") + "。"
    if fact.topic == "name" and not fact.denied:
        return f"Your name is {fact.value}."
    if fact.topic == "home" and not fact.denied and "from" not in fact.text:
        return f"You live in {fact.value}."
    text = _PRONOUN.sub(lambda match: _PRONOUNS.get(match[0].lower(), match[0]), fact.text)
    return f"{text[:1].upper()}{text[1:]}."


def _answers(question: str, prompt: Prompt) -> list[Fact]:
    asked = keywords(re.sub(r"(?i)who am I\W*$|我是谁", "name", question)) - ABOUT_THE_USER
    asked |= {"home"} if "where" in question.lower() and " from" in question else set()
    if not asked:
        return prompt.facts
    whose = owners(question)
    shared = [(len(asked & f.words), f) for f in prompt.facts if owners(f.text) == whose]
    enough = 1 if " and " in question else max([1, *(count for count, _ in shared)])
    if found := [fact for count, fact in shared if count >= enough]:
        return found
    lists = [block.partition(":\n- ") for block in prompt.system.split("\n\n")]
    return [f for head, _, items in lists if asked & keywords(head) for f in statements(items)]


def recall(prompt: Prompt) -> str | None:
    asking = [part for part in sentences(prompt.request) if asks_about_user(part)]
    questions = re.split(r",? and (?=wh|how)|(?<=[?？，])", " ".join(asking))
    if prompt.question not in asking or len(questions) > MOST_QUESTIONS:
        return None
    unknown = prompt.say(
        "I don't know: nothing that I was given says.", "我不知道，对话里没有提到。"
    )
    answers: list[str] = []
    for question in filter(str.strip, questions):
        found = _answers(question, prompt)
        if not any(fact.topic for fact in found) and best_quote(prompt):
            return None  # A passage answers it, which is a job for `read`.
        answers += [_said_back(fact) for fact in found] or [repeat(prompt) or unknown]
    return prompt.say(" ", "").join(dict.fromkeys(answers))


def _is_remark(text: str) -> bool:
    return bool(lexicon.COPULA.find(text[:50]) or lexicon.REMEMBER.find(text[:20]))


def repeat(prompt: Prompt) -> str | None:
    """Quote the user's latest remark, on any subject, that has most of the question's words."""
    asked = keywords(prompt.question) - ABOUT_THE_USER - {"ask"}
    for text in prompt.said_before if is_question(prompt.question) else []:
        for remark in reversed(sentences(text)):
            fits = _is_remark(remark) and len(asked & keywords(remark)) > len(asked) / 2
            if fits and not is_question(remark) and not statements(remark):
                return prompt.say(f'You said: "{remark}"', f"你说过：{remark}")
    return None


def summarize(prompt: Prompt) -> str | None:
    """Keep what the user stated, an earlier summary included, and drop the rest."""
    order = rf"{lexicon.SUMMARIZE.pattern}|(create|write|extend|update|make)\b.{{0,30}}\bsummary"
    in_system = re.search(rf"(^|\. )({order})", prompt.system, re.I | re.M)
    if not in_system and not re.search(order, affirmed(prompt.request), re.I):
        return None
    facts = prompt.facts
    if prompt.history and lexicon.EXTEND.find(prompt.request):
        # An earlier summary is older than the messages, even where it is pasted after them.
        system = prompt.messages[: bool(prompt.system)]
        facts = known_facts([*system, HumanMessage(prompt.request), *prompt.history])
    said = [f.text for f in facts if not f.text.startswith(("The user will", "The user may"))]
    said = [text for text in said if statements(text)]
    if not said:
        nothing = prompt.say("The user has stated no facts.", "用户没有陈述任何事实。")
        return best_quote(prompt) or nothing
    if is_chinese("".join(said)):
        return "用户说：" + "".join(f"{text}。" for text in said)
    return "The user said: " + " ".join(f"{text[0].upper()}{text[1:]}." for text in said)


def acknowledge(prompt: Prompt) -> str | None:
    """Take note without repeating the fact, so that only the user's own message holds it."""
    request, parts, stated = prompt.request, sentences(prompt.request), statements(prompt.request)
    if lexicon.GREETING.opens(request) and not lexicon.GREETING.remove(request).strip(" ,.!?。！"):
        return prompt.say("Hello! How can I help?", "你好！有什么可以帮你？")
    # "Noted" would claim too much after an order, or where a tool for saving went unused.
    ordered = any(guard.orders(p) and (prompt.tools or not lexicon.REMEMBER.find(p)) for p in parts)
    unserved = prompt.tools and (guard.calls_off(request) or lexicon.WISH.find(request))
    if ordered or unserved or is_question(prompt.question):
        return None
    keepers = [tool for tool in prompt.tools if "keep" in guard.effects(tool)]
    if any(fact.topic for fact in stated) and len(parts) <= len(stated) + 1:
        noted = all(tool.name.startswith("add_") for tool in keepers)  # A list is not for facts.
    else:  # "I wonder about pets" is a request in disguise, if the context has the answer.
        noted = bool(stated or _is_remark(request)) and not (keepers or best_quote(prompt))
    if noted:
        return prompt.say("Noted, thank you.", "好的，知道了。")
    thanked = lexicon.THANKS.opens(request) and len(request) < 30
    return prompt.say("You are welcome.", "不客气。") if thanked else None
