"""Tavily and Wikipedia. A failure is raised, so a model never mistakes it for a result."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
from pydantic import SecretStr

from course_utils.providers.endpoints import Endpoint, timeout
from course_utils.providers.failures import Refusal, explained, retried
from course_utils.settings import api_key, lookup, setting

TAVILY_URL = "https://api.tavily.com/search"
WIKIPEDIA_URL = "https://{language}.wikipedia.org/w/api.php"
Pages = list[dict[str, str]]


def tavily(limit: int) -> Callable[[str], Pages]:
    key_setting, key = api_key("TAVILY_API_KEY")
    source = lookup(key_setting).source
    endpoint = Endpoint("Tavily", "", TAVILY_URL, SecretStr(key), timeout(), key_setting, source)
    return partial(_search_tavily, endpoint, limit)


def wikipedia(limit: int) -> Callable[[str], Pages]:
    return partial(_search_wikipedia, limit)


@retried
def _search_tavily(endpoint: Endpoint, limit: int, query: str) -> Pages:
    headers = {"Authorization": f"Bearer {endpoint.key.get_secret_value()}"}
    body = {"query": query[:400], "max_results": limit}  # it refuses a longer query
    with explained(endpoint):
        results = _fetch("POST", endpoint, headers=headers, json=body)["results"]
        return [{key: page[key] for key in ("title", "url", "content")} for page in results]


@retried
def _search_wikipedia(limit: int, query: str) -> Pages:
    language = "zh" if re.search("[\u4e00-\u9fff]", query) else "en"
    url = WIKIPEDIA_URL.format(language=language)
    endpoint = Endpoint("Wikipedia", "", url, SecretStr(""), timeout())
    # Wikimedia asks each client to say what it is and how to reach whoever runs it.
    contact = setting("COURSE_CONTACT") or "a learner's notebook"
    agent = f"langgraph-course/1.0 ({contact}) python-httpx/{httpx.__version__}"
    # One request finds the pages and returns their opening sections.
    params = {
        "action": "query",
        "format": "json",
        "generator": "search",
        "gsrsearch": query[:300],
        "gsrlimit": limit,
        "prop": "extracts|info",
        "exintro": 1,
        "explaintext": 1,
        "inprop": "url",
    }
    with explained(endpoint):
        reply = _fetch("GET", endpoint, headers={"User-Agent": agent.encode()}, params=params)
        if "error" in reply:  # it reports some failures with HTTP 200
            raise Refusal(200, f"{reply['error']['code']} {reply['error'].get('info', '')}")
        pages = sorted(reply.get("query", {}).get("pages", {}).values(), key=lambda p: p["index"])
        return [
            {"title": page["title"], "url": page["fullurl"], "content": page["extract"]}
            for page in pages
            if page.get("extract")
        ]


def _fetch(method: str, endpoint: Endpoint, **request: Any) -> Any:
    with httpx.Client(transport=httpx.HTTPTransport(proxy=endpoint.proxy)) as client:
        response = client.request(method, endpoint.url, timeout=endpoint.timeout, **request)
    if response.status_code != 200:
        raise Refusal(response.status_code, response.text, response.headers)
    return response.json()
