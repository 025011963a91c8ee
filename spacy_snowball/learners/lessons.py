"""Turn beliefs into training labels, so that no statement is ever judged by itself or by its like."""

from collections import Counter
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, best_in_group, group_sum, number_rows
from ..candidates.clauses import NEVER_EVIDENCE
from ..candidates.keys import compatible
from ..candidates.rivals import LocalRivals
from ..candidates.table import Candidates
from .protocol import Beliefs
from .regression import Lessons

# A statement this sure may bear witness; so may the surest few, or a weak first round would be the last.
MIN_WITNESS, FEWEST_WITNESSES = 0.4, 30
BACKGROUND_SIZE = 4000
# An answer is about a statement that was in doubt, so it teaches more than a seed's.
WORTH_OF_AN_ANSWER = 3.0
# Patterns are judged on names that recur, which are the better formed. In log-odds, other names do this much worse.
OPTIMISM_OF_A_KEY = 0.7
# Without a key, a part of each confidence is only the base rate, which teaches nothing about wording.
CAUTION_WITHOUT_A_KEY = 1.0
# A hedge such as "will" is part of the relation if this share of the seeds' statements has it.
USUAL_STANCE = 0.4
# So it is if this many more answers about such statements say yes than no.
ANSWERS_FOR_A_STANCE = 2


def shifted(evidence: Floats, odds: float) -> Floats:
    lift = np.exp(odds)
    return evidence * lift / (1 + evidence * (lift - 1))


def background(size: int) -> Bools:
    """Mark a fixed sample of statements, to stand for all."""
    return np.random.default_rng(0).random(size) * size < BACKGROUND_SIZE


