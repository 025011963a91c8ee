"""Well-known places, and what contains what."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from .spelling import caseless


class Extent(IntEnum):
    CITY = 0
    REGION = 1
    COUNTRY = 2
    CONTINENT = 3


class Place(NamedTuple):
    """`key` is the same for all spellings of a place; `within` holds the keys of its containers."""

    key: str
    extent: Extent
    within: tuple[str, ...] = ()


class Gazetteer:
    """Places by caseless spelling, and the adjectives that are made from their names."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.places: dict[str, Place] = {}
        self.adjectives: set[str] = set()
        self.abbreviations: set[str] = set()
        for entry in data.get("continents", ()):
            self._add(entry, Extent.CONTINENT, ())
        for entry, cities in data.get("countries", {}).items():
            self._add(entry, Extent.COUNTRY, (), cities)
        for country, regions in data.get("regions", {}).items():
            for entry, cities in regions.items():
                self._add(entry, Extent.REGION, (caseless(country),), cities)

    def _add(self, entry: str, extent: Extent, within: tuple[str, ...], cities: str = "") -> None:
        names, _, adjectives = entry.partition("=")
        spellings = [name.strip() for name in names.split("|")]
        place = Place(caseless(spellings[0]), extent, within)
        self.places |= dict.fromkeys(map(caseless, spellings), place)
        self.adjectives.update(map(caseless, filter(str.strip, adjectives.split("|"))))
        self.abbreviations.update(caseless(name) for name in spellings if name.endswith("."))
        for city in filter(str.strip, cities.split(",")):
            self._add(city, Extent.CITY, (place.key, *within))
