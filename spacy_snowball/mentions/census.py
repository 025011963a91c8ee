"""Scan a corpus for phrases and count them, and its lower-case words. Its names are worked out from the counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints
from ..corpus.document import Document
from ..language.lexicon import Lexicon
from ..language.spelling import composed, plain
from .abbreviations import common_terms
from .phrases import Phrase, Scan, capitals_tell, scan

# The most occurrences of one name that the tagger is shown.
SAMPLES = 3


@dataclass(slots=True)
class Census:
    """In how many documents each phrase stands, and about how many have each lower-case word."""

    phrases: Counter[Phrase] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)
    # Lower-case terms that the corpus abbreviates, and their abbreviations: no names, however they are written.
    terms: set[str] = field(default_factory=set)


class ShardScan(NamedTuple):
    """The scans of a shard's documents, packed into arrays so that a whole corpus's fit in memory."""

    phrases: Sequence[Phrase]
    places: Ints  # (occurrences, 3): phrase, start and end
    sentence_starts: Ints
    bounds: Ints  # (documents + 1, 2): where each document's places and sentence starts begin
    samples: Ints  # (samples, 4): phrase, document, start and end of a few places that a tagger could be shown
    left_to_tagger: Sequence[int]  # documents that have no spans, and whose capitals tell nothing

    def scans(self) -> Iterator[Scan | None]:
        """Yield each document's scan, if it has one."""
        for (place, start), (next_place, next_start) in zip(
            self.bounds.tolist(), self.bounds[1:].tolist(), strict=False
        ):
            places = [(self.phrases[n], first, last) for n, first, last in self.places[place:next_place].tolist()]
            yield Scan(self.sentence_starts[start:next_start].tolist(), places) if next_start > start else None


def scan_shard(documents: Sequence[Document], lexicon: Lexicon) -> tuple[Any, ...]:
    """Return the shard's `ShardScan`, and its part of the `Census`: phrases' counts, words' counts and terms."""
    numbers: dict[Phrase, int] = {}
    counts: Counter[int] = Counter()
    sampled: Counter[int] = Counter()
    words: Counter[str] = Counter()
    terms: set[str] = set()
    places: list[int] = []
    samples: list[int] = []
    starts: list[int] = []
    bounds = [(0, 0)]
    for document_number, document in enumerate(documents):
        if capitals_tell(document):
            text = plain(document.text)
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
            for number, (phrase_text, start, end) in last_place.items():
                if sampled[number] < SAMPLES and phrase_text not in short_forms:
                    sampled[number] += 1
                    samples += (number, document_number, start, end)
        bounds.append((len(places) // 3, len(starts)))
    packed = ShardScan(
        list(numbers),
        np.array(places, np.int32).reshape(-1, 3),
        np.array(starts, np.int32),
        np.array(bounds),
        np.array(samples, np.int32).reshape(-1, 4),
        [n for n, document in enumerate(documents) if document.spans is None and bounds[n][1] == bounds[n + 1][1]],
    )
    lower_case = {word: words[word] for word in sorted(filter(str.isalpha, words))}
    return packed, list(counts.values()), lower_case, sorted(terms)


def add_up(scanned: Iterable[Sequence[Any]]) -> tuple[list[ShardScan], Census]:
    """Unpack what `scan_shard` returned for each shard, with one object for each distinct phrase."""
    census, shards = Census(), []
    shared: dict[tuple[str, bool], Phrase] = {}
    for (phrases, *arrays), counts, words, terms in scanned:
        phrases = [shared.get(phrase) or shared.setdefault(phrase, Phrase(*phrase)) for phrase in phrases]
        census.phrases.update(dict(zip(phrases, counts, strict=True)))
        census.words.update(words)
        census.terms.update(terms)
        shards.append(ShardScan(phrases, *arrays))
    return shards, census


def _outer_words(phrases: Iterable[str]) -> set[str]:
    return {words[end] for words in map(str.split, phrases) if len(words) > 1 for end in (0, -1)}
