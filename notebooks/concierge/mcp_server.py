"""An MCP server over the catalogue. `python -m concierge.mcp_server` serves it on stdio."""

from logging import INFO

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError

from concierge.catalogue import CITIES, HOTELS, RESTAURANTS, is_chinese, mentioned
from concierge.listings import hotel_list, restaurant_list

server = FastMCP("Lantern Travel catalogue")


@server.tool(output_schema=None)
def search_restaurants(query: str) -> str:
    """Find restaurants, best known first. The query names a city, and maybe a cuisine.

    搜索餐厅、饭店、火锅店。
    """
    local = mentioned(query, RESTAURANTS, "city")
    if not local:
        raise ToolError(f"Name a city that we cover: {', '.join(CITIES)}.", log_level=INFO)
    found = mentioned(query, local, "cuisine") or local
    found.sort(key=lambda restaurant: -restaurant.reviews)
    return restaurant_list(found, chinese=is_chinese(query))


@server.tool(output_schema=None)
def search_hotels(query: str) -> str:
    """Find hotels. The query names a place to be near (nearest first) or a city (cheapest first).

    搜索附近的酒店。
    """
    if landmarks := mentioned(query, [*RESTAURANTS, *HOTELS], "name"):
        near = landmarks[0]
        found = sorted((hotel for hotel in HOTELS if hotel.city == near.city), key=near.km_to)
        return hotel_list(found, near, chinese=is_chinese(query))
    found = sorted(mentioned(query, HOTELS, "city"), key=lambda hotel: hotel.price)
    if not found:
        raise ToolError(
            f"Name one of our restaurants, or a city: {', '.join(CITIES)}.", log_level=INFO
        )
    return hotel_list(found, chinese=is_chinese(query))


if __name__ == "__main__":
    server.run(show_banner=False)  # the banner would ask the internet for a newer version
