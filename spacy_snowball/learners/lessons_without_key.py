"""Set the statements of believed facts against a sample of all statements, and against those that a rival explains."""

import numpy as np

from ..candidates.rivals import LocalRivals
from ..candidates.table import Candidates
from .protocol import Beliefs
from .regression import Lessons, shifted
from .witnesses import IMAGINED, Witnesses, background

# A part of each confidence is only the base rate, which teaches nothing about wording. In log-odds:
CAUTION = 1.0
MIN_WITNESS = 0.5
# The mean evidence of a fact's other statements at which a witness counts in full.
BORNE_OUT = 0.3
# All that we found together may weigh only so many times the seeds, or it would lead away from them.
MOST_FINDS_PER_SEED = 10.0
# A fact loses to a rival in its document if it has less than this share of the rival's evidence.
OUTDONE = 0.75
WORTH_OF_A_FIND, WORTH_OF_A_LOSER = 0.5, 2.0


class LessonsWithoutKey:
    def __init__(self, candidates: Candidates, witnesses: Witnesses) -> None:
        self._fact, self._witnesses, self._rivals = candidates.fact, witnesses, LocalRivals(candidates)
        self._repeats = np.bincount(candidates.fact)[candidates.fact]
        self._weight = 1 / np.sqrt(self._repeats)
        self._background = background(len(candidates))

    def __call__(self, beliefs: Beliefs) -> Lessons:
        evidence = shifted(beliefs.evidence, -CAUTION)
        witness = self._witnesses.find(evidence, self._fact, MIN_WITNESS, other_document=False)
        # Among hundreds of statements one will look right by chance, so the rest of them must bear the witness out.
        others = (np.bincount(self._fact, evidence)[self._fact] - evidence) / (self._repeats - 1).clip(1)
        vouched = evidence[witness] ** 2 * (witness >= 0) * (others / BORNE_OUT).clip(0, 1) ** 2
        given = self._weight * beliefs.affirmed[self._fact]
        found = self._weight * WORTH_OF_A_FIND * vouched * (given == 0)
        scale = min(1, MOST_FINDS_PER_SEED * given.sum() / max(found.sum(), 1e-9))
        confirmed = given + scale * found

        unconfirmed = self._weight * (confirmed == 0)
        own, best = self._rivals.compare(evidence)
        losers = unconfirmed * best**2 * ((best >= MIN_WITNESS) & (own < OUTDONE * best))
        sample = unconfirmed * self._background
        worth = confirmed.sum() / (sample.sum() + IMAGINED)
        return Lessons.certain(confirmed, scale * WORTH_OF_A_LOSER * losers + worth * sample, blank=worth * IMAGINED)
