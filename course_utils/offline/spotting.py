"""Spot names, numbers, dates and list items in running text."""

import calendar
import re

from course_utils.offline import lexicon
from course_utils.offline.lexicon import FILLER, GLOSSARY, HAN, MONTHS, NUMBERS, ORDINALS, UNITS
from course_utils.offline.words import AND, is_chinese, keywords

_SPELT = "|".join(word for word in NUMBERS if word.isascii())
_DIGITS = "".join(word for word in NUMBERS if not word.isascii())
_CALENDAR = {*calendar.month_name, *calendar.day_name}

_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}"
_DATE = re.compile(
    r"(?:(?P<y1>\d{4})[-/年]|(?=\d\d?月))(?P<m1>\d\d?)[-/月](?P<d1>\d\d?)[日号]?"
    rf"|\b(?:(?P<d0>\d\d?) (?:to|until) )?(?P<d2>\d\d?)(?:st|nd|rd|th)?"
    rf" (?P<m2>{_MONTH})(?: (?P<y2>\d{{4}}))?"
    rf"|\b(?P<m3>{_MONTH}) (?P<d3>\d\d?)\b(?:st|nd|rd|th)?(?:,? (?P<y3>\d{{4}}))?",
    re.I,
)
_NUMBER = re.compile(  # A float holds 15 digits; a longer number is a code, and is not read.
    rf"(?<![A-Za-z\d.-])-?\d{{1,15}}(?!\d)(?:,\d{{3}}){{0,4}}(?:\.\d+)?"
    rf"|(?<!first )(?<!the )\b(?:{_SPELT})\b|(?<!第)[{_DIGITS}](?=个?[晚天人位间张])",
    re.I,
)
_UNIT = re.compile(rf"[ -]?(?:°|of |years? |个)?([A-Za-z]+|[{HAN}])")
_SIGNS = {"add": "plus + 加", "subtract": "minus - 减", "multiply": "times * × 乘", "divide": "/ ÷"}
_WORD = r"[A-ZÀ-ÞĀ-ſ][a-zà-ÿĀ-ſA-Z]*(?:['’](?!s\b)[a-z]+|-[A-Za-z]+)*"
_CAPITALS = re.compile(rf"(?a)(?<![\wÀ-ſ-]){_WORD}(?: (?:of |de |& )?{_WORD}){{0,9}}(?!\w|-\d)")
# Any word has a capital at the start of a sentence, so there only what follows can mark a name.
_AFTER_A_NAME = re.compile(r"'s\b| (is|lives|has|wants)\b|((?<!lly), [A-Z]\w+){0,9} (or|and) [A-Z]")
_NEAR = 40  # How far back a name or a number looks for the words that lead to it.


def translated(text: str) -> set[str]:
    """The keywords of a text, with the English for glossary words and arithmetic signs."""
    english = [GLOSSARY[word] for word in GLOSSARY if word in text]
    signs = set(map(str.strip, re.findall(r"(?<=\d)(?: [-/] | ?[^\d\s/-]{1,5} ?)(?=\d)", text)))
    english += [verb for verb, written in _SIGNS.items() if signs & set(written.split())]
    return keywords(" ".join([text, *english]))


def dates(text: str) -> list[str]:
    """Dates in ISO form. One with no year borrows it from another, or else stays as written."""
    matches = list(_DATE.finditer(text))
    years = [match["y1"] or match["y2"] or match["y3"] for match in matches]
    found, any_year = [], next(filter(None, years), None)
    for match, own_year in zip(matches, years, strict=True):
        year = own_year or any_year
        month = match["m1"] or MONTHS.index((match["m2"] or match["m3"])[:3].casefold()) + 1
        for day in filter(None, (match["d0"], match["d1"], match["d2"], match["d3"])):
            found.append(f"{year}-{int(month):02}-{int(day):02}" if year else match[0])
    return found


