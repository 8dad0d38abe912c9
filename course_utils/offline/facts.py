"""Recall and summarize: both work from what the prompt states about the user."""

import re
from dataclasses import dataclass

from langchain_core.messages import AIMessage, HumanMessage

from course_utils.offline.prompt import Prompt, plain_text
from course_utils.offline.reading import best_quote
from course_utils.offline.words import is_chinese, is_question, keywords, sentences


@dataclass(frozen=True)
class Fact:
    text: str
    topic: str = ""  # Set when the statement has a familiar form, such as "my X is Y".
    value: str = ""

    @property
    def words(self) -> set[str]:
        topic = "home" if self.topic in ("home city", "city", "location") else self.topic
        return keywords(f"{self.text} {_ASKED_WITH.get(topic, '')}") - _ABOUT_THE_USER


_USER = r"(?:the )?(?:user|travell?er|customer)"
_NAME = r"(?-i:[A-ZÀ-Þ][\w'-]*(?: [A-ZÀ-Þ][\w'-]*)*)|[\u4e00-\u9fff]{2,}"
_FORMS = [
    ("name", rf"(?:name is|call me|(?:I'm|I am|is)(?: called| named)) (?P<value>{_NAME}|\w+)"),
    ("name", rf"^(?:I'm|I am) (?P<value>{_NAME})(?:$|,| from| and)"),
    ("name", r"^(?:我|用户)(?:叫|的名字[是叫])(?P<value>\w+)"),
    ("home", rf"\b(?:lives? in|moved (?:from \w+ )?to) (?P<value>{_NAME})"),
    (
        "home",
        rf"(?:am|'m|is) (?:from|based in) (?P<value>{_NAME})",
    ),
    ("home", r"(?:住在|搬到了?|搬去了?|来自)(?P<value>\w+?)了?$"),
    ("dislikes", r"(?:(?:n't|not|no longer) (?:like|enjoy)s?|hates?|dislikes?) (?P<value>.+)"),
    ("dislikes", r"(?:不再?喜欢|讨厌)(?P<value>\w+)"),
    ("likes", r"(?<!would )(?<!'d )\b(?:like|love|enjoy|prefer)s? (?P<value>.+)"),
    ("likes", r"(?:喜欢|偏好)(?P<value>\w+)"),
    ("allergies", r"allergic to (?P<value>.+)"),
    ("allergies", r"对(?P<value>\w+)过敏"),
    ("", rf"^(?:my|our|{_USER}'s) (?P<topic>[\w' -]+?) (?:is|are)(?: now)? (?P<value>.+)"),
    ("", r"^(?:我|用户)的(?P<topic>\w+?)是(?P<value>.+)"),
]
# The words by which a question, or a field of a schema, asks for each familiar topic.
_ASKED_WITH = {
    "name": "name called 名字 姓名 叫",
    "home": "home live city location based 住 城市",
    "likes": "like love enjoy prefer preference interest hobby 喜欢 爱好",
    "dislikes": "dislike hate 讨厌",
    "allergies": "allergy allergic 过敏",
}
_MANY_VALUED = ("likes", "dislikes", "allergies")
_ABOUT_THE_USER = keywords("user traveller customer 用户 know remember remind say said 记得 知道")

_STATEMENT = re.compile(
    rf"(?:^|[:：,，>\"“]|\bthat |^[-*•] |^\d+\. )\s*"
    rf"((?:(?:I|we|my|our|call me|{_USER})\b(?!:| said)|我|用户(?!说)).*)",
    re.I,
)
_CLAUSE_BREAK = re.compile(
    r"[,;]? (?:and|but|so) (?=(?:I|my|we)\b)|[,;] (?=(?:I|my)\b)|[，；]", re.I
)
_PAIR = re.compile(
    r"""(?:^|[{,;(]|^- )\s*["']?([\w ]{1,30})["']?[:：] ?(\[.*?\]|"[^"]*"|'[^']*'|[^;{}\n]+)"""
)
_SPEAKER = re.compile(r"^\W*(?:ai|assistant|message type=.ai)\b", re.I)
_PRONOUNS = {"i am": "you are", "i was": "you were", "i'm": "you're", "i": "you", "me": "you"}
_PRONOUNS |= {"my": "your", "we": "you", "our": "your", "us": "you", "mine": "yours"}


def statements(text: str) -> list[Fact]:
    """The clauses in which the user speaks of themselves, or is spoken of."""
    found = []
    for line in text.replace("’", "'").splitlines():
        for sentence in [] if _SPEAKER.match(line) else sentences(re.sub(r"</?\w[^>]*>", "", line)):
            for clause in _CLAUSE_BREAK.split(sentence):
                if (match := _STATEMENT.search(clause)) and not is_question(clause):
                    found.append(_classify(match[1].strip(' .!。！"”,')))
    return found


