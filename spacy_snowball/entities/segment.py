"""Cut a phrase into names: first where the language says, then by how the corpus uses the parts."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import compress, pairwise, takewhile
from typing import NamedTuple

from ..lang.lexicon import Lexicon
from .phrases import Phrase, PhraseCounts

# In this many words of capitals, "IN" is a preposition. In fewer, it may be part of a name.
WORDS_OF_A_HEADING = 4
LONGEST_PORTFOLIO = 3
POSSESSIVE = "'s"


class Chunk(NamedTuple):
    """Words `start` to `end` of a phrase. `link` is the "of", "and", "'s" or comma that may join it to the last."""

    start: int
    end: int
    link: str
    titled: bool


def bare_words(phrase: str) -> list[str]:
    return f"{phrase.lower()} ".replace(".", "").replace(",", "").replace("'s ", " ")[:-1].split(" ")


def cut(phrase: str, lexicon: Lexicon) -> list[Chunk]:
    """Leave out titles, dates and function words, and stop after a legal form."""
    written, words = phrase.split(" "), bare_words(phrase)
    if "".join(written).isalpha() and _cutting_words(lexicon).isdisjoint(words):  # as most phrases are
        return [Chunk(0, len(words), "", False)]
    titles = _titles(words, written, lexicon)
    chunks: list[Chunk] = []
    start, link = 0, ""

    def close(end: int, resume: int, next_link: str = "") -> None:
        nonlocal start, link
        while start < end and written[start] in lexicon.name_particles:
            start += 1
        if start < end:
            chunks.append(Chunk(start, end, link, start > 0 and titles[start - 1]))
        start, link = resume, next_link

    for n, word in enumerate(words):
        if written[n] in lexicon.of_words or written[n] in lexicon.and_words:
            close(n, n + 1, word if start < n else "")
        elif written[n] in lexicon.definite_articles:
            start = n + 1
        elif titles[n] or _is_filler(n, start, words, written, lexicon):
            close(n, n + 1)
        elif written[n].endswith(POSSESSIVE) and "".join(words[n + 1 : n + 2]) not in lexicon.legal_forms:
            close(n + 1, n + 1, POSSESSIVE)
        elif n == start and word in lexicon.gazetteer.adjectives and _opens_person(words[n + 1 :], lexicon):
            close(n + 1, n + 1, "")
        elif n > start and word in lexicon.legal_forms and not _carries_on("".join(words[n + 1 : n + 2]), lexicon):
            close(n + 1, n + 1)
        elif written[n].endswith(",") and words[n + 1] not in lexicon.legal_forms:
            close(n + 1, n + 1, ",")
    close(len(words), len(words))
    return chunks


@cache
def _cutting_words(lexicon: Lexicon) -> frozenset[str]:
    """Return every word that `cut` could act on."""
    links = lexicon.of_words | lexicon.and_words | lexicon.definite_articles | lexicon.name_particles
    titles = lexicon.titles | lexicon.titles_before_given_names
    return (
        links | titles | lexicon.function_words | lexicon.calendar | lexicon.legal_forms | lexicon.gazetteer.adjectives
    )


def _opens_person(words: list[str], lexicon: Lexicon) -> bool:
    return len(words) > 1 and words[0] in lexicon.genders and lexicon.company_endings.isdisjoint(words)


def _carries_on(word: str, lexicon: Lexicon) -> bool:
    return any(word in words for words in (lexicon.legal_forms, lexicon.of_words, lexicon.and_words))


def _is_filler(n: int, start: int, words: list[str], written: list[str], lexicon: Lexicon) -> bool:
    """A capitalised "But" or "Monday" is no part of a name, unless it leads a company's: "May Stores Co"."""
    word = words[n]
    is_date = word in lexicon.calendar or ("-" in word and lexicon.calendar.issuperset(word.split("-")))
    if is_date and n == start and word in lexicon.genders and n + 1 < len(words):  # "Jan Palm"
        return False
    if not is_date and word not in lexicon.function_words:
        return False
    if not is_date and written[n][1:] != word[1:]:  # "IT", "ON Semiconductor"
        is_heading = len(words) >= WORDS_OF_A_HEADING and all(map(str.isupper, written))
        return is_heading and word not in lexicon.and_words | lexicon.of_words | lexicon.legal_forms
    if n > start:
        return is_date or word in lexicon.definite_articles
    leads_company = len(words) > n + 1 and words[n + 1] in lexicon.company_endings
    return word in lexicon.articles or not leads_company


