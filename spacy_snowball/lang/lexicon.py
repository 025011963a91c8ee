"""The word lists and well-known places of one language."""

import json
import tomllib
from collections.abc import Mapping
from enum import IntEnum
from functools import cache, lru_cache
from importlib import resources
from typing import Any, NamedTuple

from ..errors import SnowballError
from .text import NAMES_REMEMBERED, caseless, checksum, composed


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


MIN_STEM = 4
NEUTER = "neuter"
_SHAPES = {str: 'one string of words, such as "a b c"', bool: "true or false", dict: "a [table]", list: "an array"}


class Lexicon:
    """The package's lists for a language, with the user's `additions` (TOML text). Get one from `lexicon`."""

    def __init__(self, language: str, additions: str) -> None:
        self.language, self.additions = language, additions
        shipped = _all_shipped(language)
        if "function_words" not in shipped:
            shipped["function_words"] = _spacy_stop_words(language)
        added = _parsed(additions)
        data = _merged(shipped, added)
        self._checksum = checksum(json.dumps(shipped, sort_keys=True))  # An edited list gives new keys in the cache.

        def words(name: str) -> frozenset[str]:
            return _words(data.get(name, ""))

        def cues(name: str) -> dict[str, str]:
            return {cue: stance for stance, listed in data.get(name, {}).items() for cue in sorted(_words(listed))}

        self.gazetteer = Gazetteer(data)
        self.normalizers: dict[str, str] = shipped.get("normalizers", {}) | added.get("normalizers", {})
        self.capitals_mark_names: bool = data.get("capitals_mark_names", False)
        self.articles = words("articles")
        self.definite_articles = words("definite_articles")
        self.conjunctions = words("conjunctions")
        self.relative_pronouns = words("relative_pronouns")
        self.auxiliaries = words("auxiliaries")
        self.respectively = words("respectively")
        self.endings = sorted(words("endings"), key=len, reverse=True)
        self.function_words = words("function_words")
        self.calendar = words("calendar")
        self.legal_forms = words("legal_forms")
        self.abbreviations = words("abbreviations")
        self.shortened = self.abbreviations | self.legal_forms | self.gazetteer.abbreviations
        self.organization_endings = words("organization_endings")
        self.grammar_words = self.function_words - self.legal_forms  # "As" may end a firm's name.
        self.company_endings = self.legal_forms | self.organization_endings
        self.of_takers = words("of_takers")
        self.named_after = words("named_after")
        self.of_words = words("of_words")
        self.and_words = words("and_words")
        self.name_particles = words("name_particles")
        self.name_suffixes = words("name_suffixes")
        self.titles = words("titles")
        self.title_modifiers = words("title_modifiers")
        self.title_fields = words("title_fields")
        self.portfolio_titles = words("portfolio_titles")
        self.clause_openers = words("contrasts") | {",", ";"}
        self.false_cues = words("false_cues")
        self.lower_case_cues = words("lower_case_cues")
        self.titles_before_given_names = words("titles_before_given_names")
        self.place_endings = words("place_endings")
        self.work_nouns = words("work_nouns")
        self.prepositions = words("prepositions")
        # The label that a common noun describes, and the one that a word shows the name after it to have.
        nouns = {"GPE": words("place_nouns"), "WORK_OF_ART": self.work_nouns, "ORG": words("organization_nouns")}
        self.kinds = {noun: label for label, listed in nouns.items() for noun in listed}
        self.label_cues = cues("label_cues")
        self.demonstratives = words("demonstratives")
        self.subordinators = words("subordinators")
        self.complementizers = words("complementizers")
        self.participle_endings = words("participle_endings")
        self.copulas = words("copulas")
        self.person_cues = words("person_cues")
        self.compound_endings = words("compound_endings")
        groups = [group.split() for group in data.get("legal_form_groups", ())]
        self.legal_form_groups = {form: group[0] for group in groups for form in group}
        self.genders = cues("given_names")
        pronouns = dict(data.get("pronouns", {}))
        self.possessives = _words(pronouns.pop("possessive", ""))
        self.possessive_ending: str = shipped.get("possessive_ending", "")
        self.object_pronouns = _words(pronouns.pop("object", ""))
        self.pronouns = {word: gender for gender, listed in pronouns.items() for word in _words(listed)}
        self.scales = {word: int(power) for word, power in cues("scales").items()}
        self.currencies, self.units, self.eras = cues("currencies"), cues("units"), cues("eras")
        self.stances = cues("stances")
        self.stance_openers = frozenset(cue.partition(" ")[0] for cue in self.stances)
        self.stances_before = cues("stances_before")
        self.inverting = words("inverting")
        self.outer_stances = cues("outer_stances")
        self.stances_after = cues("stances_after")

    def __reduce__(self) -> tuple[Any, ...]:
        return lexicon, (self.language, self.additions)

    def __repr__(self) -> str:
        return f"lexicon({self.language!r}, {self.additions!r}) {self._checksum:08x}"

    @lru_cache(maxsize=NAMES_REMEMBERED)  # noqa: B019 (a lexicon lasts as long as the process)
    def fold(self, name: str) -> str:
        """Return what the spellings of a name share: no case, possessive, leading article or legal form."""
        words = caseless(name).replace(",", " ").replace("!", "").split()
        if len(words) > 1 and words[0] in self.definite_articles:
            del words[0]
        length = len(words)
        while len(words) > 1 and words[-1] in self.legal_forms:
            words.pop()
        words = ["&" if word in self.and_words else word for word in words]
        if len(words) < length and len(words) > 1 and words[-1] == "&":
            words.pop()
        return " ".join(words) or name.casefold()

    def legal_form_group(self, name: str) -> str:
        """Return what the legal forms that one firm is given by turns share, or nothing if the name has none."""
        return self.legal_form_groups.get(form := caseless(name).rpartition(" ")[2], form * (form in self.legal_forms))

    def stem(self, word: str) -> str:
        """Cut the longest ending that leaves a stem, so that "killed" and "killing" share their evidence."""
        for ending in self.endings:
            if word.endswith(ending) and len(word) - len(ending) >= MIN_STEM:
                return word.removesuffix(ending)
        return word


