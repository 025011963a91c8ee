"""Give a second opinion on a rare name, from how this corpus labels other names in the same surroundings."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from math import log

from ..lang.text import composed
from .mentions import ORGANIZATION, PERSON, PLACE, PLACES

KINDS = (ORGANIZATION, PERSON, PLACE)
# A cue is trusted as if this many more names had it, with the corpus's usual labels. With fewer, it is ignored.
SMOOTHING = 4
# In log-odds, what one look by the tagger is worth. It calls whatever it does not know an organisation.
WORTH_OF_A_VOTE = {ORGANIZATION: 0.7, PERSON: 1.5, PLACE: 1.5}
_TERM = re.compile(r"\w+|\S")


def cues_of(name: str, before: str, after: str) -> list[tuple[str, str]]:
    """Return the words before a name, those after it and its last letters, each in a short and a long form."""
    left, right = (
        ["Aa" if term[0].isupper() else "0" if term.isdigit() else term for term in terms]
        for terms in (_TERM.findall(composed(before))[:-3:-1], _TERM.findall(composed(after))[:2])
    )
    return [
        ("<" + "".join(left[:1]), "<<" + " ".join(left)),
        (">" + "".join(right[:1]), ">>" + " ".join(right)),
        (f"-{' ' in name}", f"-{' ' in name}{name[-3:]}"),
    ]


class SecondOpinion:
    """Naive Bayes over each name's cues, in which a long cue is smoothed towards its short form."""

    def __init__(self, cues: Mapping[str, Sequence[tuple[str, str]]], labels: Mapping[str, str]) -> None:
        self._cues, self._labels = cues, {name: _kind(labels[name]) for name in cues}
        self._counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(KINDS))
        for name, kind in self._labels.items():
            for cue in ("", *chain.from_iterable(cues[name])) if kind in KINDS else ():
                self._counts[cue][KINDS.index(kind)] += 1
        self._usual = [(count + 1) / (sum(self._counts[""]) + len(KINDS)) for count in self._counts[""]]

    def __call__(self, name: str, guess: str) -> str:
        """Return the likeliest label. That is the `guess` so far, unless the cues outweigh it."""
        if name not in self._cues:
            return guess
        own = [self._labels[name] == kind for kind in KINDS]
        odds = [WORTH_OF_A_VOTE[kind] * (kind == _kind(guess)) for kind in KINDS]
        for forms in self._cues[name]:
            shares = self._usual
            for cue in forms:
                others = [count - mine for count, mine in zip(self._counts[cue], own, strict=True)]
                if sum(others) < SMOOTHING:
                    break
                shares = [
                    (n + SMOOTHING * share) / (sum(others) + SMOOTHING) for n, share in zip(others, shares, strict=True)
                ]
            odds = [x + log(share / usual) for x, share, usual in zip(odds, shares, self._usual, strict=True)]
        best, kind = max(zip(odds, KINDS, strict=True))
        is_other = _kind(guess) not in KINDS and best < max(WORTH_OF_A_VOTE.values())
        return guess if is_other or kind == _kind(guess) else kind


def _kind(label: str) -> str:
    return PLACE if label in PLACES else label
