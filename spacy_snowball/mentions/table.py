"""The mentions of some documents, as arrays."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from ..language.lexicon import Lexicon
from ..language.spelling import caseless, one_line
from .identity import identity
from .labels import NOUN_PHRASE
from .mention import Mention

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
        return lexicon.fold(name) if as_given else identity(name, label, lexicon)

    forms = []
    for label, name, written, as_given in numbers:
        spelling, full = one_line(written), key(name, label, as_given)
        forms.append(Form(label, full, full if spelling == name else key(spelling, label, as_given), spelling))
    return MentionTable(np.array(rows, dtype=np.int32).reshape(-1, 6), forms)
