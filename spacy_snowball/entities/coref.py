"""Read one document's names, and work out what each stands for."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from ..lang.lexicon import Extent, Lexicon
from ..lang.sentences import opens_sentence
from ..lang.text import NAMES_REMEMBERED, caseless
from .label import Name
from .mentions import ADJECTIVE, ORGANIZATION, PERSON, PLACE, UNKNOWN, Mention
from .phrases import Phrase, Scan, locate

_COMMA = re.compile(r"\s*,\s+")
_APPOSITION = re.compile(r"[\s\0>]*+,[\s\0>]*+")
# A word that this many documents give a legal form is the company, even beside a person of that surname.
WELL_KNOWN_COMPANY = 3


class Found(NamedTuple):
    start: int
    end: int
    label: str
    text: str
    standing: int


def resolve_names(text: str, scan: Scan, names: Mapping[Phrase, Sequence[Name]], lexicon: Lexicon) -> list[Mention]:
    """Return the mentions of a plain text, in order, given the names that each of its phrases holds."""
    found = _join_places(text, list(_locate(text, scan, names)), lexicon)
    mentions = [mention for mention in _expand_short_forms(found, lexicon) if mention.label != UNKNOWN]
    return sorted([*mentions, *_references(text, scan.sentence_starts, mentions, lexicon)])


def _locate(text: str, scan: Scan, names: Mapping[Phrase, Sequence[Name]]) -> Iterator[Found]:
    for phrase, start, end in scan.phrases:
        for first, last, label, standing in names[phrase]:
            if first == 0 and last == phrase.text.count(" ") + 1:
                yield Found(start, end, label, phrase.text, standing)
            else:
                name = " ".join(phrase.text.split(" ")[first:last]).rstrip(",")
                yield Found(*locate(text, start, end, first, last), label, name, standing)


def _join_places(text: str, found: Sequence[Found], lexicon: Lexicon) -> list[Found]:
    """Make "Redmond, Wash." one place, whatever "Redmond" was taken for."""
    joined: list[Found] = []
    for name in found:
        follows_comma = name.label == PLACE and joined and _COMMA.fullmatch(text, joined[-1].end, name.start)
        if follows_comma and _lies_in(joined[-1], name, text[name.end : name.end + 1], lexicon):
            inner = joined.pop()
            name = Found(inner.start, name.end, PLACE, f"{inner.text}, {name.text}", 0)
        joined.append(name)
    return joined


def _lies_in(inner: Found, outer: Found, next_character: str, lexicon: Lexicon) -> bool:
    places = lexicon.gazetteer.places
    container = places.get(caseless(outer.text))
    if container is None or container.extent not in (Extent.REGION, Extent.COUNTRY) or next_character == "'":
        return False
    words = caseless(inner.text).split()
    known = places.get(caseless(inner.text.rpartition(",")[2]))
    is_certain = outer.text.endswith(".") or next_character == "-"
    if known:
        # Two states are a list, but "Washington, D.C." and "Paris, Texas" are not.
        is_namesake = container.extent == Extent.REGION and (known.extent == Extent.CITY or outer.text.endswith("."))
        return container.key in known.within or (is_namesake and (is_certain or known.extent != container.extent))
    if inner.label == ADJECTIVE or words[-1] in lexicon.legal_forms or words[-1] in lexicon.organization_endings:
        return False
    return inner.label in (PLACE, UNKNOWN) or (container.extent == Extent.REGION and (is_certain or len(words) == 1))


def _expand_short_forms(found: Sequence[Found], lexicon: Lexicon) -> Iterator[Mention]:
    """Let a surname, the first words of a company's name or its initials stand for the full name."""
    full_names: dict[str, Found] = {}
    for name in found:
        if name.label in (PERSON, ORGANIZATION):
            for short in _short_forms(name.text, name.label, lexicon):
                rival = full_names.setdefault(short, name)
                if name.label == rival.label == ORGANIZATION and name.standing > rival.standing:
                    full_names[short] = name
    for name in found:
        full = full_names.get(name.text.lower().replace(".", ""), name)
        if full.label == PERSON:
            stands_for_it = name.standing < WELL_KNOWN_COMPANY or name.label != ORGANIZATION
        else:
            stands_for_it = not _is_well_known_place(name, lexicon) and full.standing >= name.standing
        if not stands_for_it or (name.label == ADJECTIVE):
            full = name
        yield Mention(name.start, name.end, full.label, full.text)


def _is_well_known_place(name: Found, lexicon: Lexicon) -> bool:
    return name.label == PLACE and caseless(name.text) in lexicon.gazetteer.places


@lru_cache(maxsize=NAMES_REMEMBERED)
def _short_forms(name: str, label: str, lexicon: Lexicon) -> list[str]:
    words = name.lower().replace(".", "").replace(",", "").split()
    if label == PERSON:
        words = [word for word in words if word not in lexicon.name_suffixes]
        return [" ".join(words[n:]) for n in range(1, len(words))]
    forms = [" ".join(words[:n]).removesuffix("'s") for n in range(1, len(words))]
    capitals = "".join(word[0].lower() for word in name.split() if word[0].isupper())
    for initials in (capitals, capitals[:-1] if words[-1] in lexicon.legal_forms else ""):
        if len(initials) > 1 and initials not in lexicon.function_words:
            forms.append(initials)
    return forms


def _references(text: str, starts: Sequence[int], mentions: Sequence[Mention], lexicon: Lexicon) -> Iterator[Mention]:
    """Point "the Oslo-based company" at the organisation that last opened a sentence."""

    def sentence_start(offset: int) -> int:
        return starts[bisect_right(starts, offset) - 1]

    # A name in brackets is a source or an alias, not what the text is about.
    named = [name for name in mentions if name.label == ORGANIZATION and not text.endswith("(", 0, name.start)]
    if not named:
        return
    topics = [named[0], *(name for name in named[1:] if opens_sentence(text, sentence_start(name.start), name.start))]
    topic_ends, ends = [topic.end for topic in topics], [mention.end for mention in mentions]
    second_name = next((name.start for name in named if name.name != named[0].name), len(text))
    for found in _reference_pattern(lexicon).finditer(text, named[0].end):
        offset, start = found.start(), sentence_start(found.start())
        topic = bisect_right(topic_ends, start) - 1
        # In "Acme, the Oslo company" the name is at hand, and the noun adds nothing.
        is_apposition = _APPOSITION.fullmatch(text, ends[bisect_right(ends, offset) - 1], offset)
        # Further on in a sentence it may as well be the object: "Acme agreed to buy the Oslo company".
        is_subject = opens_sentence(text, start, offset) or offset < second_name
        if topic >= 0 and is_subject and not is_apposition:
            yield Mention(found.start(1), found.end(1), ORGANIZATION, topics[topic].name, refers=True)


@cache
def _reference_pattern(lexicon: Lexicon) -> regex.Pattern[str]:
    articles = "|".join(f"{word}|{word.capitalize()}" for word in sorted(lexicon.definite_articles)) or "(?!)"
    nouns = "|".join(map(re.escape, sorted(lexicon.organization_nouns))) or "(?!)"
    # Words may stand between only if a name leads them, since that is what a relation could be about.
    described = r"(?:\p{Lu}[\w.,-]*+\s+){1,4}(?:[a-z-]+\s+){0,3}?"
    return regex.compile(rf"\b(?:{articles})\s+(?:{described})??({nouns})\b(?!-|\s+\p{{Lu}})")
