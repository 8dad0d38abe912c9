import pytest
from fastmcp.exceptions import ToolError

from concierge.catalogue import HOTELS, RESTAURANTS, mentioned
from concierge.mcp_server import search_hotels, search_restaurants

PLACES = [*HOTELS, *RESTAURANTS]


def test_every_name_picks_out_one_place_in_both_languages():
    for place in PLACES:
        assert mentioned(f"near {place.name.upper()}, please", PLACES, "name") == [place]
        assert mentioned(f"{place.name_zh}附近", PLACES, "name") == [place]


def test_every_restaurant_has_a_hotel_within_a_walk():
    for restaurant in RESTAURANTS:
        assert min(map(restaurant.km_to, HOTELS)) < 3, restaurant.name


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("hot pot in beijing", "1. Copper Cloud Hotpot"),
        ("Beijing", "1. Pearwood Duck House"),
        ("pizza in Beijing", "1. Pearwood Duck House: roast duck"),
        ("dumplings, Xi’an", "1. Camel Bell Dumplings"),
        ("Xian", "1. Long Belt Noodles"),
        ("成都最有名的火锅", "1. 椒月火锅"),
    ],
)
def test_restaurants_come_best_known_first(query, first):
    assert search_restaurants(query).startswith(first)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("near Red Sparrow Hotpot in Beijing", "1. Glass Pagoda Hotel: 1280 yuan a night, 0.4 km"),
        ("Beijing", "1. South Gate Lodge"),
        ("枫阶寿司附近", "1. 鹭桥旅馆"),
    ],
)
def test_hotels_come_nearest_or_cheapest_first(query, first):
    assert search_hotels(query).startswith(first)


@pytest.mark.parametrize("search", [search_restaurants, search_hotels])
@pytest.mark.parametrize("query", ["", "Oslo", "near the first one"])
def test_an_unknown_place_is_an_error_that_lists_the_cities(search, query):
    with pytest.raises(ToolError, match="Beijing, Chengdu"):
        search(query)
