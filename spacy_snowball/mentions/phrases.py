"""Find runs of capitalised words: the raw material of names."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ..corpus.document import Document
from ..language.casing import is_sentence_case
from ..language.lexicon import Lexicon
from ..language.spelling import composed
from .sentences import opens_sentence, sentence_starts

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
    starts, find = sentence_starts(text, lexicon), _phrase_pattern(lexicon).finditer
    phrases = []
    for start, end in pairwise(starts):
        for n, found in enumerate(find(text, start, end)):
            first, last = found.span()
            opens = (n == 0 and opens_sentence(text, start, first)) or text[first - 1] == '"'
            phrases.append((Phrase(composed(" ".join(found[0].split())), opens), first, last))
    return Scan(starts, phrases)


def locate(text: str, start: int, end: int, first_word: int, last_word: int) -> tuple[int, int]:
    """Return the offsets of some of the words of the phrase from `start` to `end`."""
    words = list(_WORD.finditer(text, start, end))
    first, last = words[first_word], words[last_word - 1]
    return first.start(), last.start() + len(last[0].removesuffix(","))


@cache
def _phrase_pattern(lexicon: Lexicon) -> regex.Pattern[str]:
    def any_of(words: frozenset[str] | set[str]) -> str:
        spellings = {*words, *(unicodedata.normalize("NFD", word) for word in words)}
        return "|".join(map(regex.escape, sorted(spellings, key=lambda word: (-len(word), word)))) or "(?!)"

    abbreviations = any_of(lexicon.abbreviations | lexicon.legal_forms | lexicon.gazetteer.abbreviations)
    # "J.", "J.P.", "S.p.A."
    initials = r"(?:\p{Lu}\p{Ll}?\.(?:\p{Ll}\.)?(?=\p{Lu}))*\p{Lu}\p{M}?\.(?:\p{Lu}\b)?"
    full_stop = rf"\.(?<=\b(?i:{abbreviations})\.)"
    # "Acme", "eBay", "3M", "Rolls-Royce", "O'Neill", "Acme.com", "Corp."
    spelled = rf"(?:\p{{Ll}}'?|\d{{1,2}}-?)?\p{{Lu}}\w*+(?:[-&/'][\p{{Lu}}\d]\w*|\.com\b)*(?:{full_stop})?"
    word = rf"(?:{initials}|{spelled})"
    article, and_word = any_of(lexicon.definite_articles), any_of(lexicon.and_words | {"&"})
    link = rf"(?:{any_of(lexicon.of_words)})(?:\s+(?:{article}))?|{and_word}|{any_of(lexicon.name_particles)}"
    # ", Inc.", "'s Corp", " 21 plc"
    legal_form = rf"(?:'s|\s+\d+)?,?\s+(?=\p{{Lu}}|plc)(?i:{any_of(lexicon.legal_forms)})\b\.?(?!-\p{{Lu}})"
    # "Sears, Roebuck and Co"
    partner = rf",\s+\p{{Lu}}[\p{{Ll}}\p{{M}}]++(?=(?:,\s+\p{{Lu}}\w+){{0,{MAX_PARTNERS}}}\s+(?:{and_word})\s+\p{{Lu}})"
    return regex.compile(rf"\b{word}(?:\s+(?:(?:{link})\s+)?{word}|{legal_form}|{partner}){{0,{MAX_WORDS}}}")
