"""Find runs of capitalised words, the raw material of names, and count them over a corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import regex

from ..arrays import Ints
from ..corpus.records import Document
from ..lang.lexicon import Lexicon
from ..lang.sentences import opens_sentence, sentence_starts
from ..lang.text import GLUE, any_of, checksum, composed, is_sentence_case, one_line, plain, without_tickers

MAX_WORDS, MAX_PARTNERS = 16, 5
_WORD = re.compile(r"[^\s\ufeff\u200b]+")  # The same words in a text as in its plain form.


class Phrase(NamedTuple):
    """A run such as "Bank of Scotland Chairman Ian Reid", on one line. `opens` says that it starts a sentence."""

    text: str
    opens: bool


class Scan(NamedTuple):
    """Where a text's sentences start, and its phrases with their offsets."""

    sentence_starts: Sequence[int]
    phrases: Sequence[tuple[Phrase, int, int]]


def capitals_tell(document: Document) -> bool:
    """Are this document's names ours to find, and can its capitals show them?"""
    return document.spans is None and is_sentence_case(document.text)


def scan(text: str, lexicon: Lexicon) -> Scan:
    """Cut a plain text into sentences, and find their phrases."""
    text = without_tickers(text, lexicon)
    starts, find = sentence_starts(text, lexicon), _phrase_pattern(lexicon).finditer
    phrases = []
    for start, end in pairwise(starts):
        for n, found in enumerate(find(text, start, end)):
            first, last = found.span()
            opens = (n == 0 and opens_sentence(text, start, first)) or text[first - 1] == '"'
            phrases.append((Phrase(composed(" ".join(found[0].split())), opens), first, last))
    return Scan(starts, phrases)


def locate(text: str, start: int, end: int, first_word: int, last_word: int) -> tuple[int, int]:
    """Return the offsets of some of the words of the phrase from `start` to `end`, without a possessive."""
    words = list(_WORD.finditer(text, start, end))
    first, last = words[first_word], words[last_word - 1]
    return first.start(), last.start() + len(last[0].removesuffix(",").removesuffix("'s"))


@cache
def _phrase_pattern(lexicon: Lexicon) -> regex.Pattern[str]:
    abbreviations = any_of(lexicon.abbreviations | lexicon.legal_forms | lexicon.gazetteer.abbreviations)
    # "J.", "J.P.", "S.p.A."
    initials = r"(?:\p{Lu}\p{Ll}?\.(?:\p{Ll}\.)?(?=\p{Lu}))*\p{Lu}\p{M}?\.(?:\p{Lu}\b)?"
    full_stop = rf"\.(?<=\b(?i:{abbreviations})\.)"
    # "Rolls-Royce", "O'Neill", "Aix-en-Provence", "Acme.com", "C3.AI"
    joined = rf"(?:[-&']{GLUE}*|/(?!.\p{{Ll}}))[\p{{Lu}}\d]\w*|(?:-\p{{Ll}}{{1,5}})+(?=-\p{{Lu}})"
    joined += r"|\.com\b|(?<=\d)\.\p{Lu}{2,3}\b"
    # "Acme", "eBay", "al-Sabah", "3M", "Corp."
    spelled = rf"(?:[ae]l-|\p{{Ll}}'?|\d{{1,2}}-?)?\p{{Lu}}\w*+(?:{joined})*(?:{full_stop})?"
    word = rf"(?:{initials}|{spelled}|\d{{1,3}}(?:st|nd|rd|th)(?=\s+\p{{Lu}}))"
    # "Ban Ki-moon", but not "New York-based"
    whole_words = any_of(lexicon.compound_endings | lexicon.function_words)
    syllable = rf"(?<=\b\p{{L}}{{2,5}})-(?!(?:{whole_words})\b)\p{{Ll}}{{2,5}}\b(?!-)"
    article, and_word = any_of(lexicon.definite_articles), any_of(lexicon.and_words | {"&"})
    particles, nickname = rf"(?:(?:{any_of(lexicon.name_particles)})\s+){{1,3}}", r'"\p{Lu}\w+"\s+'
    link = rf"(?:(?:{any_of(lexicon.of_words)})(?:\s+(?:{article}))?|{and_word})\s+|{particles}|{nickname}"
    # ", Inc.", "! Inc", "'s Corp", " 21 plc"
    legal_form = rf"(?:'s|!|\s+\d+)?,?\s+(?=\p{{Lu}}|plc)(?i:{any_of(lexicon.legal_forms)})\b\.?(?!-\p{{Lu}})"
    # "Sears, Roebuck and Co"
    partner = rf",\s+\p{{Lu}}[\p{{Ll}}\p{{M}}]++(?=(?:,\s+\p{{Lu}}\w+){{0,{MAX_PARTNERS}}}\s+(?:{and_word})\s+\p{{Lu}})"
    further = rf"\s+(?:{link})?{word}(?:{syllable})?|{legal_form}|{partner}|'s\s+{word}"
    return regex.compile(rf"\b{word}(?:{further}){{0,{MAX_WORDS}}}(?:'s\b)?")


# The most occurrences of one name that the tagger is shown.
SAMPLES = 3
AROUND = 24  # characters that hold the two words beside a phrase


@dataclass(slots=True)
class PhraseCounts:
    """In how many documents each phrase stands, and about how many have each lower-case word."""

    phrases: Counter[Phrase] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)
    # Lower-case terms that the corpus abbreviates, and their abbreviations: no names, however they are written.
    terms: set[str] = field(default_factory=set)
    # For each phrase, the checksum of one text that has it, and the text just before and after it there.
    surroundings: dict[Phrase, tuple[int, str, str]] = field(default_factory=dict)