def _classify(text: str) -> Fact:
    for topic, form in _FORMS:
        if match := re.search(form, text, re.I):
            if topic == "name" and re.search(r"(?<!user)(?<!er)'s name", text):
                continue  # Somebody else's name.
            value = re.sub(r" (now|too|any ?more|these days)$", "", match["value"])
            return Fact(text, topic or match["topic"].lower(), value)
    return Fact(text)


def pairs(text: str) -> list[Fact]:
    """`key: value` lines and JSON fields."""
    found = []
    for line in text.splitlines():
        for key, raw in _PAIR.findall(re.sub(r"^[^{]*(?=\{)", "", line)):
            value = re.sub(r"""(?<!\w)["']|["'](?!\w)|[\[\]]""", "", raw).strip(" ,.")
            topic = key.strip().replace("_", " ").lower()
            if value and not re.match("null|None", value) and not statements(value):
                found.append(Fact(f"{topic}: {value}", topic, value))
    return found


def _notes(text: str) -> list[Fact]:
    """What a system prompt or a tool says of the user: statements, pairs and bullet points."""
    found = []
    for line in text.splitlines():
        bullet = re.fullmatch(r"\s*[-*•] (.+?)\.?", line)
        found += statements(line) or pairs(line) or ([_classify(bullet[1])] if bullet else [])
    return found


def known_facts(prompt: Prompt) -> list[Fact]:
    """Every fact in the prompt, oldest first, less those that a later one replaces."""
    facts: list[Fact] = []
    for message in prompt.messages:
        if isinstance(message, HumanMessage):
            stated = statements(message.text)
        elif isinstance(message, AIMessage):
            echoes = [s for s in sentences(message.text) if re.match("Your? |你", s)]
            told = " ".join(echoes).replace("Your ", "My ").replace("You are", "I am")
            told = told.replace("You ", "I ").replace("你", "我")
            stated = [fact for fact in statements(told) if fact.topic]
            stated = [new for new in stated if not any(replaces(new, old) for old in facts)]
        else:
            stated = _notes(plain_text(message))
        for fact in stated:
            facts = [old for old in facts if not replaces(fact, old)] + [fact]
    return facts


def replaces(new: Fact, old: Fact) -> bool:
    """Whether the new fact is about the same thing as the old one, and so outdates it."""
    if new.topic in _MANY_VALUED and old.topic in _MANY_VALUED:
        # Preferring a window seat rules out an aisle seat; liking green tea rules out nothing.
        same_kind = new.value.split()[-1] == old.value.split()[-1] and "prefer" in new.text
        return same_kind or keywords(new.value) == keywords(old.value)
    return new.text == old.text or (bool(new.topic) and new.topic == old.topic)


def facts_about(words: set[str], facts: list[Fact]) -> list[Fact]:
    """The facts that share the most words with a question or a field's name."""
    most = max((len(words & fact.words) for fact in facts), default=0)
    return [fact for fact in facts if most and len(words & fact.words) == most]


def asks_about_user(question: str) -> bool:
    """Whether this asks what the user said, as opposed to asking for advice."""
    advice = re.search(
        r"\b(can|could|should|may|must|how do|if) (I|we)\b|我(可以|能|该)", question, re.I
    )
    personal = re.search(r"\b(my|our|I|we|about me)\b|我", question, re.I)
    asking = is_question(question) or re.match("(tell|remind) me", question, re.I)
    return bool(personal and asking and not advice)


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
        asked = keywords(re.sub(r"(?i)who am I\W*$|我是谁", "name", question)) - _ABOUT_THE_USER
        asked |= {"home"} if re.search(r"(?i)where .*\bfrom\b", question) else set()
        found = facts_about(asked, facts) if asked else facts
        if len(asked) > 1 and " and " in question:
            found = [fact for fact in facts if asked & fact.words]
        elif owner := re.search(r"my (\w+)'s|我(\w+)的", question):
            found = [fact for fact in found if (owner[1] or owner[2]) in fact.text]
        if not any(fact.topic for fact in found) and best_quote(prompt):
            return None  # A passage answers it, which is a job for `read`.
        unknown = prompt.say(
            "I don't know: nothing that I was given says.", "我不知道，对话里没有提到。"
        )
        answers += [_said_back(fact) for fact in found] or [unknown]
    return prompt.say(" ", "").join(dict.fromkeys(answers))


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
    telling = any(fact.topic for fact in stated) or (stated and not best_quote(prompt))
    wants_more = len(sentences(prompt.request)) > len(stated) + 1 and best_quote(prompt)
    if telling and not wants_more and not is_question(prompt.question):
        return prompt.say("Noted, thank you.", "好的，记下了。")
    return None