@cache
def lexicon(language: str, additions: str = "") -> Lexicon:
    try:
        return Lexicon(language, additions)
    except SnowballError:
        raise
    except (AttributeError, TypeError, ValueError) as error:
        raise SnowballError(f"The language file is not laid out like the package's en.toml: {error}") from error


def _words(listed: str) -> frozenset[str]:
    return frozenset(
        word.replace("_", " ") for word in composed(listed).lower().replace(",", " ").replace(".", "").split()
    )


def _all_shipped(language: str) -> dict[str, Any]:
    return _shipped(language) | _shipped(f"{language}-places") | _shipped(f"{language}-names")


def _shipped(name: str) -> dict[str, Any]:
    file = resources.files(__package__) / "data" / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf8")) if file.is_file() else {}


def _parsed(additions: str) -> dict[str, Any]:
    try:
        data = tomllib.loads(additions)
    except tomllib.TOMLDecodeError as error:
        raise SnowballError(f"The language file is not valid TOML: {error}") from error
    known = _all_shipped("en") if data else {}
    for name, value in data.items():
        if name not in known:
            raise SnowballError(f"The language file has no list called {name!r}. Choose from: {', '.join(known)}.")
        if type(value) is not type(known[name]):
            raise SnowballError(f"In the language file, {name} must be {_SHAPES[type(known[name])]}, not {value!r}.")
    return data


def _merged(ours: Any, theirs: Any) -> Any:
    if isinstance(ours, Mapping):
        return {**ours, **{key: _merged(ours.get(key), value) for key, value in theirs.items()}}
    if isinstance(ours, str):
        return ours + " , " + theirs
    return ours + theirs if isinstance(ours, list) else theirs


def _spacy_stop_words(language: str) -> str:
    from spacy.util import get_lang_class

    try:
        return " ".join(sorted(get_lang_class(language).Defaults.stop_words))
    except ImportError as error:
        raise SnowballError(f"spaCy has no language {language!r}: {error}") from error
