"""Structure: fill a JSON schema from the text, for a tool's arguments or a structured reply."""

import re
from dataclasses import dataclass, field
from typing import Any

from course_utils.offline import spotting
from course_utils.offline.facts import Fact, facts_about, known_facts, pairs, statements
from course_utils.offline.prompt import Prompt, Schema, plain_text
from course_utils.offline.reading import best_quote
from course_utils.offline.words import keywords, sentences

_FREE_TEXT = keywords("query request question text message task content note fact memory input")
_FREE_TEXT |= keywords("description instruction body prompt preference")
_EXPLANATION = keywords("answer reason reasoning explanation summary quote evidence advice")
_NAMED = keywords("name city place location destination origin country hotel restaurant near town")
_PLACE = keywords("city place location destination country town")
_LEADS = {"origin": ("from", "从"), "destin": ("to", "visit", "到", "去"), "near": ("near",)}
_PATTERNS = {
    "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "currenc": r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])",
    "time": r"\d\d?:\d\d",
    "url": r"https?://\S+\w",
}
_PATTERNS |= dict.fromkeys(keywords("id code reference number"), r"(?a)\b[A-Za-z_-]*\d[\w-]*")
_BLANK: dict[str, Any] = {"string": "unknown", "integer": 0, "number": 0, "boolean": False}


