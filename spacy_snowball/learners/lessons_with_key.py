"""Ask of each statement whether a seed, or another document's best statement, gives its key the same value."""

import numpy as np

from ..arrays import Floats, Ints, best_in_group, number_rows
from ..candidates.keys import compatible
from ..candidates.table import Candidates
from .protocol import Beliefs
from .regression import Lessons, shifted
from .witnesses import Witnesses, background

# A statement this sure may bear witness, with a weight to match; so may the surest few, however unsure.
MIN_WITNESS, FEWEST_WITNESSES = 0.15, 30
# Patterns are judged on names that recur, which are the better formed. In log-odds, other names do this much worse.
OPTIMISM = 0.5
# Statements that nothing speaks for count a little against their patterns: this share of the confirmations, or so much.
DOUBT_SHARE, MOST_DOUBT = 0.1, 5.0
# A key's chance meetings are smoothed with so many made-up ones, and raised because stories repeat each other.
CHANCE_SMOOTHING, CLUMPING = 3.0, 1.5


class LessonsWithKey:
    def __init__(self, candidates: Candidates, witnesses: Witnesses, key: int) -> None:
        self._table, self._witnesses = candidates, witnesses
        self._keys = candidates.facts[candidates.fact, key]
        self._background = background(len(candidates))
        _, value = number_rows(np.delete(candidates.facts, key, axis=1))
        self._popularity = (np.bincount(value)[value] / len(value))[candidates.fact]
        # Neither one much-repeated wording nor one much-discussed key may outvote the rest.
        _, repeated = number_rows(np.column_stack([self._keys, witnesses.wording]))
        self._weight = 1 / np.sqrt(np.bincount(repeated)[repeated])
        self._weight_of_key = 1 / np.sqrt(np.bincount(self._keys, self._weight)[self._keys])

    def __call__(self, beliefs: Beliefs) -> Lessons:
        table, keys = self._table, self._keys
        is_seed = beliefs.affirmed[table.fact]
        evidence = shifted(beliefs.evidence, OPTIMISM) * ~beliefs.denied[table.fact]
        least = min(MIN_WITNESS, np.sort(evidence)[-FEWEST_WITNESSES:][0])
        seed = best_in_group(is_seed.astype(float), keys, keys.max() + 1, np.flatnonzero(is_seed))[keys]
        has_seed = seed >= 0
        witness = np.where(has_seed, seed, self._witnesses.find(evidence, keys, least, other_document=True))
        sureness = np.where(has_seed, 1, evidence[witness]) * (witness >= 0)

        agrees = is_seed | (table.fact == table.fact[witness])
        # A place and its container neither agree nor differ.
        others = np.flatnonzero((witness >= 0) & ~agrees)
        differs = np.zeros(len(table), dtype=bool)
        own, theirs = table.facts[table.fact[others]], table.facts[table.fact[witness[others]]]
        differs[others] = ~compatible(table, own, theirs).all(axis=1)

        weight = self._weight * np.where(has_seed, 1, self._weight_of_key) * sureness**2
        confirmed, refuted = weight * agrees, weight * differs
        unjudged = self._background & (confirmed + refuted == 0) & (evidence < 0.5)
        refuted += unjudged * min(DOUBT_SHARE * confirmed.sum(), MOST_DOUBT) / max(unjudged.sum(), 1)
        chance = self._chance(evidence, np.where(has_seed, -1, witness))
        return Lessons(confirmed, refuted, chance, reliability=np.where(unjudged, 1, (1 + sureness) / 2))

    def _chance(self, evidence: Floats, witness: Ints) -> Floats:
        """Estimate how often each key meets the same value in other sentences, which do not state the relation.

        A firm and its home country meet in all sorts of sentences, so that one more says little for its wording.
        """
        idle = 1 - (evidence if evidence.any() else np.full(len(evidence), 0.2))
        excluded = idle + idle[witness] * (witness >= 0)
        with_value, with_any = (
            (np.bincount(groups, idle)[groups] - excluded).clip(0) for groups in (self._table.fact, self._keys)
        )
        share = (with_value + CHANCE_SMOOTHING * self._popularity) / (with_any + CHANCE_SMOOTHING)
        return (CLUMPING * share).clip(1e-3, 0.9)
