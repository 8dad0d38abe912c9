"""Messages as plain text, sentences and keywords, in English and Chinese."""

import json
import re
import unicodedata
from functools import lru_cache
from typing import Any

from langchain_core.messages import BaseMessage
from snowballstemmer.english_stemmer import EnglishStemmer

from course_utils.offline import lexicon
from course_utils.offline.lexicon import CHINESE_FILLER, FILLER, HAN

# A line that was wrapped to fit a page, as in a PDF, is not the end of a sentence.
_WRAP = re.compile(
    rf"(?<=[a-z,]) *\n(?=[a-z(](?![\w ]{{0,30}}[:=]))|(?<=[^\n]{{60}}[a-z,]) *\n(?=\w+ \w)"
    rf"|(?<=[{HAN}，、。]{{12}}[{HAN}，、])\n(?=[{HAN}])"
)
TAG = re.compile(r"</?\w[^<>]*>")
QUOTED = re.compile(r'["“]([^"“”]+)["”]')
AND = re.compile(r",? (?:and|or) |, |[、和]")
_SENTENCE_END = re.compile(
    r"\n|(?<=[。！？])|(?<=[.!?])(?<!^\d\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\.[a-z]\.) +", re.M
)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word))


def terms(text: str) -> list[str]:
    """The words that carry meaning: English stems, and pairs of Chinese characters."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text)).lower()
    found = [_stem(word) for word in re.findall(rf"[^\W_{HAN}]+", text) if word not in FILLER]
    for run in re.findall(f"[{HAN}]+", CHINESE_FILLER.remove(text)):
        found += [run[i : i + 2] for i in range(max(len(run) - 1, 1))]
    return found


_remembered_terms = lru_cache(maxsize=10_000)(terms)  # Tools and fields are read again and again.


def keywords(text: str) -> set[str]:
    return set(_remembered_terms(text) if len(text) < 500 else terms(text))


def sentences(text: str) -> list[str]:
    unwrapped = _WRAP.sub(lambda wrap: "" if is_chinese(text[wrap.end()]) else " ", text)
    return [part.strip() for part in _SENTENCE_END.split(unwrapped) if part.strip()]


def is_question(sentence: str) -> bool:
    marked = sentence.rstrip(" \"'”’)]*!！.。").endswith(("?", "？", "吗", "呢"))
    return bool(
        marked or lexicon.QUESTION_OPENER.opens(sentence) or lexicon.QUESTION_WORD.find(sentence)
    )


def affirmed(text: str) -> str:
    """The text less what it denies: each clause is cut where its negation starts."""
    clauses = re.split(r"([,.;!?\n，。；]| but )", text)
    return "".join(c[: no.start()] if (no := lexicon.NEGATION.find(c)) else c for c in clauses)


def doubtful(text: str) -> bool:
    return bool(lexicon.NEGATION.find(text) or lexicon.HEDGE.find(text))


def is_chinese(text: str) -> bool:
    """Whether the text is mostly Chinese; an English sentence may quote a Chinese name."""
    return len(re.findall(f"[{HAN}]", text)) > len(re.findall("[A-Za-z]+", text))


def plain_text(message: BaseMessage) -> str:
    """A message's text; JSON becomes `key: value` pairs, and a JSON list a numbered list."""
    blocks = message.content if isinstance(message.content, list) else [message.content]
    texts = [block if isinstance(block, str) else block["text"] for block in blocks]
    try:
        values = [json.loads(text) for text in texts]
    except ValueError:
        return "\n".join(texts)
    value = values[0] if len(values) == 1 else values
    if isinstance(value, list):
        return "\n".join(f"{n}. {_flatten(item, True)}" for n, item in enumerate(value, 1))
    return _flatten(value)


def _flatten(value: Any, lead_with_name: bool = False) -> str:
    if isinstance(value, list):
        return ", ".join(map(_flatten, value))
    if not isinstance(value, dict):
        return str(value)
    title = next((key for key in ("name", "title") if lead_with_name and key in value), None)
    pairs = "; ".join(f"{key}: {_flatten(item)}" for key, item in value.items() if key != title)
    return f"{value[title]} ({pairs})" if title else pairs
