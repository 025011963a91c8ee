"""Mentions: their labels, where they come from, and their table of arrays."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ..arrays import Ints
from ..config import TermLists
from ..lang.lexicon import Lexicon
from ..lang.text import caseless, one_line
from .normalize import normalizer

ORGANIZATION, PERSON, PLACE, ADJECTIVE = "ORG", "PERSON", "GPE", "NORP"
# Capitalised, but not known to name anything.
UNKNOWN = ""
NOUN_PHRASE = "NP"
# These are not names, and stay words in a context unless they are an argument.
QUANTITIES = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})


class Mention(NamedTuple):
    """`name` is what it stands for: the full name behind a surname or "the company", or else its own words."""

    start: int
    end: int
    label: str
    name: str
    # A common noun that points back at a name.
    refers: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class MentionSources:
    """Entities (or the spans of a group), noun phrases, and the entries of lists."""

    entities: bool = True
    span_group: str = ""
    noun_phrases: bool = False
    terms: TermLists = ()

    def for_labels(self, labels: Collection[str]) -> Self:
        """Use just the sources that these labels need, if they are known."""
        others = set(labels) - {NOUN_PHRASE} - {label for label, _ in self.terms}
        return replace(self, entities=bool(others or not labels), noun_phrases=NOUN_PHRASE in labels)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return replace(cls(**data), terms=tuple((label, tuple(listed)) for label, listed in data["terms"]))


DOCUMENT, START, END, SENTENCE_START, SENTENCE_END, FORM = range(6)


class Form(NamedTuple):
    """One way of mentioning a thing. `key` identifies the thing, and `own_key` what the spelling alone would."""

    label: str
    key: str
    own_key: str
    spelling: str  # empty for a common noun that refers back


class MentionTable(NamedTuple):
    """`rows` is (mentions, 6), in the text's order, with the columns named above."""

    rows: Ints
    forms: Sequence[Form]


class MarkedText(NamedTuple):
    """A plain text with its sentences and mentions. `as_given` says that the spans are someone else's word."""

    text: str
    sentence_starts: Sequence[int]
    mentions: Sequence[Mention]
    as_given: bool


def tabulate(texts: Iterable[MarkedText], lexicon: Lexicon) -> MentionTable:
    numbers: dict[tuple[str, str, str, bool], int] = {}
    rows: list[int] = []
    for document, (text, starts, mentions, as_given) in enumerate(texts):
        for start, end, label, name, refers in mentions:
            sentence = bisect_right(starts, start)
            form = numbers.setdefault((label, name, "" if refers else text[start:end], as_given), len(numbers))
            rows += (document, start, end, starts[sentence - 1], starts[sentence], form)

    def key(name: str, label: str, as_given: bool) -> str:
        if label == NOUN_PHRASE and not name[:1].isupper():
            return caseless(name)  # "Food companies" are not "food".
        rules = normalizer(label, lexicon)
        return rules.given_key(name) if as_given else rules.key(name)

    forms = []
    for label, name, written, as_given in numbers:
        spelling, full = one_line(written), key(name, label, as_given)
        forms.append(Form(label, full, full if spelling == name else key(spelling, label, as_given), spelling))
    return MentionTable(np.array(rows, dtype=np.int32).reshape(-1, 6), forms)
