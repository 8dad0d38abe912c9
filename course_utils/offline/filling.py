"""Fill a JSON schema from the text, for a tool's arguments or a structured reply."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from langchain_core.messages import HumanMessage

from course_utils.offline import spotting
from course_utils.offline.facts import Fact, current, owners, pairs, statements
from course_utils.offline.lexicon import NEGATION
from course_utils.offline.prompt import Prompt, Schema
from course_utils.offline.reading import best_quote
from course_utils.offline.words import QUOTED, affirmed, keywords, sentences

_PLACE = keywords("city place location destination country town")
_NAMED = _PLACE | keywords("name origin hotel restaurant near")
_LEADS = {"origin": ("from", "从"), "destin": ("to", "visit", "到", "去"), "near": ("near",)}
_BLANK: dict[str, Any] = {"string": "unknown", "integer": 0, "number": 0, "boolean": False}


@dataclass(frozen=True)
class Slot:
    """A field to fill."""

    words: set[str]  # of its name
    described: set[str]
    guess: bool  # It is required, and no clear match was found.


@dataclass
class Filler:
    """Fills one object. A value serves one field only, so two dates go to two fields."""

    prompt: Prompt
    said: list[str]  # Where to look, the best place first.
    task_words: set[str]
    used: list[Any] = field(default_factory=list)

    @cached_property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(map(affirmed, self.said)))  # "Kyoto, not Osaka" names one city.

    @cached_property
    def numbers(self) -> list[list[tuple[float, set[str], set[str]]]]:
        return [spotting.numbers(text) for text in self.texts]

    @cached_property
    def facts(self) -> list[Fact]:
        return [*self.prompt.facts, *pairs(self.said[0])]

    def fill(self, schema: Schema) -> dict[str, Any]:
        """The fields that the text gives. Required ones may be missing: see `with_blanks`."""
        fields = {name: _plain(spec) for name, spec in schema.get("properties", {}).items()}
        values: dict[str, Any] = {}
        # Clear matches first, so that a guess cannot take a value that belongs to another field.
        for guess, names in ((False, fields), (True, schema.get("required", []))):
            for name in [name for name in fields if name in names and name not in values]:
                spec = fields[name]
                described = f"{spec.get('description', '')} {spec.get('format', '')}"
                slot = Slot(keywords(name) or {name}, spotting.translated(described), guess)
                if (value := self._value(slot, spec)) is not None:
                    values[name] = value
                    self.used.append(value)
        return {name: values[name] for name in fields if name in values}

    def _value(self, slot: Slot, spec: Schema) -> Any:
        if "enum" in spec:
            return self._option(slot, spec)
        match spec.get("type"):
            case "integer" | "number":
                number = self._number(slot)
                return int(number) if number is not None and number == int(number) else number
            case "boolean":
                return self._truth(slot)
            case "array":
                return self._list(slot, _plain(spec.get("items", {})))
            case "object":
                return None if slot.guess else self.fill(spec) or None
        words = slot.words | (slot.described & {"date"})
        return next((find for names, find in _STRINGS if words & names), Filler._other)(self, slot)

    def _stated(self, words: set[str], *, exactly: bool = False) -> list[Fact]:
        """The facts whose topic is the nearest to these words."""
        words = words - {"user"}
        exact = [fact for fact in self.facts if fact.topic and keywords(fact.topic) == words]
        own = [
            (len(words & f.topic_words), f) for f in self.facts if not (exactly or owners(f.text))
        ]
        most = max([1, *(count for count, _ in own)])
        return exact or [fact for count, fact in own if count == most]

    def _latest(self, words: set[str], *, exactly: bool = False) -> list[str]:
        return [fact.value for fact in self._stated(words, exactly=exactly) if not fact.denied][-1:]

    def _first_unused(self, *groups: list[str]) -> str | None:
        return next((v for group in groups for v in group if v not in self.used), None)

    def _whole_text(self, slot: Slot) -> str:
        return [*self._latest(slot.words, exactly=True), self.said[0]][0]

    def _personal(self, slot: Slot) -> str | None:
        """ "Home city" asks where the user lives, and "name" who they are."""
        return next(iter(self._latest(slot.words)), self._name(slot) if slot.guess else None)

    def _named(self, slot: Slot) -> str | None:
        if slot.words == {"name"} or "home" in slot.words or slot.described & {"live", "home"}:
            return self._personal(slot)
        return self._name(slot)

    def _name(self, slot: Slot) -> str | None:
        is_place, labelled = slot.words & _PLACE, self._latest(slot.words, exactly=True)
        leads = next((_LEADS[word] for word in sorted(slot.words) if word in _LEADS), None)
        leads = leads or (("in", "to", "在", "去") if is_place else ("at", "book"))
        users = {fact.value for fact in self.facts if fact.topic == "name"}
        for position, text in enumerate(self.texts if slot.guess else self.texts[:1]):
            found = spotting.names(QUOTED.sub(" ", text), self.task_words)
            likely = [name for name, lead in found if lead in leads and name not in users]
            others = [name for name, _ in found if name not in users and (slot.guess or is_place)]
            marked = [likely, QUOTED.findall(text)][:: 1 if is_place else -1]
            if name := self._first_unused(labelled if position else [], *marked, others):
                return name
        return self._first_unused(labelled)

    def _other(self, slot: Slot) -> str | None:
        """A stated fact, a name, an example from the description, or the words left over."""
        if stated := self._latest(slot.words):
            return stated[0]
        if (slot.guess or slot.described & _PLACE) and (name := self._name(slot)):
            return name
        taken = str(self.used)
        words = [w for w in re.findall(r"[\w'-]+", self.texts[0]) if keywords(w) - self.task_words]
        examples = [word for word in words if keywords(word) & slot.described - slot.words]
        rest = [word for word in words if slot.guess and word not in taken[:1000]]
        return " ".join(examples[:1] or rest) or None

    def _number(self, slot: Slot) -> float | None:
        if slot.words & keywords("index best choice winner") and (
            items := spotting.list_items(self.prompt.request)
        ):
            rest = [s for s in sentences(self.prompt.request) if not spotting.list_items(s)]
            wanted = keywords(" ".join([self.prompt.system, *rest]))
            return max(items, key=lambda item: len(wanted & keywords(item[1])))[0]
        for found in self.numbers:
            for wanted in (slot.words, slot.described) if slot.guess else (slot.words,):
                fitting = [n for n, after, _ in found if wanted & after]
                fitting += [n for n, _, before in found if wanted & before and n not in self.used]
                if fitting:
                    return fitting[0]
        if stated := spotting.numbers("".join(self._latest(slot.words, exactly=True))):
            return stated[0][0]
        spare = [number for number, _, _ in self.numbers[0]]
        for value in self.used:
            if value in spare:
                spare.remove(value)
        return spare[0] if slot.guess and spare else None

    def _truth(self, slot: Slot) -> bool | None:
        if (slot.words | slot.described) & keywords("answer answerable relevant sufficient"):
            return best_quote(self.prompt) is not None
        for clause in re.split(r"[,.;，。]| but | and ", self.said[0]):
            if (slot.words - keywords("wants needs include")) & keywords(clause):
                return not (NEGATION.find(clause) or "false" in clause.lower())
        return None

    def _option(self, slot: Slot, spec: Schema) -> Any:
        """The option that the text names, or whose explanation shares the most words with it."""
        options, said = spec["enum"], spotting.translated(self.said[0])
        named = spotting.translated(self.texts[0])
        glosses = re.split(r"[;.\n]", f"{spec.get('description', '')}\n{self.prompt.system}")

        def score(option: Any) -> int:
            own = [g for g in glosses if [o for o in options if str(o) in g] == [option]]
            return 3 * len(named & keywords(str(option))) + len(said & keywords(" ".join(own)))

        if score(best := max(options, key=score)):
            return best
        other = [option for option in options if option in ("other", "general", "none", "unknown")]
        return other[0] if other and slot.guess else None

    def _list(self, slot: Slot, item: Schema) -> list[Any] | None:
        listed = [text for _, text in spotting.list_items(self.prompt.request)]
        told = [fact.text for fact in self.facts if statements(fact.text)]
        if item.get("type") == "object":
            sources = listed or told or sentences(self.said[0])
            fillers = [Filler(Prompt([HumanMessage(s)]), [s], self.task_words) for s in sources]
            return [with_blanks(filler.fill(item), item) for filler in fillers]
        if item.get("type") in ("integer", "number"):
            return [number for number, _, _ in self.numbers[0]] or None
        if "enum" in item:
            return [o for o in item["enum"] if keywords(str(o)) & keywords(self.texts[0])] or None
        if slot.words & keywords("facts memories notes"):
            return told or None
        if stated := self._stated(slot.words) or self._stated(slot.described):
            items = current([item for fact in stated for item in fact.items()])
            return [item.value for item in items if not item.denied] or None
        names = [name for name, _ in spotting.names(self.texts[0], self.task_words)]
        names = names if (slot.words | slot.described) & (_NAMED | {"stop"}) else []
        return (
            ([spotting.item_name(text) for text in listed] or names or None) if slot.guess else None
        )


Finder = Callable[[Filler, Slot], str | None]


def _spotted(spot: Callable[[str], list[str]]) -> Finder:
    def find(filler: Filler, slot: Slot) -> str | None:
        # A code with letters in it is likelier than a bare number.
        found = [sorted(spot(text), key=str.isdigit) for text in filler.texts]
        return filler._first_unused(filler._latest(slot.words, exactly=True), *found)

    return find


_CODE = _spotted(re.compile(r"(?a)(?<![\w-])[A-Za-z_-]*\d[\w-]*").findall)
_EMAIL = _spotted(re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+").findall)
# How a text field is filled, by the words of its name. The first row that fits is used.
_STRINGS: list[tuple[set[str], Finder]] = [
    ({"id"}, _CODE),
    (keywords("query request question text message task content note fact"), Filler._whole_text),
    (keywords("memory input description instruction body prompt preference"), Filler._whole_text),
    ({"email"}, _EMAIL),
    ({"to", "recipi"}, lambda filler, slot: _EMAIL(filler, slot) or filler._other(slot)),
    ({"currenc"}, _spotted(re.compile(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])").findall)),
    ({"time"}, _spotted(re.compile(r"\d\d?:\d\d").findall)),
    ({"url"}, _spotted(re.compile(r"https?://\S*\w").findall)),
    (keywords("code reference number"), _CODE),
    (_NAMED - {"name"}, Filler._named),
    (keywords("date check checkin checkout start end due deadline"), _spotted(spotting.dates)),
    (
        keywords("answer reason reasoning explanation summary quote evidence advice"),
        lambda filler, _: best_quote(filler.prompt) or filler.said[0],
    ),
    ({"home", "user"}, Filler._personal),
    ({"name"}, Filler._named),
]


def _plain(spec: Schema) -> Schema:
    """Look through `Optional[...]` and other unions to the first real type."""
    choices = [choice for choice in spec.get("anyOf", []) if choice.get("type") != "null"]
    spec = {**spec, **choices[0]} if choices else spec
    return {**spec, "enum": [spec["const"]]} if "const" in spec else spec


def with_blanks(values: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """Complete a reply that must be given, with a plain blank for each field the text lacks."""
    complete = dict(values)
    for name in schema.get("required", []):
        raw = schema.get("properties", {}).get(name, {})
        spec = _plain(raw)
        if spec.get("type") == "object":
            complete[name] = with_blanks(values.get(name, {}), spec)
        elif name not in values:
            blank = spec.get("minimum", _BLANK.get(str(spec.get("type", "string")), []))
            optional = {"type": "null"} in raw.get("anyOf", [])
            complete[name] = None if optional else spec.get("enum", [blank])[0]
    return complete
