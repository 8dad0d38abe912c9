"""The restaurants and hotels that Lantern Travel knows, and finding them in a sentence."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from course_utils import data_path

KM_PER_DEGREE = 111.2


@dataclass(frozen=True)
class Place:
    name: str
    name_zh: str
    city: str
    city_zh: str
    price: int  # yuan: a room for a night, or a meal for one
    latitude: float
    longitude: float

    def km_to(self, other: "Place") -> float:
        """The distance as the crow flies. Within a city the Earth is flat enough."""
        north = self.latitude - other.latitude
        east = (self.longitude - other.longitude) * math.cos(math.radians(self.latitude))
        return KM_PER_DEGREE * math.hypot(north, east)


@dataclass(frozen=True)
class Restaurant(Place):
    cuisine: str
    cuisine_zh: str
    reviews: int


def _rows(kind: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(data_path(f"{kind}.json").read_bytes())[kind]
    return rows


HOTELS = [Place(**row) for row in _rows("hotels")]
RESTAURANTS = [Restaurant(**row) for row in _rows("restaurants")]
CITIES = sorted({hotel.city for hotel in HOTELS})

P = TypeVar("P", bound=Place)


def is_chinese(text: str) -> bool:
    return re.search(r"[\u4e00-\u9fff]", text) is not None


def _letters(text: str) -> str:
    """Reduce text so that "Xi'an" equals "Xian", and "hot pot" equals "Hotpot"."""
    return re.sub(r"\W", "", text.casefold())


def mentioned(text: str, places: Sequence[P], field: str) -> list[P]:
    """The places whose name, city or cuisine (the `field`) is in the text, in either language."""
    letters = _letters(text)
    return [
        place
        for place in places
        if _letters(getattr(place, field)).removesuffix("s") in letters  # "a noodle restaurant"
        or getattr(place, f"{field}_zh") in letters
    ]
