"""Mentions: their labels, where they come from, and their table of arrays."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, count
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import TypeAdapter

from ..arrays import Ints
from ..config import TermLists
from ..lang.lexicon import Lexicon
from ..lang.text import NAMES_REMEMBERED, caseless, checksum, one_line
from .codes import Regexes
from .normalize import VALUE_PREFIX, normalizer
from .values import VALUE_LABELS

ORGANIZATION, PERSON, PLACE, ADJECTIVE = "ORG", "PERSON", "GPE", "NORP"
# Capitalised, but not known to name anything.
UNKNOWN = ""
NOUN_PHRASE, WORK = "NP", "WORK_OF_ART"
PEOPLE, PLACES = frozenset({PERSON, "PER"}), frozenset({PLACE, "LOC"})
# These are not names, and stay words in a context unless they are an argument.
QUANTITIES = VALUE_LABELS | {"ORDINAL", "TIME"}


class Mention(NamedTuple):
    """`name` is what it stands for: the full name behind a surname, "she" or "the company", or else its own words."""

    start: int
    end: int
    label: str
    name: str
    refers: bool = False  # It is a pronoun or a description, which points back at a name.
    id: str = ""  # from the user's ruler, linker or spans


@dataclass(frozen=True, slots=True, kw_only=True)
class MentionSources:
    """Entities (or the spans of a group), dates and amounts, noun phrases, listed terms and regular expressions."""

    entities: bool = True
    span_group: str = ""
    values: bool = False
    noun_phrases: bool = False
    terms: TermLists = ()
    regexes: Regexes = ()

    def for_labels(self, labels: Collection[str]) -> Self:
        """Use just the sources that these labels need, if they are known."""
        if not labels:
            return self
        others = set(labels) - {NOUN_PHRASE} - {label for label, _ in (*self.terms, *self.regexes)}
        values = not VALUE_LABELS.isdisjoint(others)
        return replace(self, entities=bool(others), values=values, noun_phrases=NOUN_PHRASE in labels)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return TypeAdapter(cls).validate_python(data)


ID_PREFIX = "\0"  # of a key that is the user's own id
DOCUMENT, START, END, SENTENCE_START, SENTENCE_END, FORM = range(6)


class Form(NamedTuple):
    """One way of mentioning a thing. `key` identifies the thing, and `own_key` what the spelling alone would."""

    label: str
    key: str
    own_key: str
    spelling: str  # empty for a pronoun or description
    legal_form: str = ""  # its group, which tells namesakes apart

    @property
    def is_name(self) -> bool:
        is_value = self.label in QUANTITIES or self.key.startswith(VALUE_PREFIX)
        return bool(self.spelling) and not is_value and self.label not in (ADJECTIVE, NOUN_PHRASE)


class MentionTable(NamedTuple):
    """`rows` is (mentions, 6), in the text's order, with the columns named above."""

    rows: Ints
    forms: Sequence[Form]
    # (documents,): a checksum of each text. Wherever one must be chosen, this decides, and not the documents' order.
    digests: Ints


class MarkedText(NamedTuple):
    """A plain text with its sentences and mentions. `as_given` says that the spans are someone else's word."""

    text: str
    sentence_starts: Sequence[int]
    mentions: Sequence[Mention]
    as_given: bool


def tabulate(texts: Iterable[MarkedText], lexicon: Lexicon) -> MentionTable:
    numbers: dict[tuple[str, str, str, str, bool], int] = defaultdict(count().__next__)
    rows: list[int] = []
    digests = []
    for document, (text, starts, mentions, as_given) in enumerate(texts):
        digests.append(checksum(text))
        for start, end, label, name, refers, given_id in mentions:
            sentence = bisect_right(starts, start)
            form = numbers[label, name, given_id, "" if refers else text[start:end], as_given]
            rows += (document, start, end, starts[sentence - 1], starts[sentence], form)
    forms = [_form(*mentioned, lexicon) for mentioned in numbers]
    return MentionTable(np.fromiter(rows, np.int32).reshape(-1, 6), forms, np.array(digests, dtype=np.uint32))


@lru_cache(maxsize=NAMES_REMEMBERED)
def _form(label: str, name: str, given_id: str, written: str, as_given: bool, lexicon: Lexicon) -> Form:
    def key(name: str) -> str:
        if label == NOUN_PHRASE and not name[:1].isupper():
            return caseless(name)  # "Food companies" are not "food".
        rules = normalizer(label, lexicon)
        return rules.given_key(name) if as_given else rules.key(name)

    spelling = one_line(written)
    full = ID_PREFIX + given_id if given_id else key(name)
    own = key(spelling) if given_id or spelling != name else full
    is_firm = label == ORGANIZATION and " " in name and not given_id
    return Form(label, full, own, spelling, lexicon.legal_form_group(name) if is_firm else "")


def clear_of(mentions: Sequence[Mention], others: Sequence[Mention], longer: bool = False) -> list[Mention]:
    """Return the mentions that overlap none of the others or, if `longer`, none that is as long."""
    if not (mentions and others):
        return list(mentions)
    ordered = sorted(others)
    starts, reach = [one.start for one in ordered], [0, *accumulate((one.end for one in ordered), max)]

    def is_clear(mention: Mention) -> bool:
        n = bisect_left(starts, mention.end)
        while reach[n] > mention.start:
            other = ordered[n := n - 1]
            if other.end > mention.start and not (longer and mention.end - mention.start > other.end - other.start):
                return False
        return True

    return list(filter(is_clear, mentions))


def sentence_numbers(rows: Ints) -> Ints:
    """Number the sentences of some of a table's rows, from 0."""
    return np.cumsum(np.diff(rows[:, [DOCUMENT, SENTENCE_START]], axis=0, prepend=-1).any(axis=1)) - 1
