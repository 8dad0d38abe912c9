"""Spot names, numbers, dates and list items in running text."""

import calendar
import re

from course_utils.offline.words import CHINESE_FILLER, FILLER, HAN, is_chinese, keywords

# Lets a Chinese request reach a tool or a field that is described in English.
GLOSSARY = dict(
    entry.split("=")
    for entry in re.split(
        r",\s+",
        """天气=weather, 气温=temperature, 酒店=hotel, 餐厅=restaurant, 饭店=restaurant,
        航班=flight, 火车=train, 预订=book, 预定=book, 订单=booking order, 取消=cancel,
        退款=refund, 搜索=search, 查询=look find, 查看=look, 价格=price, 预算=budget,
        城市=city, 时间=time, 汇率=exchange rate, 兑换=convert, 记住=remember, 保存=save,
        删除=delete, 发送=send, 邮件=email, 翻译=translate,
        附近=near, 乘以=multiply, 除以=divide, 加上=add, 减去=subtract""",
    )
)
_UNITS = {"晚": "night", "天": "day", "岁": "age", "间": "room", "张": "ticket", "old": "age"}
_UNITS |= dict.fromkeys(["c", "degre", "度"], "temperature celsius")
_UNITS |= dict.fromkeys(["人", "位", "peopl", "person", "adult", "us"], "guest people travellers")
_UNITS |= dict.fromkeys(["元", "yuan", "dollar", "euro"], "amount price budget cost")
_COUNTS = re.split(" ", "zero one two three four five six seven eight nine ten eleven twelve")
_ORDINALS = ["first", "second", "third", "fourth", "fifth"]
_DIGITS = "零一二三四五六七八九十"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_CALENDAR = {*calendar.month_name, *calendar.day_name}

_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_DATE = re.compile(
    r"(?:(?P<y1>\d{4})[-/年]|(?=\d\d?月))(?P<m1>\d\d?)[-/月](?P<d1>\d\d?)[日号]?"
    rf"|\b(?:(?P<d0>\d\d?) (?:to|until) )?(?P<d2>\d\d?)(?:st|nd|rd|th)?"
    rf" (?P<m2>{_MONTH})(?: (?P<y2>\d{{4}}))?"
    rf"|\b(?P<m3>{_MONTH}) (?P<d3>\d\d?)\b(?:st|nd|rd|th)?(?:,? (?P<y3>\d{{4}}))?",
    re.I,
)
_NUMBER = re.compile(
    rf"(?<![A-Za-z\d.-])-?\d+(?:,\d{{3}})*(?:\.\d+)?"
    rf"|(?<!first )(?<!the )\b(?:{'|'.join(_COUNTS)})\b"
    rf"|(?<!第)[{_DIGITS}两](?=个?[晚天人位间张])",
    re.I,
)
_OPERATORS = {
    "add": r"plus|\+|加",
    "subtract": r"minus| - |减",
    "multiply": r"times|[*×]|乘",
    "divide": r" / |÷",
}
_WORD = r"[A-ZÀ-ÞĀ-ſ][a-zà-ÿĀ-ſA-Z]*(?:['’](?!s\b)[a-z]+|-[A-Za-z]+)*"
# Any word has a capital at the start of a sentence, so there only what follows can mark a name.
_AFTER_A_NAME = re.compile(r"'s\b| (is|lives|has|wants)\b|((?<!lly), [A-Z]\S+)* (or|and) [A-Z]")
_CHINESE_GLUE = (
    "今天|今年|明天|后天|现在|最近|推荐|有名|著名|以及|还有|分别|[想要去到从查找看订住玩最给第家几]"
)


def translated(text: str) -> set[str]:
    """The keywords of a text, with the English for glossary words and arithmetic signs."""
    english = [GLOSSARY[word] for word in GLOSSARY if word in text]
    english += [verb for verb, sign in _OPERATORS.items() if re.search(rf"\d ?({sign}) ?\d", text)]
    return keywords(" ".join([text, *english]))


def dates(text: str) -> list[str]:
    """Dates in ISO form. One with no year borrows it from another, or else stays as written."""
    matches = list(_DATE.finditer(text))
    years = [match["y1"] or match["y2"] or match["y3"] for match in matches]
    found = []
    for match, own_year in zip(matches, years, strict=True):
        year = own_year or next(filter(None, years), None)
        month = match["m1"] or _MONTHS.index((match["m2"] or match["m3"])[:3].lower()) + 1
        for day in filter(None, (match["d0"], match["d1"], match["d2"], match["d3"])):
            found.append(f"{year}-{int(month):02}-{int(day):02}" if year else match[0])
    return found