class Teacher:
    """Holds what does not change between rounds, and the last round's lessons for the next learner that asks."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        numbers: dict[tuple[object, ...], int] = {}
        ends = ((c.order, c.core.partition(" ")[0], c.core.rpartition(" ")[2]) for c in candidates.contexts)
        # Statements that begin and end alike are one wording, and cannot confirm each other.
        self._wording = np.array([numbers.setdefault(end, len(numbers)) for end in ends], int)[candidates.context]
        self._stance = np.array([context.stance for context in candidates.contexts], str)[candidates.context]
        self._repeats = np.bincount(candidates.fact)[candidates.fact]
        self._background = background(len(candidates))
        self._last: tuple[Beliefs, Lessons] | None = None

    def stances(self, beliefs: Beliefs) -> list[str]:
        """Return the stances that are evidence: plain statements, the seeds' usual ones, and what answers accept."""
        fact = self._candidates.fact
        shares: Counter[str] = Counter()
        for statement in np.flatnonzero(beliefs.seeds[fact]).tolist():
            shares[str(self._stance[statement])] += 1 / self._repeats[statement]
        usual = {stance for stance, share in shares.items() if share >= USUAL_STANCE * shares.total()}
        asked = np.flatnonzero((beliefs.answered & beliefs.given)[fact] & (self._repeats == 1))
        for stance in set(self._stance[asked].tolist()):
            said_yes = beliefs.true[fact[asked[self._stance[asked] == stance]]]
            usual |= {stance} if 2 * said_yes.sum() - len(said_yes) >= ANSWERS_FOR_A_STANCE else set()
        return sorted(usual - NEVER_EVIDENCE | {""})

    def counts(self, stances: list[str]) -> Bools:
        return np.isin(self._stance, stances)

    def lessons(self, beliefs: Beliefs) -> Lessons:
        if self._last is None or self._last[0] is not beliefs:
            lessons = self._without_key(beliefs) if beliefs.key is None else self._by_key(beliefs, beliefs.key)
            denied = (beliefs.given & ~beliefs.true)[self._candidates.fact]
            lessons.confirmed[denied], lessons.refuted[denied] = 0, 1 / np.sqrt(self._repeats[denied])
            is_answer = (beliefs.answered & beliefs.given)[self._candidates.fact]
            weight = self.counts(self.stances(beliefs)) * np.where(is_answer, WORTH_OF_AN_ANSWER, 1)
            self._last = beliefs, lessons.weighted(weight)
        return self._last[1]

    def _witnesses(self, evidence: Floats, groups: Ints, least: float, other_document: bool) -> Ints:
        """Return, for each statement, the surest one of its group in another wording, or -1."""
        size, document = groups.max() + 1, self._candidates.document
        sure = np.flatnonzero((evidence >= least) & (evidence > 0))
        best = best_in_group(evidence, groups, size, sure)[groups]
        alike = (self._wording == self._wording[best]) | (other_document & (document == document[best]))
        return np.where(alike, best_in_group(evidence, groups, size, sure[~alike[sure]])[groups], best)

    def _by_key(self, beliefs: Beliefs, key: int) -> Lessons:
        """Ask of each statement whether a seed, or another document's best statement, gives its key that value."""
        table, facts = self._candidates, self._candidates.facts[self._candidates.fact]
        keys, is_seed = facts[:, key], (beliefs.true & beliefs.given)[table.fact]
        evidence = shifted(beliefs.evidence, OPTIMISM_OF_A_KEY) * ~(beliefs.given & ~beliefs.true)[table.fact]
        least = min(MIN_WITNESS, np.sort(evidence)[-FEWEST_WITNESSES:][0])
        seed = best_in_group(is_seed.astype(float), keys, keys.max() + 1, np.flatnonzero(is_seed))[keys]
        has_seed = seed >= 0
        witness = np.where(has_seed, seed, self._witnesses(evidence, keys, least, other_document=True))
        sureness = np.where(has_seed, 1, evidence[witness]) * (witness >= 0)
        agrees = is_seed | (table.fact == table.fact[witness])
        judged = np.flatnonzero(witness >= 0)
        differs = np.zeros(len(table), dtype=bool)
        differs[judged] = ~compatible(table, facts[judged], facts[witness[judged]]).all(axis=1)

        # Neither one much-repeated wording nor one much-discussed key may outvote the rest.
        _, repeated = number_rows(np.column_stack([keys, self._wording]))
        weight = 1 / np.sqrt(np.bincount(repeated)[repeated])
        weight *= np.where(has_seed, 1, 1 / np.sqrt(np.bincount(keys, weight)[keys])) * sureness**2
        confirmed, refuted = weight * agrees, weight * (differs & ~agrees)
        unjudged = self._background & (confirmed + refuted == 0) & (evidence < 0.5)
        refuted += unjudged * 0.1 * min(confirmed.sum(), 50) / max(unjudged.sum(), 1)
        chance = self._chance(keys, key, evidence, np.where(has_seed, -1, witness))
        return Lessons(confirmed, refuted, chance, np.where(unjudged, 1, (1 + sureness) / 2))

    def _chance(self, keys: Ints, key: int, evidence: Floats, witness: Ints) -> Floats:
        """Estimate how often each key meets the same value in sentences that do not state the relation.

        Sony and Japan meet in all sorts of sentences, so that one more says little for its wording.
        """
        table = self._candidates
        _, value = number_rows(np.delete(table.facts, key, axis=1))
        popularity = (np.bincount(value)[value] / len(value))[table.fact]
        idle = 1 - (evidence if evidence.any() else 0.2 + np.zeros(len(table)))
        excluded = idle + idle[witness] * (witness >= 0)
        with_value = (group_sum(idle, table.fact, len(table.facts))[table.fact] - excluded).clip(0)
        with_any = (np.bincount(keys, idle)[keys] - excluded).clip(0)
        return (1.5 * (with_value + 3 * popularity) / (with_any + 3)).clip(1e-3, 0.9)

    def _without_key(self, beliefs: Beliefs) -> Lessons:
        """Set the statements of believed facts against a sample of all, and against those that a rival explains."""
        table, evidence = self._candidates, shifted(beliefs.evidence, -CAUTION_WITHOUT_A_KEY)
        weight = 1 / np.sqrt(self._repeats)
        witness = self._witnesses(evidence, table.fact, 0.5, other_document=False)
        vouched = evidence[witness] ** 2 * (witness >= 0)
        confirmed = weight * np.maximum((beliefs.true & beliefs.given)[table.fact], vouched / 2)
        own, best = self._rivals.compare(evidence)
        outdone = (best >= 0.5) & (own < best * 0.75) & (confirmed == 0)
        sample = weight * self._background * (confirmed == 0)
        refuted = 2 * weight * best**2 * outdone + sample * confirmed.sum() / max(sample.sum(), 1)
        return Lessons.certain(confirmed, refuted)

    @cached_property
    def _rivals(self) -> LocalRivals:
        return LocalRivals(self._candidates)
