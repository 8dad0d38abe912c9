import json
from urllib.parse import urlsplit

import pytest

from course_utils import CourseError, data_path, web_search, wikipedia_search
from course_utils.providers import live_search
from tests.mocks.provider import KEY
from tests.mocks.server import HANG, MockServer, Reply

PAGE = {"title": "Oslo", "url": "https://example.org/oslo", "content": "A city."}


def titles(search, query):
    return [page["title"] for page in search().invoke({"query": query})]


@pytest.mark.parametrize("city", ["Beijing", "Chengdu", "Xi'an", "Lisbon", "Kyoto", "成都"])
def test_a_city_finds_its_own_article_first(city):
    assert titles(wikipedia_search, city)[0] == city


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Can I get around China in a wheelchair?", "Accessible travel in China"),
        ("Chengdu weather", "Chengdu weather"),
        ("成都有什么美食？", "成都三日游"),
    ],
)
def test_the_best_web_page_comes_first(query, first):
    assert titles(web_search, query)[0].startswith(first)


@pytest.mark.parametrize("query", ["quantum chromodynamics", "", "the"])
def test_no_match_is_an_empty_list(query):
    assert titles(web_search, query) == titles(wikipedia_search, query) == []


@pytest.mark.parametrize("name", ["web_pages.json", "encyclopedia.json"])
def test_no_sample_page_passes_for_a_real_one(name):
    pages = json.loads(data_path(name).read_text(encoding="utf-8"))["pages"]
    assert len({page["url"] for page in pages}) == len(pages)
    assert {urlsplit(page["url"]).hostname.split(".")[-2] for page in pages} == {"example"}


@pytest.fixture
def web(env_file, monkeypatch, short_pauses):
    lines = f"COURSE_SEARCH=Live\nTAVILY_API_KEY={KEY}\nCOURSE_CONTACT=mei@example.com"
    env_file.write_text(lines, encoding="utf-8")
    with MockServer() as server:
        monkeypatch.setattr(live_search, "TAVILY_URL", f"{server.origin}/search")
        monkeypatch.setattr(live_search, "WIKIPEDIA_URL", server.origin + "/{language}/w/api.php")
        yield server


def test_tavily(web):
    web.script += [Reply({"results": [PAGE | {"score": 0.9}]}), Reply({"results": []})]
    assert web_search().invoke({"query": "Oslo"}) == [PAGE]
    assert titles(web_search, "nothing") == []
    assert web.requests[0].body == {"query": "Oslo", "max_results": 3}
    assert web.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_wikipedia(web):
    page = {"index": 1, "title": "Oslo", "fullurl": PAGE["url"], "extract": "A city."}
    pages = {"4": page | {"index": 2, "title": "Oslofjord"}, "9": page}
    web.script += [Reply({"query": {"pages": pages}}), Reply({"batchcomplete": ""})]
    assert wikipedia_search().invoke({"query": "Oslo"}) == [PAGE, PAGE | {"title": "Oslofjord"}]
    assert titles(wikipedia_search, "奥斯陆") == []
    english, chinese = web.requests
    assert (english.path, chinese.path) == ("/en/w/api.php", "/zh/w/api.php")
    assert chinese.body["gsrsearch"] == "奥斯陆"
    assert english.headers["user-agent"].startswith("langgraph-course/1.0 (mei@example.com)")
    assert "authorization" not in english.headers


@pytest.mark.parametrize(
    ("search", "reply", "message"),
    [
        (web_search, Reply({"detail": {"error": f"Bad {KEY}"}}, 401), "Check TAVILY_API_KEY"),
        (web_search, Reply({"detail": {"error": "Plan limit"}}, 432), "no balance or quota"),
        (web_search, Reply("Slow down", 429), "Tavily .* rate limit"),
        (wikipedia_search, Reply("<html>Too many requests</html>", 429), "Wikipedia .* rate limit"),
        (wikipedia_search, Reply({"error": {"code": "ratelimited"}}), "rate limit"),
        (wikipedia_search, Reply("Please set a user-agent", 403), "denied access"),
        (wikipedia_search, Reply("<html>Sign in</html>"), "no reply that the client could read"),
        (wikipedia_search, HANG, "timed out"),
    ],
)
def test_a_failure_is_raised_and_never_returned(web, monkeypatch, search, reply, message):
    monkeypatch.setenv("COURSE_TIMEOUT", "0.1" if reply is HANG else "60")
    web.answer = lambda request: reply
    with pytest.raises(CourseError, match=message) as caught:
        titles(search, "Oslo")
    assert KEY not in str(caught.value)
