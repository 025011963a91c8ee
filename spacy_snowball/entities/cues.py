"""Give a second opinion on a rare name, from how this corpus labels other names in the same surroundings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from operator import add

import numpy as np

from ..arrays import Floats, group_sum
from ..lang.text import composed
from .mentions import ORGANIZATION, PERSON, PLACE, PLACES

KINDS = (ORGANIZATION, PERSON, PLACE)
MOST_DOUBT = 1 - 1 / len(KINDS)
# A cue is trusted as if this many more names had it, with the corpus's usual labels. With fewer, it is ignored.
SMOOTHING = 4
# In log-odds, what one look by the tagger is worth. It calls whatever it does not know an organisation.
WORTH_OF_A_VOTE = {ORGANIZATION: 0.7, PERSON: 1.5, PLACE: 1.5}
_TERM = re.compile(r"\w+|\S")

Cue = tuple[str, str]  # in a short and a long form


def cues_of(name: str, before: str, after: str) -> list[Cue]:
    """Return the words before a name, those after it and its last letters."""
    left, right = (
        ["Aa" if term[0].isupper() else "0" if term.isdigit() else term for term in terms]
        for terms in (_TERM.findall(composed(before))[:-3:-1], _TERM.findall(composed(after))[:2])
    )
    return [
        ("<" + "".join(left[:1]), "<<" + " ".join(left)),
        (">" + "".join(right[:1]), ">>" + " ".join(right)),
        (f"-{' ' in name}", f"-{' ' in name}{name[-3:]}"),
    ]


class CueModel:
    """Naive Bayes over each name's cues, in which a long cue is smoothed towards its short form."""

    def __init__(self, cues: Iterable[tuple[str, Sequence[Cue]]]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        self._names: list[str] = []
        rows = []
        for name, listed in cues:
            rows += [(len(self._names), numbers[short], numbers[long]) for short, long in listed]
            self._names.append(name)
        self._name, *self._forms = np.array(rows, int).reshape(-1, 3).T

    def log_odds(self, labels: Mapping[str, str]) -> dict[str, list[float]]:
        """Return what each name's cues say for each kind, going by the `labels` of all the other names."""
        return dict(zip(self._names, self._log_odds(labels).tolist(), strict=True))

    def doubts(self, labels: Mapping[str, str]) -> dict[str, float]:
        """Return the chance that each name is not of its likeliest kind."""
        odds = np.exp(self._log_odds(labels))
        return dict(zip(self._names, (1 - odds.max(axis=1) / odds.sum(axis=1)).tolist(), strict=True))

    def _log_odds(self, labels: Mapping[str, str]) -> Floats:
        own = np.array([_kind(labels.get(name, "")) for name in self._names], str)[:, None] == np.array(KINDS)
        usual = (own.sum(axis=0) + 1) / (own.sum() + len(KINDS))
        mine, shares = own[self._name], usual
        is_known = np.ones((len(mine), 1), bool)
        for form in self._forms:
            others = np.column_stack([group_sum(kind, form, 0) for kind in mine.T])[form] - mine
            total = others.sum(axis=1, keepdims=True)
            is_known &= total >= SMOOTHING
            shares = np.where(is_known, (others + SMOOTHING * shares) / (total + SMOOTHING), shares)
        return np.column_stack([group_sum(kind, self._name, len(own)) for kind in np.log(shares / usual).T])


def second_opinion(log_odds: Sequence[float], guess: str) -> str:
    """Return the likeliest label. That is the `guess` so far, unless the cues outweigh it."""
    worth = (WORTH_OF_A_VOTE[kind] * (kind == _kind(guess)) for kind in KINDS)
    best, kind = max(zip(map(add, log_odds, worth), KINDS, strict=True))
    is_other = _kind(guess) not in KINDS and best < max(WORTH_OF_A_VOTE.values())
    return guess if is_other or kind == _kind(guess) else kind


def _kind(label: str) -> str:
    return PLACE if label in PLACES else label