class ShardScan(NamedTuple):
    """The scans of a shard's documents, packed into arrays so that a whole corpus's fit in memory."""

    phrases: Sequence[Phrase]
    places: Ints  # (occurrences, 3): phrase, start and end
    sentence_starts: Ints
    bounds: Ints  # (documents + 1, 2): where each document's places and sentence starts begin
    # (samples, 5): a few places that a tagger could be shown, as their text's checksum, start, end, document and phrase
    samples: Ints
    left_to_tagger: Sequence[int]  # documents that have no spans, and whose capitals tell nothing

    def scans(self) -> Iterator[Scan | None]:
        """Yield each document's scan, if it has one."""
        for (place, start), (next_place, next_start) in zip(
            self.bounds.tolist(), self.bounds[1:].tolist(), strict=False
        ):
            places = [(self.phrases[n], first, last) for n, first, last in self.places[place:next_place].tolist()]
            yield Scan(self.sentence_starts[start:next_start].tolist(), places) if next_start > start else None


def scan_shard(documents: Sequence[Document], lexicon: Lexicon) -> tuple[Any, ...]:
    """Return the shard's `ShardScan`, and its part of the `PhraseCounts`."""
    numbers: dict[Phrase, int] = {}
    counts: Counter[int] = Counter()
    words: Counter[str] = Counter()
    terms: set[str] = set()
    places: list[int] = []
    samples: list[int] = []
    starts: list[int] = []
    bounds = [(0, 0)]
    surroundings: dict[int, tuple[int, str, str]] = {}
    for document_number, document in enumerate(documents):
        if capitals_tell(document):
            text = plain(document.text, lexicon)
            words.update(set(filter(str.islower, composed(text).split())))
            terms.update(common_terms(text))
            found = scan(text, lexicon)
            starts += found.sentence_starts
            last_place = {}
            for phrase, start, end in found.phrases:
                places += (number := numbers.setdefault(phrase, len(numbers)), start, end)
                last_place[number] = phrase.text, start, end
            counts.update(last_place.keys())
            # The document itself says what its short forms stand for.
            short_forms = _outer_words(text for text, _, _ in last_place.values())
            lot = checksum(text)
            for number, (phrase_text, start, end) in last_place.items():
                if phrase_text.removesuffix("'s") not in short_forms:
                    samples += (lot, start, end, document_number, number)
                    if number not in surroundings or lot < surroundings[number][0]:
                        surroundings[number] = lot, text[max(start - AROUND, 0) : start], text[end : end + AROUND]
        bounds.append((len(places) // 3, len(starts)))
    packed = ShardScan(
        list(numbers),
        np.array(places, np.int32).reshape(-1, 3),
        np.array(starts, np.int32),
        np.array(bounds),
        _first_by_lot(np.array(samples, np.int64).reshape(-1, 5)),
        [n for n, document in enumerate(documents) if document.spans is None and bounds[n][1] == bounds[n + 1][1]],
    )
    lower_case = {word: words[word] for word in sorted(filter(str.isalpha, words))}
    return packed, list(counts.values()), lower_case, sorted(terms), list(surroundings.items())


def _first_by_lot(samples: Ints) -> Ints:
    """Keep a few of each phrase's places, the same ones whatever the documents' order."""
    samples = samples[np.lexsort((samples[:, 0], samples[:, -1]))]
    return samples[np.arange(len(samples)) - np.searchsorted(samples[:, -1], samples[:, -1]) < SAMPLES]


def add_up(scanned: Iterable[Sequence[Any]]) -> tuple[list[ShardScan], PhraseCounts]:
    """Unpack what `scan_shard` returned for each shard, with one object for each distinct phrase."""
    phrase_counts, shards = PhraseCounts(), []
    shared: dict[tuple[str, bool], Phrase] = {}
    for (phrases, *arrays), counts, words, terms, surroundings in scanned:
        phrases = [shared.get(phrase) or shared.setdefault(phrase, Phrase(*phrase)) for phrase in phrases]
        phrase_counts.phrases.update(dict(zip(phrases, counts, strict=True)))
        phrase_counts.words.update(words)
        phrase_counts.terms.update(terms)
        for number, around in surroundings:
            known = phrase_counts.surroundings.get(phrases[number], around)
            phrase_counts.surroundings[phrases[number]] = min(known, around)
        shards.append(ShardScan(phrases, *arrays))
    return shards, phrase_counts


def _outer_words(phrases: Iterable[str]) -> set[str]:
    return {words[end].removesuffix("'s") for words in map(str.split, phrases) if len(words) > 1 for end in (0, -1)}


# Two letters are too often something else's initials as well.
_BRACKETED = re.compile(r"\(([A-Z]{3,6})s?\)")
_REACH = 150  # characters that surely hold the words


def common_terms(text: str) -> Iterator[str]:
    """Yield "rom" and "read only memory" for a plain text that has "read-only memory (ROM)"."""
    for found in _BRACKETED.finditer(text):
        before = one_line(text[max(found.start() - _REACH, 0) : found.start()])
        words = before.replace("-", " ").split()[-len(found[1]) :]
        if "".join(word[0] for word in words) == found[1].lower():
            yield from (found[1].lower(), " ".join(words))
