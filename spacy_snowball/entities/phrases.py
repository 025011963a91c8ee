"""Find runs of capitalised words, the raw material of names, and count them over a corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import regex

from ..arrays import Bools, Ints, first_of_each, numbered, pair_codes, spread
from ..corpus.records import Document
from ..execution.cache import stage
from ..lang.lexicon import Lexicon
from ..lang.sentences import opens_sentence, sentence_starts
from ..lang.text import (
    GLUE,
    any_of,
    checksum,
    composed,
    is_sentence_case,
    one_line,
    plain,
    without_tickers,
)

OPENING = "\t"  # Marks the start of a sentence. Plain text has no tabs.
MAX_WORDS, MAX_PARTNERS = 16, 5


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


def find_phrases(sentences: Sequence[str], lexicon: Lexicon) -> tuple[list[Phrase], Ints, Ints]:
    """Return the distinct phrases, each occurrence's (phrase, start, end) in its sentence, and that sentence."""
    text = f" {OPENING}".join(["", *sentences]).replace("\n", " ")
    parts = _stretch_pattern(lexicon).split(text)
    stretches, gaps = parts[1::2], parts[:-1:2]
    lengths = np.fromiter(map(len, stretches), int)
    offsets = np.cumsum(lengths + np.fromiter(map(len, gaps), int) + 1) - lengths
    held = [_phrases_in(stretch, lexicon) for stretch in dict.fromkeys(stretches)]
    found = list(chain.from_iterable(held))
    phrases = [phrase for phrase, _, _ in found]
    bounds, stretch = np.cumsum([0, *map(len, held)]), numbered(stretches)
    place, which = spread(bounds[stretch], bounds[stretch + 1])
    spans = np.array([one[1:] for one in found], int).reshape(-1, 2)[which] + offsets[place, None]
    beginnings = np.cumsum([2, *(len(sentence) + 2 for sentence in sentences)])
    sentence = np.searchsorted(beginnings, spans[:, 0], side="right") - 1
    places = np.column_stack([numbered(phrases)[which], spans - beginnings[sentence, None]])
    return list(map(Phrase._make, dict.fromkeys(phrases))), places, sentence


def _phrases_in(stretch: str, lexicon: Lexicon) -> list[tuple[tuple[str, bool], int, int]]:
    phrases = []
    for found in _phrase_pattern(lexicon).finditer(stretch):
        text, (start, end) = composed(" ".join(found[0].split())), found.span()
        opens = (stretch[0] == OPENING and opens_sentence(stretch, 0, start)) or stretch.endswith('"', 0, start)
        if not (opens and text.lower() in lexicon.function_words and text[1:].islower()):  # "The"
            phrases.append(((text, opens), start, end))
    return phrases


def locate(text: str, start: int, end: int, first_word: int, last_word: int) -> tuple[int, int]:
    """Return the offsets of some of the words of the phrase from `start` to `end`, without a possessive."""
    found = _words_pattern(first_word, last_word).match(text, start, end)
    assert found
    return found.start(1), found.start(1) + len(found[1].removesuffix(",").removesuffix("'s"))


@cache
def _words_pattern(first: int, last: int) -> re.Pattern[str]:
    word, gap = r"[^\s\ufeff\u200b]++", r"[\s\ufeff\u200b]++"  # The same words in a text as in its plain form.
    return re.compile(rf"(?:{word}{gap}){{{first}}}((?:{word}{gap}){{{last - first - 1}}}{word})")


@cache
def _stretch_pattern(lexicon: Lexicon) -> re.Pattern[str]:
    """Match a stretch of words that surely holds any phrase whole.

    This is quick, and stretches recur, so the exact pattern seldom has to run.
    """
    capital = r"A-Z\x80-\U0010ffff"  # or what may be one
    word = rf"[^ {OPENING}{capital}]*+(?:[{capital}]|(?<=\d[snrt][tdh]))[^ ]*+"
    links = any_of(lexicon.of_words | lexicon.definite_articles | lexicon.and_words | lexicon.name_particles | {"&"})
    further = rf" ++(?:(?:{links}|\d++) ++){{0,4}}(?:{word}|plc[^ ]*+)"
    return re.compile(rf" (?![a-z]++ )((?:{OPENING}[^\w{OPENING}]*+)?{word}(?:{further})*+)")


@cache
def _phrase_pattern(lexicon: Lexicon) -> regex.Pattern[str]:
    abbreviations = any_of(lexicon.shortened)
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
        numbers, *spans = self.places.T.tolist()
        places, starts = list(zip(map(self.phrases.__getitem__, numbers), *spans, strict=True)), self.sentence_starts
        for (place, start), (next_place, next_start) in pairwise(self.bounds.tolist()):
            yield Scan(starts[start:next_start].tolist(), places[place:next_place]) if next_start > start else None


@stage(version=2)
def scan_shard(documents: Sequence[Document], lexicon: Lexicon) -> tuple[Any, ...]:
    """Return the shard's `ShardScan`, and its part of the `PhraseCounts`."""
    words: Counter[str] = Counter()
    terms: set[str] = set()
    texts = [plain(document.text, lexicon) if capitals_tell(document) else "" for document in documents]
    sentences: list[str] = []
    starts: list[int] = []
    owners: list[tuple[int, int]] = []  # each sentence's document and start
    start_bounds = [0]
    for number, text in enumerate(texts):
        if text:
            words.update(set(composed(text).split()))
            terms.update(common_terms(text))
            text = without_tickers(text, lexicon)
            starts += (own := sentence_starts(text, lexicon))
            sentences += [text[start:end] for start, end in pairwise(own)]
            owners += zip(repeat(number), own[:-1])
        start_bounds.append(len(starts))
    phrases, places, sentence = find_phrases(sentences, lexicon)
    document_of, offset = np.array(owners, int).reshape(-1, 2)[sentence].T
    places[:, 1:] += offset[:, None]
    bounds = np.column_stack([np.searchsorted(document_of, np.arange(len(start_bounds))), start_bounds])
    # Each document's last place of each phrase stands for the others.
    last = len(places) - 1 - first_of_each(document_of[::-1], places[::-1, 0])[::-1]
    shown = last[~_is_short_form(phrases, places[last, 0], document_of[last])]
    lots = np.array(list(map(checksum, texts)), np.int64)[document_of[shown]]
    samples = _first_by_lot(np.column_stack([lots, places[shown, 1:], document_of[shown], places[shown, 0]]))
    surroundings = [
        (phrase, (lot, texts[n][max(start - AROUND, 0) : start], texts[n][end : end + AROUND]))
        for lot, start, end, n, phrase in samples[first_of_each(samples[:, -1])].tolist()
    ]
    untold = [n for n, document in enumerate(documents) if document.spans is None and not texts[n]]
    packed = ShardScan(phrases, places.astype(np.int32), np.array(starts, np.int32), bounds, samples, untold)
    lower_case = {word: words[word] for word in filter(str.isalpha, filter(str.islower, words))}
    return packed, np.bincount(places[last, 0]).tolist(), lower_case, sorted(terms), surroundings


def _is_short_form(phrases: Sequence[Phrase], phrase: Ints, document: Ints) -> Bools:
    """Mark the places of a word that begins or ends a longer phrase of its document, which says what it stands for."""
    spellings = (one for text, _ in phrases for one in (text, text.partition(" ")[0], text.rpartition(" ")[2]))
    spelled = numbered(one.removesuffix("'s") for one in spellings).reshape(-1, 3)
    whole, first, last = (pair_codes(document, column) for column in spelled[phrase].T)
    return np.isin(whole, np.append(first[first != whole], last[first != whole]))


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