def _titles(words: list[str], written: list[str], lexicon: Lexicon) -> list[bool]:
    is_title = [word.rpartition("-")[2] in lexicon.titles or word.replace("-", " ") in lexicon.titles for word in words]
    if words[-1] in lexicon.company_endings and lexicon.of_words.isdisjoint(words):
        is_title[0] = False  # "Cardinal Savings Bank"
    for n, word in enumerate(words[:-1]):
        follows_name = n and words[n - 1] in lexicon.genders
        if word in lexicon.titles_before_given_names and words[n + 1] in lexicon.genders and not follows_name:
            is_title[n] = not written[n].endswith(POSSESSIVE)
    if not any(is_title):
        return is_title
    for n, word in enumerate(words):
        if n and is_title[n - 1] and f"{words[n - 1].rpartition('-')[2]} {word}" in lexicon.titles:
            is_title[n] = True
        if word in lexicon.portfolio_titles:
            for inside in _portfolio(n, words, lexicon):
                is_title[inside] = True
    for n in reversed(range(len(words) - 1)):
        is_field = words[n] in lexicon.title_fields and (n == 0 or is_title[n - 1])
        is_modifier = words[n] in lexicon.title_modifiers or " ".join(words[n : n + 2]) in lexicon.titles
        is_title[n] |= is_title[n + 1] and (is_field or is_modifier)
        # "President Enterprises Corp" is a company.
        if words[n + 1] in lexicon.company_endings:
            is_title[n] &= is_title[n + 1]
    return is_title


def _portfolio(title: int, words: list[str], lexicon: Lexicon) -> range:
    """Return the positions of a title with its field: "Mines and Energy Minister", but not the "Dutch" before it."""
    gazetteer = lexicon.gazetteer
    start = title
    while start and title - start < LONGEST_PORTFOLIO:
        endings = (words[start - 1], " ".join(words[max(start - 2, 0) : start]))
        if any(ending in gazetteer.places or ending in gazetteer.adjectives for ending in endings):
            break
        start -= 1
    # In "Minister of Trade Ada King" nothing shows where the field ends, so only a short rest is taken for one.
    rest = words[title + 1 :]
    is_field = 0 < len(rest) <= LONGEST_PORTFOLIO and rest[0] in lexicon.of_words
    return range(start, len(words) if is_field else title + 1)


# "Royal Bank of Scotland" is one name, but "First Union National Bank of Florida" is a name and a place.
MAX_WORDS_BEFORE_OF = 2
# "A and B" is two names once a part stands alone this many times as often as they stand together.
APART = 2
# A sentence's first word is dropped if the rest of the name is this many times as frequent without it.
WITHOUT_FIRST_WORD = 4
# A word in capitals is a heading's if it is this long, and this many times as frequent in lower case.
HEADING_LETTERS, HEADING_ODDS = 4, 10
# Capitals that open a sentence are a heading if a word of theirs is this many times as often written otherwise.
SHOUTED_ODDS = 4


class Segment(NamedTuple):
    """One name, as words `start` to `end` of its phrase. `titled` says that a person's title stands before it."""

    start: int
    end: int
    text: str
    titled: bool


