"""Sentences and keywords, in English and Chinese."""

import re
import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

HAN = "\u4e00-\u9fff"

_ENGLISH_FILLER = """a about after again all also am an and any are as at be been before being but
by can could d did do does for from get give given had has have he hello her here hi him his how i
if in into is it its just ll m many may me much must my no not now of on one or our please re s
shall she should so some t tell than thank thanks that the their them then there these they this
those to too us ve very was we were what when where which while who whom whose why will with would
you your"""
FILLER = frozenset(_ENGLISH_FILLER.split())
CHINESE_FILLER = re.compile(
    "怎么样|怎么|什么|如何|多少|哪里|哪些|哪个|哪儿|请问|可以|是否|一下|我们|你好|告诉|帮我|"
    "[的了吗呢吧啊是在和与我你您请有个把]"
)

_QUESTION = re.compile(
    r"[?？]\W*$|^(whats?|where|which|who|how|why|(tell|remind) me)\b|什么|哪|多少|是谁|[吗呢]\W*$",
    re.I,
)
# A line that was wrapped to fit a page, as in a PDF, is not the end of a sentence.
_WRAP = re.compile(
    rf"(?<=[a-z,]) *\n(?=[a-z(](?![\w ]{{0,30}}[:=]))|(?<=[^\n]{{60}}[a-z,]) *\n(?=\w+ \w)"
    rf"|(?<=[{HAN}，、。]{{12}}[{HAN}，、])\n(?=[{HAN}])"
)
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
    for run in re.findall(f"[{HAN}]+", CHINESE_FILLER.sub(" ", text)):
        found += [run[i : i + 2] for i in range(max(len(run) - 1, 1))]
    return found


def keywords(text: str) -> set[str]:
    return set(terms(text))


def sentences(text: str) -> list[str]:
    unwrapped = _WRAP.sub(lambda wrap: "" if is_chinese(text[wrap.end()]) else " ", text)
    return [part.strip() for part in _SENTENCE_END.split(unwrapped) if part.strip()]


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))


def is_chinese(text: str) -> bool:
    """Whether the text is mostly Chinese; an English sentence may quote a Chinese name."""
    return len(re.findall(f"[{HAN}]", text)) > len(re.findall("[A-Za-z]+", text))
