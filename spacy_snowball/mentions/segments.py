"""Decide, from how the corpus uses them, which chunks of a phrase make one name."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..language.lexicon import Lexicon
from .census import Census
from .chunks import Chunk, bare_words, cut
from .phrases import Phrase


class Segment(NamedTuple):
    """One name, as words `start` to `end` of its phrase. `titled` says that a person's title stands before it."""

    start: int
    end: int
    text: str
    titled: bool


class Segmenter:
    """Knows how often each chunk stands alone, and so whether "A and B" is one name or two."""

    def __init__(self, census: Census, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._lower_case = census.words
        by_text = {text: cut(text, lexicon) for text in {phrase.text for phrase in census.phrases}}
        self._chunks = {phrase: by_text[phrase.text] for phrase in census.phrases}
        self._alone: Counter[str] = Counter()
        self._companies: Counter[str] = Counter()  # alone, and with a legal form
        self._together: Counter[tuple[str, str]] = Counter()
        self._capitalised: Counter[str] = Counter()
        for phrase, count in census.phrases.items():
            self._count(phrase, count)

    def __iter__(self) -> Iterator[tuple[Phrase, list[Segment]]]:
        return ((phrase, self._segments(phrase)) for phrase in self._chunks)

    def is_common(self, word: str) -> bool:
        """Is this word more often written in lower case than, away from a sentence's start, with a capital?"""
        return self._lower_case[word] > self._capitalised[word]

    def _count(self, phrase: Phrase, count: int) -> None:
        words, chunks = bare_words(phrase.text), self._chunks[phrase]
        for word in words[phrase.opens :]:
            self._capitalised[word] += count
        paired = set()
        for before, after in pairwise(chunks):
            if after.link and after.link not in self._lexicon.of_words:
                self._together[self._stem(words, before), self._stem(words, after)] += count
                paired |= {before, after}
        for chunk in chunks:
            only_capitalised_by_place = phrase.opens and chunk.start == 0 and not self._is_company(words, chunk)
            if chunk not in paired and not only_capitalised_by_place:
                self._alone[self._stem(words, chunk)] += count
                self._companies[self._stem(words, chunk)] += count * self._is_company(words, chunk)

    def _segments(self, phrase: Phrase) -> list[Segment]:
        words, written = bare_words(phrase.text), phrase.text.split(" ")
        joined: list[Chunk] = []
        previous = None
        for chunk in self._chunks[phrase]:
            if previous and chunk.link and self._joins(words, joined[-1], previous, chunk):
                joined[-1] = joined[-1]._replace(end=chunk.end)
            else:
                joined.append(chunk)
            previous = chunk
        return [
            Segment(part.start, part.end, " ".join(written[part.start : part.end]).rstrip(","), part.titled)
            for chunk in joined
            for part in self._parts(words, written, chunk, phrase.opens)
        ]

    def _joins(self, words: list[str], name: Chunk, before: Chunk, after: Chunk) -> bool:
        lexicon, places = self._lexicon, self._lexicon.gazetteer.places
        first, second = self._stem(words, before), self._stem(words, after)
        if name.titled:
            return False
        if after.link in lexicon.of_words:
            if words[before.end - 1] in lexicon.of_takers and before.end - before.start <= 2:
                return True
            # "Union Bancorp of Ohio Inc": what follows is no company by itself.
            return second in places and self._is_company(words, after) and not self._is_company(words, before)
        if self._is_company(words, before) or (first in places and second in places):
            return False
        together, alone = self._together[first, second], (self._alone[first], self._alone[second])
        if after.link == ",":
            is_firm = words[-1] in lexicon.legal_forms or "&" in words[after.start :]
            return is_firm and second not in places and alone[1] < together and (together > 2 or not alone[0])
        if first == second or second in lexicon.legal_forms or second in lexicon.organization_endings:
            return True
        if self._is_company(words, after) or words[after.end - 1] in lexicon.organization_endings:
            if self.is_common(words[after.start]) and (" " not in second or not self._companies[second]):
                return True  # "Atlas Mining and Development Corp"
            return alone[1] < together and alone[0] <= 2 * together
        return together > 1 + 2 * min(alone) and min(before.end - before.start, after.end - after.start) == 1

    def _parts(self, words: list[str], written: list[str], chunk: Chunk, opens: bool) -> Iterator[Chunk]:
        """Drop what is capitalised only as a heading or a sentence's first word, and part a place from a name."""
        while chunk.end - chunk.start > 1 and written[chunk.start].isupper() and self._is_heading(words[chunk.start]):
            chunk = chunk._replace(start=chunk.start + 1)
        rest = chunk._replace(start=chunk.start + 1)
        if opens and chunk.start == 0 and rest.start < rest.end and self.is_common(words[0]):
            seen = self._companies if self._is_company(words, chunk) else self._alone
            whole = max(self._alone[self._stem(words, chunk)], self._is_company(words, chunk))
            remainder = seen[self._stem(words, rest)]
            if not whole or (remainder > 4 * whole and not self.is_common(self._stem(words, rest))):
                chunk = rest
        yield chunk

    def _is_heading(self, word: str) -> bool:
        return len(word) > 3 and self._lower_case[word] > 10 * self._capitalised[word]

    def _is_company(self, words: list[str], chunk: Chunk) -> bool:
        return words[chunk.end - 1] in self._lexicon.legal_forms

    def _stem(self, words: list[str], chunk: Chunk) -> str:
        end = chunk.end
        while end > chunk.start + 1 and words[end - 1] in self._lexicon.legal_forms:
            end -= 1
        return " ".join(words[chunk.start : end])
