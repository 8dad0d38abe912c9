"""Find what a prompt states about the user."""

import re
from dataclasses import dataclass

from langchain_core.messages import AIMessage, HumanMessage

from course_utils.offline.prompt import Prompt, plain_text
from course_utils.offline.words import is_question, keywords, sentences


@dataclass(frozen=True)
class Fact:
    text: str
    topic: str = ""  # Set when the statement has a familiar form, such as "my X is Y".
    value: str = ""

    @property
    def words(self) -> set[str]:
        return keywords(f"{self.text} {_ASKED_WITH.get(self.subject, '')}") - ABOUT_THE_USER

    @property
    def subject(self) -> str:
        return "home" if self.topic in ("home city", "location") else self.topic


_USER = r"(?:the )?(?:user|travell?er|customer)"
_NAME = r"(?-i:(?:St\. )?[A-ZÀ-ÞĀ-ſ][\w'-]*(?: (?:de )?[A-ZÀ-ÞĀ-ſ][\w'-]*)*)|[\u4e00-\u9fff]{2,}"
_FORMS = [
    ("name", rf"(?:name is|call me|(?:I'm|I am|is)(?: called| named)) (?P<value>{_NAME}|\w+)"),
    ("name", rf"^(?:I'm|I am) (?P<value>{_NAME})(?:$|,| from| and)"),
    ("name", r"^(?:我|用户)(?:叫|的名字[是叫])(?P<value>\w+)"),
    ("name", r"^我是(?P<value>\w{2,3})(?<![人生师者员的])$"),
    ("job", r"works? as (?:an? )?(?P<value>.+)"),
    ("age", r"(?P<value>\d+) ?(?:years old|岁)"),
    ("home", rf"\b(?:lives? in|moved (?:from \w+ )?to) (?P<value>{_NAME})"),
    (
        "home",
        rf"(?:am|'m|is) (?:from|based in) (?P<value>{_NAME})",
    ),
    ("home", r"\blives? in (?P<value>\w+(?: \w+)?)$"),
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
    "city": "live",
    "name": "name called 名字 姓名 叫",
    "home": "home live city location based 住 城市",
    "job": "job work occupation profession 工作",
    "age": "age old 年龄 多大 几岁",
    "likes": "like love enjoy prefer preference interest hobby 喜欢 爱好",
    "dislikes": "dislike hate 讨厌",
    "allergies": "allergy allergic 过敏",
}
_MANY_VALUED = ("likes", "dislikes", "allergies")
ABOUT_THE_USER = keywords("user traveller customer 用户 know remember remind say said 记得 知道")

_STATEMENT = re.compile(
    rf"(?:^|[:：,，>\"“]|\bthat |^[-*•] |^\d+\. )\s*"
    rf"((?:(?:I|we|my|our|call me|{_USER})\b(?!:| said)|我|用户(?!说)).*)",
    re.I,
)
_CLAUSE_BREAK = re.compile(
    r"[,;]? (?:and|but|so) (?=(?:I|my|we)\b)|[,;] (?=(?:I|my|what|where|how)\b)|[，；]", re.I
)
_PAIR = re.compile(
    r"""(?:^|[{,;(]|^- )\s*["']?([\w ]{1,30})["']?[:：] ?(\[.*?\]|"[^"]*"|'[^']*'|"""
    r"(?:(?!, \w+: )[^;{}\n])+)"
)
_GREETING = re.compile(r"^(?:hi|hello|hey)\W+(?:I'm|I am|this is) (?=\w+\W*$)", re.I)
_SPEAKER = re.compile(r"^\W*(?:ai|assistant|message type=.ai)\b", re.I)


def statements(text: str) -> list[Fact]:
    """The clauses in which the user speaks of themselves, or is spoken of."""
    found = []
    for line in _GREETING.sub("My name is ", text.replace("’", "'")).splitlines():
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
    return new.text == old.text or (bool(new.topic) and new.subject == old.subject)


def facts_about(words: set[str], facts: list[Fact]) -> list[Fact]:
    """The facts that share the most words with a question or a field's name."""
    most = max((len(words & fact.words) for fact in facts), default=0)
    return [fact for fact in facts if most and len(words & fact.words) == most]