def numbers(text: str) -> list[tuple[float, set[str], set[str]]]:
    """Each number that is not part of a date, with the words just after it and just before."""
    text = _DATE.sub(" ", text)
    found = []
    for match in _NUMBER.finditer(text):
        written = match[0].lower().replace("两", "二").replace(",", "")
        spelt = _COUNTS if written in _COUNTS else list(_DIGITS)
        value = spelt.index(written) if written in spelt else float(written)
        unit = re.match(rf"[ -]?(?:°|of |years? |个)?([A-Za-z]+|[{HAN}])?", text[match.end() :])
        unit_word = (unit[1] or "") if unit else ""
        after = keywords(" ".join(_UNITS.get(w, w) for w in keywords(unit_word) or [unit_word]))
        after |= keywords(unit_word)
        before = re.split(r"[,.;\d\n，。]", text[: match.start()])[-1]
        found.append((value, after, translated(" ".join(before.split()[-3:]))))
    return found


def names(text: str, known: set[str]) -> list[tuple[str, str]]:
    """Each proper name, with the word before it. `known` words belong to the task, not to a name.

    English marks a name with capitals. In Chinese it is what remains between the other words.
    """
    found = []
    for match in re.finditer(
        rf"(?<![\w-]){_WORD}(?: (?:of |de |& )?{_WORD})*(?![\w]|-\d)", text, re.A
    ):
        words, before = match[0].split(), text[: match.start()]
        opens_sentence = re.search(r"(^|[.!?\n])\W*$", before) and not re.search(r"\d\. $", before)
        alone = not re.search(r"[a-z?]", text.replace(match[0], ""))
        acts_as_name = _AFTER_A_NAME.match(text, match.end())
        if opens_sentence and not ((alone or acts_as_name) and words[0].lower() not in FILLER):
            before, words = words[0], words[1:]
        words = [w for w in words if w not in _CALENDAR and not re.match(r"I($|['’])", w)]
        if words and not keywords(" ".join(words)) <= known:
            lead = re.sub(r"(?i)\bthe\W*$", "", before).split()[-1:]
            found.append((" ".join(words), "".join(lead).lower()))
    found = found or [(place, "in") for place in _lower_case_places(text, known)]
    if is_chinese(text):
        task_words = [*GLOSSARY, *sorted(w for w in known if len(w) > 1 and is_chinese(w))]
        rest = _NUMBER.sub(" ", _DATE.sub(" ", text))
        rest = re.sub("|".join([*task_words, _CHINESE_GLUE, CHINESE_FILLER.pattern]), " ", rest)
        for name in re.findall(f"[{HAN}]{{2,}}", rest):
            found.append((name, text[: text.index(name)][-1:]))
    return found


def _lower_case_places(text: str, known: set[str]) -> list[str]:
    """The places in "in oslo and lima", for people who type no capitals."""
    match = re.search(r"\bin (?!the |a |my )([^.?!]+?)(?: today| tomorrow| now|[.?!]|$)", text)
    places = re.split(r",? and |, ", match[1]) if match and match[1].islower() else []
    return [p for p in places if re.fullmatch(r"\D\S*( \S+)?", p) and keywords(p) - known]


def list_items(text: str) -> list[tuple[int, str]]:
    """The lines of a numbered or bulleted list, each with its number."""
    lines = re.findall(r"^\s*(?:\[?(\d+)[.):\]、]|[-*•]) +(.+)", text, re.M)
    return [(int(number or position), item) for position, (number, item) in enumerate(lines, 1)]


def item_name(item: str) -> str:
    return re.split(r"[:：(（,，]| [-–—] ", item)[0].strip(" *.")


def resolve_ordinal(text: str, earlier: list[str]) -> str:
    """Replace "the first one" with its name, taken from the first of `earlier` that has a list."""
    ordinal = rf"\bthe ({'|'.join(_ORDINALS)}|last)(?: one| \w+)?|第([{_DIGITS[1:]}])[家个间]"
    match = re.search(ordinal, text, re.I)
    items = next(filter(None, map(list_items, earlier)), [])
    if not match or not items:
        return text
    word = (match[1] or match[2]).lower()
    position = [*_ORDINALS, "last"].index(word) if match[1] else _DIGITS.index(word) - 1
    position = len(items) - 1 if word == "last" else position
    if position >= len(items):
        return text
    name = item_name(items[position][1])
    return text.replace(match[0], f"“{name}”" if match[2] else f'"{name}"')
