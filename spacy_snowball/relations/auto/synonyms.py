"""Let a rare word inherit the weight of a common one that is used like it and finds the same rows."""

import numpy as np

from ...arrays import Floats, Ints
from ...logistic import WeightedLabels
from .features import NEAR
from .patterns import PatternTable

# So many of the weightiest words may have heirs, among so many of their nearest. Which of those is first is chance.
LEADING_WORDS, NEIGHBOURS = 5, 5
# An heir's statements must agree with their witnesses this often, and this many times as often as by chance.
FEWEST_AGREEING, OVER_CHANCE = 3, 2


def inherited(table: PatternTable, weights: Floats, labels: WeightedLabels) -> Floats:
    """Return what to add to the weights. Vectors alone would take "sold" for "bought", so witnesses must agree too."""
    added = np.zeros(len(weights))
    near = np.flatnonzero(table.kinds[table.words] == NEAR)
    words, vectors = table.words[near], table.vectors[near]
    if not vectors.size:
        return added

    def nearest(n: int, count: int) -> list[int]:
        likeness = vectors @ vectors[n]
        likeness[n] = -np.inf
        count = min(count, len(likeness) - 1)
        return np.argpartition(-likeness, count)[:count].tolist()

    leading = np.argsort(-weights[words], kind="stable")[:LEADING_WORDS].tolist()
    heirs = [(n, heir) for n in leading for heir in nearest(n, NEIGHBOURS) if nearest(heir, 1) == [n]]
    for n, heir in heirs:
        uses, own_uses = table.uses(near[n]), table.uses(near[heir])
        judged = own_uses[labels.confirmed[own_uses] + labels.refuted[own_uses] > 0]
        agreeing = np.count_nonzero(labels.confirmed[judged])
        if len(own_uses) < len(uses) and agreeing >= max(FEWEST_AGREEING, OVER_CHANCE * labels.chance[judged].sum()):
            lacking = _worth(table, words[n], uses, weights) - _worth(table, words[heir], own_uses, weights)
            added[words[heir]] = max(lacking, 0)
    return added


def _worth(table: PatternTable, word: int, uses: Ints, weights: Floats) -> float:
    """Return what all the patterns with a word typically add to the statements that have it."""
    stem = " " + table.features[word].split(" ")[1].removesuffix("*")
    statements = table.matrix[uses]
    with_it = [n for n in np.flatnonzero(np.bincount(statements.indices)).tolist() if stem in table.features[n]]
    return float(np.median(statements[:, with_it] @ weights[with_it]))
