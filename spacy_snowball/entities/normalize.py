"""For each type of entity: which spellings are one thing, what contains what, and which spelling to show."""

import re
from collections import Counter
from functools import cache

from .. import registry
from ..lang.lexicon import Extent, Lexicon
from ..lang.text import caseless
from .values import value_reader

# A spelling is common if it has this share of the commonest one's mentions.
COMMON_SHARE = 0.05
VALUE_PREFIX = "="  # of a key that is a date or an amount
_DATE = re.compile(r"(=-?\d{4})(-\d\d)(-\d\d)?")


@registry.normalizers("spacy_snowball.name.v1")
class Normalizer:
    """The rules for a name of any label. Subclass it, and assign it to a label under `[normalizers]`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def key(self, name: str) -> str:
        """Return what all the spellings of one entity share."""
        return self.lexicon.fold(name)

    def given_key(self, name: str) -> str:
        """Return the key of a span that the user marked."""
        return self.key(name)

    def containers(self, key: str) -> tuple[str, ...]:
        """Return the keys that say less than this one, and so do not conflict with it."""
        town, _, region = key.rpartition(", ")
        place = self.lexicon.gazetteer.places.get(region)
        if place is None:
            return ()
        return (town, place.key, *place.within) if town else (place.key, *place.within)

    def display(self, key: str, spellings: Counter[str]) -> str:
        """Return the fullest of the common spellings; for a well-known place, the commonest. Headings come last."""
        counts: Counter[str] = Counter()
        for spelling, count in spellings.items():
            counts[
                (spelling if self._owns_possessive(spelling, spellings) else spelling.removesuffix("'s")).rstrip(" ,")
            ] += count
        del counts[""]
        enough = COMMON_SHARE * max(counts.values(), default=0)

        def merit(spelling: str) -> tuple[bool, int, int, str]:
            is_heading = spelling.isupper() and "." not in spelling
            words = sum(word.lower() not in self.lexicon.definite_articles for word in spelling.split())
            return not is_heading, 0 if key in self.lexicon.gazetteer.places else words, counts[spelling], spelling

        return max((spelling for spelling in counts if counts[spelling] >= enough), key=merit, default=key)

    @staticmethod
    def _owns_possessive(spelling: str, spellings: Counter[str]) -> bool:
        """A span may take in a possessive, but "Standard & Poor's" has one again and again."""
        return spellings[spelling] > 2 * (spellings[spelling.removesuffix("'s")] + 1)


@registry.normalizers("spacy_snowball.value.v1")
class ValueNormalizer(Normalizer):
    """Takes "$1.7 billion" for "1,700 mln dlrs", and a day for part of its month. Whatever is no value is a name."""

    def key(self, name: str) -> str:
        if not any(map(str.isdigit, name)):
            return super().key(name)
        value = value_reader(self.lexicon).read(name)
        return VALUE_PREFIX + value.canonical if value and value.canonical else caseless(name)

    def containers(self, key: str) -> tuple[str, ...]:
        if day := _DATE.fullmatch(key):
            return (day[1], day[1] + day[2]) if day[3] else (day[1],)
        return super().containers(key)


@registry.normalizers("spacy_snowball.person.v1")
class PersonNormalizer(Normalizer):
    """Takes "Ada B. King" for "Ada King"."""

    def key(self, name: str) -> str:
        words = self.lexicon.fold(name).split()
        ends = (0, len(words) - 1)
        return " ".join(word for n, word in enumerate(words) if n in ends or not (len(word) == 1 or word[0] == '"'))

    def given_key(self, name: str) -> str:
        return self.lexicon.fold(name)


@registry.normalizers("spacy_snowball.place.v1")
class PlaceNormalizer(Normalizer):
    """Takes "Redmond, Wash." for "Redmond, Washington"."""

    def key(self, name: str) -> str:
        places = self.lexicon.gazetteer.places
        if "-" in name and "," not in name and caseless(name) not in places:
            name = _without_hyphen(name, self.lexicon)
        town, *regions = map(caseless, name.split(","))
        known, region = places.get(town), places.get(regions[0]) if regions else None
        if known and (region is None or region.key in (known.key, *known.within)):
            return known.key
        return f"{town}, {region.key}" if region else self.lexicon.fold(name)

    def given_key(self, name: str) -> str:
        return self.lexicon.fold(name)


@cache
def normalizer(label: str, lexicon: Lexicon) -> Normalizer:
    return registry.look_up(registry.normalizers, lexicon.normalizers.get(label, "spacy_snowball.value.v1"))(lexicon)


def _without_hyphen(name: str, lexicon: Lexicon) -> str:
    """Read "New-York" as "New York", and "Plano-Texas" as "Plano, Texas"."""
    places = lexicon.gazetteer.places
    if caseless(spaced := name.replace("-", " ")) in places:
        return spaced
    town, _, last = name.rpartition("-")
    region = places.get(caseless(last))
    return f"{town}, {last}" if region and region.extent == Extent.REGION else name
