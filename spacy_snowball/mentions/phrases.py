"""Find runs of capitalised words: the raw material of names."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ..corpus.document import Document
from ..language.lexicon import Lexicon
from .sentences import sentence_starts

MAX_WORDS = 16
_WORD = re.compile(r"\S+")
_LOWER_CASE_WORD = regex.compile(r"(?<!\S)\p{Ll}")


class Phrase(NamedTuple):
    """A run such as "Bank of Scotland Chairman Ian Reid", on one line. `opens` says that it starts a sentence."""

    text: str
    opens: bool


class Scan(NamedTuple):
    """Where a text's sentences start, and its phrases with their offsets."""

    sentence_starts: Sequence[int]
    phrases: Sequence[tuple[Phrase, int, int]]


def capitals_tell(document: Document) -> bool:
    """Are this document's names ours to find, and can its capitals show them? In text of one case they cannot."""
    return document.spans is None and not document.text.islower() and bool(_LOWER_CASE_WORD.search(document.text))


def scan(text: str, lexicon: Lexicon) -> Scan:
    """Cut a plain text into sentences, and find their phrases."""
    starts, find = sentence_starts(text, lexicon), _phrase_pattern(lexicon).finditer
    phrases = []
    for start, end in pairwise(starts):
        for found in find(text, start, end):
            first, last = found.span()
            opens = first - start < 3 or text[first - 1] == '"'
            phrases.append((Phrase(" ".join(found[0].split()), opens), first, last))
    return Scan(starts, phrases)


def locate(text: str, start: int, end: int, first_word: int, last_word: int) -> tuple[int, int]:
    """Return the offsets of some of the words of the phrase from `start` to `end`."""
    words = list(_WORD.finditer(text, start, end))
    return words[first_word].start(), words[last_word - 1].end() - words[last_word - 1][0].endswith(",")


@cache
def _phrase_pattern(lexicon: Lexicon) -> regex.Pattern[str]:
    def any_of(words: frozenset[str] | set[str]) -> str:
        return "|".join(map(regex.escape, sorted(words, key=lambda word: (-len(word), word)))) or "(?!)"

    abbreviations = any_of(lexicon.abbreviations | lexicon.legal_forms | lexicon.gazetteer.abbreviations)
    initials = r"(?:\p{Lu}\p{Ll}?\.(?:\p{Ll}\.)?(?=\p{Lu}))*\p{Lu}\.(?:\p{Lu}\b)?"
    full_stop = rf"\.(?<=\b(?i:{abbreviations})\.)"
    spelled = rf"(?:\p{{Ll}}'?|\d{{1,2}}-?)?\p{{Lu}}\w*+(?:[-&/'][\p{{Lu}}\d]\w*|\.com\b)*(?:{full_stop})?"
    word = rf"(?:{initials}|{spelled})"
    article, and_word = any_of(lexicon.definite_articles), any_of(lexicon.and_words | {"&"})
    link = rf"(?:{any_of(lexicon.of_words)})(?:\s+(?:{article}))?|{and_word}|{any_of(lexicon.name_particles)}"
    legal_form = rf"(?:'s|\s\d+)?,?\s+(?=\p{{Lu}}|plc)(?i:{any_of(lexicon.legal_forms)})\b\.?(?!-\p{{Lu}})"
    # "Sears, Roebuck and Co"
    partner = rf",\s+\p{{Lu}}\p{{Ll}}++(?=(?:,\s+\p{{Lu}}\w+)*\s+(?:{and_word})\s+\p{{Lu}})"
    return regex.compile(rf"\b{word}(?:\s+(?:(?:{link})\s+)?{word}|{legal_form}|{partner}){{0,{MAX_WORDS}}}")
