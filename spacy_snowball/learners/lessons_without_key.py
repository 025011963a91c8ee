"""Set the statements of believed facts against a sample of all statements, and against those that a rival explains."""

import numpy as np

from ..candidates.rivals import LocalRivals
from ..candidates.table import Candidates
from .protocol import Beliefs
from .regression import Lessons, shifted
from .witnesses import Witnesses, background

# A part of each confidence is only the base rate, which teaches nothing about wording. In log-odds:
CAUTION = 1.0
MIN_WITNESS = 0.5
# A fact loses to a rival in its document if it has less than this share of the rival's evidence.
OUTDONE = 0.75
WORTH_OF_A_FIND, WORTH_OF_A_LOSER = 0.5, 2.0


class LessonsWithoutKey:
    def __init__(self, candidates: Candidates, witnesses: Witnesses) -> None:
        self._fact, self._witnesses, self._rivals = candidates.fact, witnesses, LocalRivals(candidates)
        self._weight = 1 / np.sqrt(np.bincount(candidates.fact)[candidates.fact])
        self._background = background(len(candidates))

    def __call__(self, beliefs: Beliefs) -> Lessons:
        evidence = shifted(beliefs.evidence, -CAUTION)
        witness = self._witnesses.find(evidence, self._fact, MIN_WITNESS, other_document=False)
        vouched = WORTH_OF_A_FIND * evidence[witness] ** 2 * (witness >= 0)
        confirmed = self._weight * np.maximum((beliefs.true & beliefs.given)[self._fact], vouched)

        unconfirmed = self._weight * (confirmed == 0)
        own, best = self._rivals.compare(evidence)
        losers = unconfirmed * best**2 * ((best >= MIN_WITNESS) & (own < OUTDONE * best))
        sample = unconfirmed * self._background
        return Lessons.certain(confirmed, WORTH_OF_A_LOSER * losers + sample * confirmed.sum() / max(sample.sum(), 1))