def numbers(text: str) -> list[tuple[float, set[str], set[str]]]:
    """Each number that is not part of a date, with the words just after it and just before."""
    text = _DATE.sub(" ", text)
    found = []
    for match in _NUMBER.finditer(text):
        written = match[0].casefold().replace(",", "")
        value = float(written) if written[-1].isdecimal() else NUMBERS.get(written, 0)
        unit = after[1] if (after := _UNIT.match(text, match.end())) else ""
        meanings = " ".join(UNITS.get(word, word) for word in keywords(unit) or [unit])
        before = re.split(r"[,.;\d\n，。]", text[max(match.start() - _NEAR, 0) : match.start()])[-1]
        leading = translated(" ".join(before.split()[-3:]))
        found.append((value, keywords(f"{unit} {meanings}"), leading))
    return found


def names(text: str, known: set[str]) -> list[tuple[str, str]]:
    """Each proper name, with the word before it. `known` words belong to the task, not to a name.

    English marks a name with capitals. In Chinese it is what remains between the other words.
    """
    found = []
    for match in _CAPITALS.finditer(text):
        words, before = match[0].split(), text[max(match.start() - _NEAR, 0) : match.start()]
        opens_sentence = re.search(r"(^|(?<!\d)\.|[!?\n])\W*$", before)
        alone = len(text) < 200 and not re.search(r"[a-z?]", text.replace(match[0], ""))
        acts_as_name = alone or _AFTER_A_NAME.match(text, match.end())
        if opens_sentence and not (acts_as_name and words[0].lower() not in FILLER):
            before, words = words[0], words[1:]
        words = [w for w in words if w not in _CALENDAR and w[:2] not in ("I", "I'", "I’")]
        if words and not keywords(" ".join(words)) <= known:
            lead = [word for word in before.lower().split() if word != "the"][-1:]
            found.append((" ".join(words), "".join(lead)))
    # "In oslo and lima", for people who type no capitals.
    typed = re.search(r"\bin (?!the |a |my )([^.?!]{1,80}?)(?: today| tomorrow| now|[.?!]|$)", text)
    for place in AND.split(typed[1]) if typed and typed[1].islower() and not found else []:
        if place.count(" ") < 2 and place[:1].isalpha() and keywords(place) - known:
            found.append((place, "in"))
    if is_chinese(text):
        own = [*GLOSSARY, *sorted(w for w in known if len(w) > 1 and is_chinese(w))]
        glue = "|".join([*own, lexicon.BETWEEN_NAMES.pattern, lexicon.CHINESE_FILLER.pattern])
        parts = ["", *re.split(f"({glue})", _NUMBER.sub(" ", _DATE.sub(" ", text)))]
        for joint, part in zip(parts[::2], parts[1::2], strict=True):
            found += [(name, joint[-1:]) for name in re.findall(f"[{HAN}]{{2,}}", part)]
    return found


def list_items(text: str) -> list[tuple[int, str]]:
    """The lines of a numbered or bulleted list, each with its number."""
    lines = re.findall(r"^[ \t]*(?:\[?(\d{1,9})[.):\]、]|[-*•]) +(.+)", text, re.M)
    return [(int(number or position), item) for position, (number, item) in enumerate(lines, 1)]


def item_name(item: str) -> str:
    return re.split(r"[:：(（,，]| [-–—] ", item)[0].strip(" *.")


def resolve_ordinal(text: str, earlier: list[str]) -> str:
    """Replace "the first one" with its name, taken from the first of `earlier` that has a list."""
    ordinal = rf"(?ai)\bthe ({'|'.join(ORDINALS)})(?: \w+)?|第([{_DIGITS[1:]}])[家个间]"
    match = re.search(ordinal, text)
    items = next(filter(None, map(list_items, earlier)), [])
    position = match and (ORDINALS[match[1].lower()] if match[1] else NUMBERS[match[2]] - 1)
    if not match or position is None or not -len(items) <= position < len(items):
        return text
    name = item_name(items[position][1])[:200]
    return text.replace(match[0], f"“{name}”" if match[2] else f'"{name}"')
