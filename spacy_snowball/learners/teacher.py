"""Turn beliefs into training labels, so that no statement is ever judged by itself or by its like."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from ..arrays import Bools
from ..candidates.clauses import NEVER_EVIDENCE
from ..candidates.table import Candidates
from .lessons_with_key import LessonsWithKey
from .lessons_without_key import LessonsWithoutKey
from .protocol import Beliefs
from .regression import Lessons
from .witnesses import Witnesses

# An answer is about a statement that was in doubt, so it teaches more than a seed's.
WORTH_OF_AN_ANSWER = 8.0
# Each negative seed weighs this share of all that is confirmed, and the seeds as much again.
SHARE_OF_A_NEGATIVE_SEED = 0.1
# A hedge such as "will" is part of the relation if this share of the seeds' statements has it.
USUAL_STANCE = 0.4
# So it is if this many more answers about such statements say yes than no.
ANSWERS_FOR_A_STANCE = 2


class Teacher:
    """Holds what does not change between rounds, and the last round's lessons for the next learner that asks."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates, self._witnesses = candidates, Witnesses(candidates)
        numbers = {"": 0}
        stances = [numbers.setdefault(context.stance, len(numbers)) for context in candidates.contexts]
        self._stance, self._stances = np.array(stances, np.int8)[candidates.context], list(numbers)
        self._repeats = np.bincount(candidates.fact)[candidates.fact]
        self._by_key: dict[int | None, Callable[[Beliefs], Lessons]] = {}
        self._last: tuple[Beliefs, Lessons] | None = None

    def stances(self, beliefs: Beliefs) -> list[str]:
        """Return the stances that are evidence: plain statements, the seeds' usual ones, and what answers accept."""
        fact = self._candidates.fact
        shares = np.bincount(self._stance, beliefs.seeds[fact] / self._repeats)
        usual = np.flatnonzero(shares >= USUAL_STANCE * shares.sum()).tolist()
        margins: Counter[int] = Counter()
        for statement in np.flatnonzero((beliefs.answered & beliefs.given)[fact] & (self._repeats == 1)):
            margins[int(self._stance[statement])] += 1 if beliefs.true[fact[statement]] else -1
        usual += [stance for stance, margin in margins.items() if margin >= ANSWERS_FOR_A_STANCE]
        return sorted({self._stances[stance] for stance in (0, *usual)} - NEVER_EVIDENCE)

    def counts(self, stances: list[str]) -> Bools:
        """Mark the statements that have one of the stances."""
        return np.isin(self._stances, stances)[self._stance]

    def lessons(self, beliefs: Beliefs) -> Lessons:
        if self._last is None or self._last[0] is not beliefs:
            fact, lessons = self._candidates.fact, self._source(beliefs.key)(beliefs)
            denied = beliefs.denied[fact]
            lessons.confirmed[denied], lessons.refuted[denied] = 0, 1 / np.sqrt(self._repeats[denied])
            worth = np.where((beliefs.answered & beliefs.given)[fact], WORTH_OF_AN_ANSWER, 1)
            self._heed_negative_seeds(lessons, beliefs)
            self._last = beliefs, lessons.weighted(worth * self.counts(self.stances(beliefs)))
        return self._last[1]

    def _heed_negative_seeds(self, lessons: Lessons, beliefs: Beliefs) -> None:
        """They mark where the relation ends, and must not be outvoted by thousands of our own finds."""
        fact = self._candidates.fact
        negative = beliefs.denied & ~np.asarray(beliefs.answered)
        if negative.any():
            due = min(SHARE_OF_A_NEGATIVE_SEED * negative.sum(), 1) * lessons.confirmed.sum()
            for weights, facts in ((lessons.refuted, negative), (lessons.confirmed, beliefs.seeds)):
                weights[facts[fact]] *= max(due / max(weights[facts[fact]].sum(), 1e-9), 1)

    def _source(self, key: int | None) -> Callable[[Beliefs], Lessons]:
        if key not in self._by_key:
            shared = self._candidates, self._witnesses
            self._by_key[key] = LessonsWithoutKey(*shared) if key is None else LessonsWithKey(*shared, key)
        return self._by_key[key]
