"""Which names are one thing, and which places lie in which."""

from functools import lru_cache

from ..language.lexicon import Lexicon
from ..language.places import Extent
from ..language.spelling import NAMES_REMEMBERED, caseless
from .labels import PERSON, PLACE


@lru_cache(maxsize=NAMES_REMEMBERED)
def identity(name: str, label: str, lexicon: Lexicon) -> str:
    """Return a key that "Redmond, Wash." shares with "Redmond, Washington", and "Ada B. King" with "Ada King"."""
    if label == PLACE:
        return _place_key(name, lexicon)
    key = lexicon.fold(name)
    if label == PERSON and len(words := key.split()) > 2:
        return " ".join(word for n, word in enumerate(words) if len(word) > 1 or n in (0, len(words) - 1))
    return key


def containers(key: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Return the keys that do not conflict with a place: those around it, and its own name without its region."""
    town, _, region = key.rpartition(", ")
    place = lexicon.gazetteer.places.get(region)
    if place is None:
        return ()
    return (town, place.key, *place.within) if town else (place.key, *place.within)


def _place_key(name: str, lexicon: Lexicon) -> str:
    places = lexicon.gazetteer.places
    if "-" in name and "," not in name and caseless(name) not in places:
        name = _without_hyphen(name, lexicon)
    town, *regions = map(caseless, name.split(","))
    known, region = places.get(town), places.get(regions[0]) if regions else None
    if known and (region is None or region.key in (known.key, *known.within)):
        return known.key
    return f"{town}, {region.key}" if region else lexicon.fold(name)


def _without_hyphen(name: str, lexicon: Lexicon) -> str:
    """Read "New-York" as "New York", and "Plano-Texas" as "Plano, Texas"."""
    places = lexicon.gazetteer.places
    if caseless(spaced := name.replace("-", " ")) in places:
        return spaced
    town, _, last = name.rpartition("-")
    region = places.get(caseless(last))
    return f"{town}, {last}" if region and region.extent == Extent.REGION else name
