"""The two search tools. Offline, they search small collections in `data/`."""

import json
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from math import log

from langchain_core.tools import BaseTool, tool

from course_utils.offline.words import keywords
from course_utils.paths import data_path
from course_utils.settings import choice

Page = dict[str, str]  # title, url, content
MAX_RESULTS = 3


def web_search() -> BaseTool:
    """Return a tool that searches the web: Tavily if `COURSE_SEARCH=live`, else sample pages."""
    if _live():
        from course_utils.providers.live_search import tavily

        find = tavily(MAX_RESULTS)
    else:
        find = partial(_search_collection, "web_pages.json")
    return _as_tool("web_search", "Search the web for travel guides, tips and news.", find)


def wikipedia_search() -> BaseTool:
    """Return a tool that searches Wikipedia if `COURSE_SEARCH=live`, else sample articles."""
    if _live():
        from course_utils.providers.live_search import wikipedia

        find = wikipedia(MAX_RESULTS)
    else:
        find = partial(_search_collection, "encyclopedia.json")
    return _as_tool("wikipedia_search", "Search Wikipedia for background facts on a topic.", find)


def _live() -> bool:
    return choice("COURSE_SEARCH", ["offline", "live"])[0] == "live"


def _as_tool(name: str, description: str, find: Callable[[str], list[Page]]) -> BaseTool:
    @tool(name, description=description)
    def search(query: str) -> list[Page]:
        return find(query) if query.strip() else []

    return search


def _search_collection(name: str, query: str) -> list[Page]:
    """Rank pages by the words that they share with the query. Rare and title words count most."""
    pages = _indexed(name)
    wanted = keywords(query)
    pages_with = Counter(word for _, _, words in pages for word in words & wanted)
    weights = {word: log(1 + len(pages) / count) for word, count in pages_with.items()}

    def score(title: set[str], words: set[str]) -> float:
        # The shorter a title, the more a word in it says: "Kyoto" beats "Kyoto in autumn".
        in_title = 1 + 1 / max(len(title), 1)
        points = (
            weights[word] * (1 + in_title * (word in title)) for word in sorted(words & wanted)
        )
        return sum(points) * len(words & wanted)  # matching the whole query beats matching a part

    scored = [(score(title, words), page) for page, title, words in pages]
    best = sorted(scored, key=lambda pair: -pair[0])[:MAX_RESULTS]
    return [dict(page) for points, page in best if points > best[0][0] / 3]


@cache
def _indexed(name: str) -> list[tuple[Page, set[str], set[str]]]:
    pages = json.loads(data_path(name).read_text(encoding="utf-8"))["pages"]
    return [
        (page, keywords(page["title"]), keywords(f"{page['title']}\n{page['content']}"))
        for page in pages
    ]
