"""Find what a prompt states about the user."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from course_utils.offline import lexicon
from course_utils.offline.words import (
    AND,
    TAG,
    affirmed,
    doubtful,
    is_question,
    keywords,
    plain_text,
    sentences,
)  # fmt: skip

ABOUT_THE_USER = keywords(lexicon.ABOUT_THE_USER)
_MANY_VALUED = {"likes": "taste", "dislikes": "taste", "allergies": "allergy"}


@dataclass(frozen=True)
class Fact:
    text: str
    topic: str = ""  # Set when the statement has a familiar form, such as "my X is Y".
    value: str = ""
    denied: bool = False  # "I am not allergic to nuts."

    @property
    def subject(self) -> str:
        return "home" if self.topic in ("home city", "location") else self.topic

    @property
    def topic_words(self) -> set[str]:
        return keywords(f"{self.topic} {lexicon.TOPICS.get(self.subject, '')}") - ABOUT_THE_USER

    @property
    def words(self) -> set[str]:
        return (keywords(self.text) - ABOUT_THE_USER) | self.topic_words

    def items(self) -> list["Fact"]:
        """One fact for each thing in "chess and rowing"."""
        return [replace(self, text=item, value=item) for item in AND.split(self.value) if item]

    def keys(self, *, outdated: bool = False) -> set[object]:
        """What this fact is about; or, with `outdated`, what it makes out of date."""
        if not self.topic:
            return {self.text}
        group = _MANY_VALUED.get(self.topic)
        keys: set[object] = {(group or self.subject, frozenset(keywords(self.value)))}
        # Preferring a window seat rules out an aisle seat; liking green tea rules out nothing.
        if not (outdated and (self.denied or (group and "prefer" not in self.text))):
            keys.add((group, self.value.rpartition(" ")[2]) if group else self.subject)
        return keys


_USER = r"(?:the )?(?:user|travell?er|customer)"
_NAME = r"(?-i:(?:St\. )?[A-ZÀ-ÞĀ-ſ][\w'-]*(?: (?:de )?[A-ZÀ-ÞĀ-ſ][\w'-]*)*)|[\u4e00-\u9fff]{2,}"
# A form starts at the subject, so what is said of someone else, or of the past, matches none.
_SUBJECT = re.compile(
    rf"(?:(?:I|we|{_USER})\b(?!'s)|我们|我|用户)?(?:'m|'ve|'re| |现在|已经|今年|最近|[也很最还更]"
    r"|\b(?:am|are|is|have|has|do|does|now|also|really|still|just|actually|currently|recently)\b)*+",
    re.I,
)
_FORMS = [
    ("name", rf"(?:(?:(?:my|{_USER}'s) )?name is|called|named) +(?P<value>{_NAME}|\w+)"),
    ("name", rf"(?:call me |(?<=m ))(?P<value>{_NAME})(?:$|,| from| and)"),
    ("name", r"(?:叫(?![了你他她])|的名字[是叫])(?P<value>\w+)"),
    ("name", r"是(?P<value>\w{2,3})(?<![人生师者员的])$"),
    ("job", r"works? as (?:an? )?(?P<value>.+)"),
    ("age", r"(?P<value>\d+) ?(?:years old|岁)"),
    ("home", rf"(?:lives? in|living in|moved (?:from \w+ )?to|from|based in) (?P<value>{_NAME})"),
    ("home", r"(?:lives? in |住在|搬到了?|搬去了?|来自)(?P<value>\w+?(?: \w+)?)了?$"),
    ("dislikes", r"(?:(?:hate|dislike)s? |讨厌)(?P<value>.+)"),
    ("likes", r"(?:(?:like|love|enjoy|prefer)s? |喜欢|偏好)(?P<value>.+?)了?$"),
    ("allergies", r"(?:allergic to |对(?=\w+过敏))(?P<value>.+?)(?:过敏.*)?$"),
    ("", rf"(?:my|our|{_USER}'s) (?P<topic>[\w' -]{{1,40}}?) (?:is|are)(?: now)? +(?P<value>.+)"),
    ("", r"的(?P<topic>\w{1,20}?)是(?P<value>.+)"),
]
_AFTERTHOUGHT = re.compile(r" (?:now|too|any ?more|these days|after all|at all|but)$")
_STATEMENT = re.compile(
    rf"(?:^|[:：,，>\"“]|\bthat |^[-*•] |^\d+\. |{lexicon.REMEMBER.pattern}) *"
    rf"((?:(?:I|we|my|our|call me|{_USER})\b(?!:| said)|我|用户(?!说)).*)",
    re.I,
)
_CLAUSE_BREAK = re.compile(
    r"[,;]? (?:and|but|so) (?=(?:I|my|we)\b)|[,;] (?=(?:I|my|what|where|how)\b)|[，；]", re.I
)
_PAIR = re.compile(
    r"""(?:^|[{,;(]|^- ) *["']?(\w[\w ]{0,29})["']?[:：] ?(\[[^\[\]]*\]|"[^"]*"|'[^']*'|"""
    r"(?:(?!, \w+: )[^;{}\n])+)"
)
_GREETING = re.compile(r"^(?:hi|hello|hey)\W+(?:I'm|I am|this is) (?=\w+\W*$)", re.I)
_SPEAKER = re.compile(r"\W*(?:ai|assistant|message type=.ai)\b", re.I)


def statements(text: str) -> list[Fact]:
    """The clauses in which the user speaks of themselves, or is spoken of."""
    return list(_remembered_statements(text)) if len(text) < 500 else _statements(text)


def _statements(text: str) -> list[Fact]:
    found = []
    for line in _GREETING.sub("My name is ", text.replace("’", "'")).splitlines():
        for sentence in [] if _SPEAKER.match(line) else sentences(TAG.sub("", line)):
            for clause in _CLAUSE_BREAK.split(sentence):
                if (match := _STATEMENT.search(clause)) and not is_question(clause):
                    frame = clause[: match.start(1)]  # "It is not true that", "Tom said that"
                    unowned = lexicon.REPORTED.find(frame) or lexicon.ACTS["erase"].find(frame)
                    if not (doubtful(frame) or unowned):
                        found.append(classify(match[1].strip(' .!。！"”,')))
    return found


_remembered_statements = lru_cache(maxsize=2000)(_statements)  # each turn reads the earlier ones


def classify(text: str) -> Fact:
    spelt = text.replace("n't", " not")
    readings = [(affirmed(spelt), False), (lexicon.NEGATION.remove(spelt, ""), True)]
    for reading, denied in [] if lexicon.HEDGE.find(text) else readings:
        reading = _AFTERTHOUGHT.sub("", reading.strip(" ,"))
        start = subject.end() if (subject := _SUBJECT.match(reading)) else 0
        for topic, form in _FORMS:
            if match := re.compile(form, re.I).match(reading, start):
                if denied and topic == "likes":
                    topic, denied = "dislikes", False
                return Fact(text, topic or match["topic"].lower(), match["value"].strip(), denied)
    return Fact(text)


def owners(text: str) -> set[str]:
    """The other people whom a clause is about, as in "my sister" or "my plumber's"."""
    if possessive := re.search(r"(?i)\bmy (\w+)'s", text):
        return {possessive[1].lower()}
    subject = re.search(r"(?i)(?:^|\b(?:does|is|do|are) )(?:my|our) \w+ ?\w*|我.{1,3}", text)
    other = lexicon.OTHER_PEOPLE.find(subject[0]) if subject else None
    return {other[0].lower()} if other else set()


def pairs(text: str) -> list[Fact]:
    """`key: value` lines and JSON fields."""
    found = []
    for line in text.splitlines():
        for key, raw in _PAIR.findall(line[max(line.find("{"), 0) :]):
            value = re.sub(r"""(?<!\w)["']|["'](?!\w)|[\[\]]""", "", raw).strip(" ,.")
            topic = key.strip().replace("_", " ").lower()
            if value and not value.startswith(("null", "None")) and not statements(value):
                found.append(Fact(f"{topic}: {value}", topic, value))
    return found


def known_facts(messages: Sequence[BaseMessage]) -> list[Fact]:
    """Every fact in the messages, oldest first, less those that a later one replaces."""
    facts: list[Fact] = []
    known: set[object] = set()
    for message in messages:
        stated = []
        if isinstance(message, HumanMessage):
            stated = statements(message.text)
        elif isinstance(message, AIMessage):  # What it said back counts, if nothing else does.
            echoes = [s for s in sentences(message.text) if s.startswith(("You ", "Your ", "你"))]
            told = " ".join(echoes).replace("Your ", "My ").replace("You are", "I am")
            told = told.replace("You ", "I ").replace("你", "我")
            stated = [fact for fact in statements(told) if fact.topic and not fact.keys() & known]
        else:  # A system prompt or a tool may also give pairs and bullet points.
            for line in plain_text(message).splitlines():
                bullet = line.strip()[2:].rstrip(".") * line.strip().startswith(("- ", "* ", "• "))
                stated += statements(line) or pairs(line) or ([classify(bullet)] if bullet else [])
        facts += stated
        known.update(*(fact.keys() for fact in stated))
    return current(facts)


def current(facts: list[Fact]) -> list[Fact]:
    kept = []
    outdated: set[object] = set()
    for fact in reversed(facts):
        kept += [] if fact.keys() & outdated else [fact]
        outdated |= fact.keys(outdated=True)
    return kept[::-1]