@dataclass
class Filler:
    """Fills one object. A value serves one field only, so two dates go to two fields."""

    prompt: Prompt
    texts: list[str]  # Where to look, the best place first.
    task_words: set[str]
    used: list[Any] = field(default_factory=list)

    def fill(self, schema: Schema) -> dict[str, Any]:
        """The fields that the text gives. Required ones may be missing: see `with_blanks`."""
        fields = {name: _plain(spec) for name, spec in schema.get("properties", {}).items()}
        values: dict[str, Any] = {}
        # Clear matches first, so that a guess cannot take a value that belongs to another field.
        for guess in (False, True):
            for name, spec in fields.items():
                if name not in values and (not guess or name in schema.get("required", [])):
                    value = self._value(name, spec, guess)
                    if value is not None:
                        values[name] = value
                        self.used.append(value)
        return {name: values[name] for name in fields if name in values}

    def _value(self, name: str, spec: Schema, guess: bool) -> Any:
        words = keywords(name) or {name}
        described = spotting.translated(spec.get("description", ""))
        if "enum" in spec:
            return self._option(spec, guess)
        match spec.get("type"):
            case "integer" | "number":
                number = self._number(words, described, guess)
                return int(number) if number is not None and number == int(number) else number
            case "boolean":
                return self._truth(words, described)
            case "array":
                return self._list(name, words | described, _plain(spec.get("items", {})), guess)
            case "object":
                return self.fill(spec) or None
        return self._string(name, words, described | keywords(spec.get("format", "")), guess)

    def _facts(self) -> list[Fact]:
        own = [fact for text in self.texts[:1] for fact in pairs(text)]
        return [*known_facts(self.prompt), *own]

    def _string(self, name: str, words: set[str], described: set[str], guess: bool) -> str | None:
        # "Home city" asks where the user lives; a plain "city" does not.
        about = words - {"user"} if words - _PLACE or described & {"live", "home"} else set()
        exact = [f for f in self._facts() if f.value and keywords(f.topic) == words - {"user"}]
        stated = exact or [f for f in facts_about(about, self._facts()) if f.value]
        if words & _FREE_TEXT and not words & {"id"}:
            return exact[-1].value if exact else self.texts[0]
        if name in ("to", "recipient") and "@" in self.texts[0]:
            words = {"email"}
        if (
            re.search(r"date|check_?(in|out)|^(start|end|due|deadline)", name)
            or "date" in described
        ):
            return self._first_unused([spotting.dates(text) for text in self.texts])
        for word in sorted(words & _PATTERNS.keys()):
            # A code with letters in it is likelier than a bare number.
            found = [sorted(re.findall(_PATTERNS[word], t), key=str.isdigit) for t in self.texts]
            return self._first_unused([[f.value for f in exact[-1:]], *found])
        if words & _EXPLANATION:
            return best_quote(self.prompt) or self.texts[0]
        personal = bool(stated) and (
            words <= {"name", "user"} or not words & _NAMED or "home" in words
        )
        if personal or (not guess and words & {"home", "user"}):
            return stated[-1].value if stated else None
        if words & _NAMED or described & _PLACE or guess:
            if name == "name" and not guess:
                return None
            if found_name := self._name(words, [f.value for f in exact[-1:]], guess):
                return found_name
            if not guess or words & _NAMED:
                return stated[-1].value if stated and guess else None
        examples = sorted((described - words - self.task_words) & keywords(self.texts[0]))
        said = [w for w in re.findall(r"\w+", self.texts[0]) if keywords(w) & set(examples)]
        return said[0] if said else (self._leftover() if guess else None)

    def _name(self, words: set[str], labelled: list[str], guess: bool) -> str | None:
        leads = next((_LEADS[word] for word in sorted(words) if word in _LEADS), None)
        users = {fact.value for fact in self._facts() if fact.topic == "name"}
        for text in self.texts if guess else self.texts[:1]:
            quoted = re.findall(r'["“]([^"”]+)["”]', text)
            found = spotting.names(re.sub(r'["“][^"”]+["”]', " ", text), self.task_words)
            found = [(name, lead) for name, lead in found if name not in users]
            fitting = leads or (("in", "to", "在", "去") if words & _PLACE else ("at", "book"))
            likely = [name for name, lead in found if lead in fitting]
            others = [name for name, _ in found] if guess or words & _PLACE else []
            own = text == self.texts[0]
            marked = [likely, quoted] if words & _PLACE else [quoted, likely]
            if name := self._first_unused([[] if own else labelled, *marked, others]):
                return name
        return self._first_unused([labelled])

    def _leftover(self) -> str | None:
        """What the request says besides the task: "define serendipity" leaves one word."""
        words = re.findall(r"[\w'-]+", self.texts[0])
        rest = [w for w in words if keywords(w) - self.task_words and w not in str(self.used)]
        return " ".join(rest) or None

    def _first_unused(self, groups: list[list[str]]) -> str | None:
        return next((v for group in groups for v in group if v not in self.used), None)

    def _number(self, words: set[str], described: set[str], guess: bool) -> float | None:
        items = spotting.list_items(self.prompt.request)
        if items and words & keywords("index best choice winner"):
            rest = [s for s in sentences(self.prompt.request) if not spotting.list_items(s)]
            wanted = keywords(" ".join([self.prompt.system, *rest]))
            return max(items, key=lambda item: len(wanted & keywords(item[1])))[0]
        for text in self.texts:
            found = spotting.numbers(text)
            for wanted in (words, described) if guess else (words,):
                fitting = [n for n, after, _ in found if wanted & after]
                fitting += [n for n, _, before in found if wanted & before and n not in self.used]
                if fitting:
                    return fitting[0]
        for fact in reversed(self._facts()):
            if keywords(fact.topic) == words and (stated := spotting.numbers(fact.value)):
                return stated[0][0]
        spare = [number for number, _, _ in spotting.numbers(self.texts[0])]
        for value in self.used:
            if value in spare:
                spare.remove(value)
        return spare[0] if guess and spare else None

    def _truth(self, words: set[str], described: set[str]) -> bool | None:
        if (words | described) & keywords("answer answerable relevant sufficient"):
            return best_quote(self.prompt) is not None
        for clause in re.split(r"[,.;，。]| but | and ", self.texts[0]):
            if (words - keywords("wants needs include")) & keywords(clause):
                return not re.search(r"(?i)\b(no|not|without|never|false)\b|n't|不|没", clause)
        return None

    def _option(self, spec: Schema, guess: bool) -> Any:
        """The option that the text names, or whose explanation shares the most words with it."""
        options, said = spec["enum"], spotting.translated(self.texts[0])
        glosses = re.split(r"[;.\n]", f"{spec.get('description', '')}\n{self.prompt.system}")

        def score(option: Any) -> int:
            own = [g for g in glosses if [o for o in options if str(o) in g] == [option]]
            return 3 * len(said & keywords(str(option))) + len(said & keywords(" ".join(own)))

        best = max(options, key=score)
        if score(best):
            return best
        other = [option for option in options if option in ("other", "general", "none", "unknown")]
        return other[0] if other and guess else None

    def _list(self, name: str, words: set[str], item: Schema, guess: bool) -> list[Any] | None:
        listed = [text for _, text in spotting.list_items(self.prompt.request)]
        facts = [fact for fact in self._facts() if statements(fact.text)]
        if item.get("type") == "object":
            sources = listed or [fact.text for fact in facts] or sentences(self.texts[0])
            fillers = [Filler(self.prompt, [source], self.task_words) for source in sources]
            return [with_blanks(filler.fill(item), item) for filler in fillers]
        if item.get("type") in ("integer", "number"):
            return [number for number, _, _ in spotting.numbers(self.texts[0])] or None
        if "enum" in item:
            return [o for o in item["enum"] if keywords(str(o)) & keywords(self.texts[0])] or None
        if keywords(name) & keywords("facts memories notes"):
            return [fact.text for fact in facts] or None
        stated = facts_about(keywords(name), self._facts()) or facts_about(words, facts)
        if values := [fact.value for fact in stated if fact.value]:
            return list(dict.fromkeys(re.split(r",? and |, |[、和]", ", ".join(values))))
        named = [found for found, _ in spotting.names(self.texts[0], self.task_words)]
        named = named if words & (_NAMED | keywords("stops")) else []
        return ([spotting.item_name(text) for text in listed] or named or None) if guess else None


def _plain(spec: Schema) -> Schema:
    """Look through `Optional[...]` and other unions to the first real type."""
    choices = [choice for choice in spec.get("anyOf", []) if choice.get("type") != "null"]
    spec = {**spec, **choices[0]} if choices else spec
    return {**spec, "enum": [spec["const"]]} if "const" in spec else spec


def with_blanks(values: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """Complete a reply that must be given, with a plain blank for each field the text lacks."""
    complete = dict(values)
    for name in schema.get("required", []):
        raw = schema["properties"][name]
        spec = _plain(raw)
        if spec.get("type") == "object":
            complete[name] = with_blanks(values.get(name, {}), spec)
        elif name not in values and {"type": "null"} in raw.get("anyOf", []):
            complete[name] = None
        elif name not in values:
            blank = spec.get("minimum", _BLANK.get(spec.get("type", "string"), []))
            complete[name] = spec.get("enum", [blank])[0]
    return complete


def places_to_look(prompt: Prompt, first: str) -> list[str]:
    """The given text, then this turn's results, the request, and the user's earlier messages."""
    earlier = [str(message.text) for message in reversed(prompt.history) if message.type == "human"]
    return [first, *map(plain_text, reversed(prompt.results)), prompt.request, *earlier]
