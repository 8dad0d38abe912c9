"""Search results as numbered lists, so that a traveller can ask about "the first one"."""

from concierge.catalogue import Place, Restaurant

MOST_RESULTS = 3  # every line is paid for again on each later model call


def restaurant_list(restaurants: list[Restaurant], *, chinese: bool) -> str:
    return _numbered(
        [
            f"{place.name_zh}：{place.cuisine_zh}，{place.reviews}条点评，人均{place.price}元"
            if chinese
            else f"{place.name}: {place.cuisine}, {place.reviews} reviews, {place.price} yuan each"
            for place in restaurants
        ]
    )


def hotel_list(hotels: list[Place], near: Place | None = None, *, chinese: bool) -> str:
    lines = []
    for hotel in hotels:
        if chinese:
            distance = f"，距离{hotel.km_to(near):.1f}公里" if near else ""
            lines.append(f"{hotel.name_zh}：每晚{hotel.price}元{distance}")
        else:
            distance = f", {hotel.km_to(near):.1f} km away" if near else ""
            lines.append(f"{hotel.name}: {hotel.price} yuan a night{distance}")
    return _numbered(lines)


def _numbered(lines: list[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines[:MOST_RESULTS], 1))