class Segmenter:
    """Knows how often each chunk stands alone, and so whether "A and B" is one name or two."""

    def __init__(self, phrase_counts: PhraseCounts, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._lower_case = phrase_counts.words
        by_text = {text: cut(text, lexicon) for text in {phrase.text for phrase in phrase_counts.phrases}}
        self._chunks = {phrase: by_text[phrase.text] for phrase in phrase_counts.phrases}
        self._alone: Counter[str] = Counter()
        self._companies: Counter[str] = Counter()  # alone, and with a legal form
        self._possessive: Counter[str] = Counter()
        self._bare: Counter[str] = Counter()  # with no "'s" and no legal form
        self._together: Counter[tuple[str, str]] = Counter()
        self._capitalised: Counter[str] = Counter()
        self._in_capitals: Counter[str] = Counter()  # of those, in a phrase that does not open a sentence
        for phrase, count in phrase_counts.phrases.items():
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
        if not phrase.opens:
            for word in compress(words, map(str.isupper, phrase.text.split(" "))):
                self._in_capitals[word] += count
        paired = set()
        for before, after in pairwise(chunks):
            if after.link and after.link not in self._lexicon.of_words:
                self._together[self._stem(words, before), self._stem(words, after)] += count
                paired |= {after} if after.link == POSSESSIVE else {before, after}
        written = phrase.text.split(" ") if POSSESSIVE in phrase.text else []
        for chunk in chunks:
            stem, is_company = self._stem(words, chunk), self._is_company(words, chunk)
            if written and written[chunk.end - 1].endswith(POSSESSIVE):
                self._possessive[stem] += count
                continue
            if not is_company:
                self._bare[stem] += count
            only_capitalised_by_place = phrase.opens and chunk.start == 0 and not is_company
            if chunk not in paired and not only_capitalised_by_place:
                self._alone[stem] += count
                if is_company:
                    self._companies[stem] += count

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
        names = (self._trimmed(words, written, chunk, phrase.opens) for chunk in joined)
        return [Segment(name.start, name.end, self._spelled(words, written, name), name.titled) for name in names]

    def _spelled(self, words: list[str], written: list[str], name: Chunk) -> str:
        """Drop a possessive, unless the name is seldom without it: "Standard & Poor's"."""
        text = " ".join(written[name.start : name.end]).rstrip(",")
        if not text.endswith(POSSESSIVE):
            return text
        uses, bare = self._possessive[words[name.end - 1]], self._bare[words[name.end - 1]]
        is_its_own = uses > APART + WITHOUT_FIRST_WORD * bare and (name.end - name.start == 1 or "&" in text)
        return text if is_its_own else text.removesuffix(POSSESSIVE)

    def _joins(self, words: list[str], name: Chunk, before: Chunk, after: Chunk) -> bool:
        lexicon, places = self._lexicon, self._lexicon.gazetteer.places
        first, second = self._stem(words, before), self._stem(words, after)
        if name.titled:
            return False
        if after.link in lexicon.of_words:
            if words[before.end - 1] in lexicon.of_takers and before.end - before.start <= MAX_WORDS_BEFORE_OF:
                return True
            # "Union Bancorp of Ohio Inc": what follows is no company by itself.
            return second in places and self._is_company(words, after) and not self._is_company(words, before)
        if self._is_company(words, before) or (first in places and second in places):
            return False
        if after.link == POSSESSIVE:
            return first not in places and self._is_named_after(words, before, after)
        if after.link == ",":
            return self._are_partners(words, before, after)
        return self._is_one_name(words, before, after)

    def _is_named_after(self, words: list[str], before: Chunk, after: Chunk) -> bool:
        """Is an owner part of the name, as in "Moody's Investors Service", and no thing of its own?"""
        first, second = self._stem(words, before), self._stem(words, after)
        together, lexicon = self._together[first, second], self._lexicon
        is_generic = any(words[after.start] in ends for ends in (lexicon.organization_endings, lexicon.place_endings))
        is_usual = is_generic or together > APART or self.is_common(words[after.start])
        if words[after.start] in lexicon.named_after and not self._companies[first]:
            return True  # "St. Patrick's Academy"
        return is_usual and self._bare[first] * APART < together and self._alone[second] <= together

    def _are_partners(self, words: list[str], before: Chunk, after: Chunk) -> bool:
        """Does a comma stand within a firm's name, as in "Sears, Roebuck and Co"?"""
        first, second = self._stem(words, before), self._stem(words, after)
        together = self._together[first, second]
        is_firm = words[-1] in self._lexicon.legal_forms or "&" in words[after.start :]
        is_usual = self._alone[second] < together and (together > APART or not self._alone[first])
        return is_firm and is_usual and second not in self._lexicon.gazetteer.places

    def _is_one_name(self, words: list[str], before: Chunk, after: Chunk) -> bool:
        """Does an "and" stand within a name?"""
        lexicon, first, second = self._lexicon, self._stem(words, before), self._stem(words, after)
        if first == second or words[after.start] in lexicon.legal_forms or second in lexicon.organization_endings:
            return True  # "Johnson and Johnson", "Hale and Co International", "Hale and Partners"
        together = self._together[first, second]
        if self._is_company(words, after) or words[after.end - 1] in lexicon.organization_endings:
            if self.is_common(words[after.start]) and (" " not in second or not self._companies[second]):
                return True  # "Atlas Mining and Development Corp"
            if " " in first and " " in second and words[before.end - 1] in lexicon.organization_endings:
                return together > APART  # "Bowdoin College and Harvard Law School"
            return self._alone[second] < together and self._alone[first] <= APART * together
        has_single_word = " " not in first or " " not in second
        return has_single_word and together > 1 + APART * min(self._alone[first], self._alone[second])

    def _trimmed(self, words: list[str], written: list[str], chunk: Chunk, opens: bool) -> Chunk:
        """Drop what is capitalised only as a heading or as a sentence's first word."""
        if opens and written[chunk.start].isupper() and not written[chunk.end - 1].isupper():
            chunk = chunk._replace(start=self._end_of_heading(words, written, chunk.start))
        while chunk.end - chunk.start > 1 and written[chunk.start].isupper() and self._is_heading(words[chunk.start]):
            chunk = chunk._replace(start=chunk.start + 1)
        if not (opens and chunk.start == 0 and chunk.end > 1 and self.is_common(words[0])):
            return chunk
        rest, is_company = chunk._replace(start=1), self._is_company(words, chunk)
        whole, remainder = self._stem(words, chunk), self._stem(words, rest)
        # A company that the corpus names in full is rivalled only by another company.
        seen = self._companies if is_company or self._companies[whole] else self._alone
        endings = self._lexicon.company_endings
        uses = max(self._alone[whole], words[chunk.end - 1] in endings)
        is_generic = self.is_common(remainder) or remainder in endings
        is_rivalled = seen[remainder] > WITHOUT_FIRST_WORD * uses and not is_generic
        return rest if is_rivalled or not uses else chunk

    def _end_of_heading(self, words: list[str], written: list[str], start: int) -> int:
        """Skip "EARNINGS HIT" before "Hilton Hotels": words that the prose does not write in capitals."""
        capitals = list(takewhile(lambda n: written[n].isupper(), range(start, len(words))))
        shouted = [n for n in capitals if self._is_shouted(words[n])]
        if all(len(words[n]) < HEADING_LETTERS for n in shouted):
            return start
        end = next((n for n in capitals if n > shouted[-1] and self._in_capitals[words[n]]), capitals[-1] + 1)
        goes_on = words[end] in self._lexicon.company_endings or (end == start + 1 and self.is_common(words[end]))
        return start if goes_on else end

    def _is_shouted(self, word: str) -> bool:
        return self._lower_case[word] + self._capitalised[word] > SHOUTED_ODDS * self._in_capitals[word] + 1

    def _is_heading(self, word: str) -> bool:
        return len(word) >= HEADING_LETTERS and self._lower_case[word] > HEADING_ODDS * self._capitalised[word]

    def _is_company(self, words: list[str], chunk: Chunk) -> bool:
        return words[chunk.end - 1] in self._lexicon.legal_forms

    def _stem(self, words: list[str], chunk: Chunk) -> str:
        end = chunk.end
        while end > chunk.start + 1 and words[end - 1] in self._lexicon.legal_forms:
            end -= 1
        return " ".join(words[chunk.start : end])
