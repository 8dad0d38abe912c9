"""What a translation must keep of its English: code, links, numbers and structure."""

import re

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

NUMBER = re.compile(r"\d+(?:\.\d+)*")
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_markdown = MarkdownIt("commonmark").enable("table")


def rendered(markdown: str) -> BeautifulSoup:
    return BeautifulSoup(_markdown.render(markdown), "html.parser")


def words_of(page: BeautifulSoup) -> str:
    """Return the text that is not code."""
    return "".join(" " if s.find_parent("code") else s for s in page.find_all(string=True))


def differences(english: str, translation: str, context: str = "") -> list[str]:
    """Compare two blocks of Markdown. A translation may also quote what is in `context`."""
    theirs, ours = rendered(english), rendered(translation)
    found = _compare("link", _links(theirs), _links(ours))
    extra = {code for code in _code(ours) if code in context}
    found += _compare("code", _code(theirs), _code(ours), extra)
    found += _compare_numbers(words_of(theirs), words_of(ours), context)
    if _shape(theirs) != _shape(ours):
        found.append("headings, table rows, list items or folds differ")
    return found + unrendered(translation)


def unrendered(markdown: str) -> list[str]:
    stars = re.findall(r".{0,12}\*.{0,12}", words_of(rendered(markdown)))
    return [f"stars show, so move the punctuation outside them: {text}" for text in stars[:1]]


def differences_in_message(english: str, translation: str) -> list[str]:
    spans = re.compile(r"`[^`\n]+`|https?://[!-~]*[\w/]", re.ASCII)
    found = _compare("code or link", set(spans.findall(english)), set(spans.findall(translation)))
    return found + _compare_numbers(english, translation)


def _compare(
    kind: str, theirs: set[str], ours: set[str], extra: set[str] | None = None
) -> list[str]:
    lost, added = theirs - ours, ours - theirs - (extra or set())
    return [f"{kind} lost: {each}" for each in sorted(lost)] + [
        f"{kind} added: {each}" for each in sorted(added)
    ]


def _compare_numbers(english: str, translation: str, context: str = "") -> list[str]:
    """A number that English spells as a word, or a month, may become digits."""
    spelt = {str(n) for n, word in enumerate(NUMBER_WORDS) if word in english.lower()}
    spelt |= {str(n) for n, month in enumerate(MONTHS, 1) if month.title() in english}
    return _compare("number", _numbers(english), _numbers(translation), spelt | _numbers(context))


def _numbers(text: str) -> set[str]:
    return set(NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)))


def _links(page: BeautifulSoup) -> set[str]:
    return {str(tag.get("href") or tag["src"]) for tag in page.select("a[href], img[src]")}


def _code(page: BeautifulSoup) -> set[str]:
    return {tag.get_text() for tag in page.select("code")}


def _shape(page: BeautifulSoup) -> list[str]:
    return [tag.name for tag in page.select("h1, h2, h3, h4, tr, li, details")]
