"""Find runs of capitalised words: the raw material of names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ..corpus.document import Document
from ..language.lexicon import Lexicon

MAX_WORDS = 16
_WORD = re.compile(r"\S+")
_LOWER_CASE_WORD = regex.compile(r"(?<!\S)\p{Ll}")


class Phrase(NamedTuple):
    """A run such as "Bank of Scotland Chairman Ian Reid", on one line. `opens` says that it starts a sentence."""

    text: str
    opens: bool


def capitals_tell(document: Document) -> bool:
    """Are this document's names ours to find, and can its capitals show them? In text of one case they cannot."""
    return document.spans is None and not document.text.islower() and bool(_LOWER_CASE_WORD.search(document.text))


def find_phrases(text: str, starts: Sequence[int], lexicon: Lexicon) -> Iterator[tuple[Phrase, int, int]]:
    """Yield each phrase of a plain text, with its offsets."""
    find = _phrase_pattern(lexicon).finditer
    for start, end in pairwise(starts):
        for found in find(text, start, end):
            first, last = found.span()
            opens = first - start < 3 or text[first - 1] == '"'
            yield Phrase(" ".join(found[0].split()), opens), first, last


def locate(text: str, start: int, end: int, first_word: int, last_word: int) -> tuple[int, int]:
    """Return the offsets of some of the words of the phrase from `start` to `end`."""
    words = list(_WORD.finditer(text, start, end))
    return words[first_word].start(), words[last_word - 1].end()


@cache
def _phrase_pattern(lexicon: Lexicon) -> regex.Pattern[str]:
    def any_of(words: frozenset[str] | set[str]) -> str:
        return "|".join(map(regex.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"

    abbreviations = any_of(lexicon.abbreviations | lexicon.legal_forms | lexicon.gazetteer.abbreviations)
    initials = r"(?:\p{Lu}\p{Ll}?\.(?:\p{Ll}\.)?(?=\p{Lu}))*\p{Lu}\.(?:\p{Lu}\b)?"
    spelled = rf"(?:\p{{Ll}}'?|\d{{1,2}}-?)?\p{{Lu}}\w*+(?:[-&/'][\p{{Lu}}\d]\w*|\.com\b)*(?:\.(?<=\b(?i:{abbreviations})\.))?"
    word = rf"(?:{initials}|{spelled})"
    article = any_of(lexicon.definite_articles)
    link = rf"(?:{any_of(lexicon.of_words)})(?:\s+(?:{article}))?|{any_of(lexicon.and_words | lexicon.name_particles)}"
    legal_form = rf",?\s+(?=\p{{Lu}}|plc)(?i:{any_of(lexicon.legal_forms)})\b\.?(?!-\p{{Lu}})"
    return regex.compile(rf"\b{word}(?:\s+(?:(?:{link})\s+)?{word}|{legal_form}){{0,{MAX_WORDS}}}")
