"""How far a pattern is trusted, and a fact with it (Agichtein and Gravano 2000)."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, first_of_each, group_sum
from ..candidates.table import Candidates
from .protocol import Scores


def pattern_confidence(positives: Floats, negatives: Floats) -> Floats:
    """Return the share of each pattern's known facts that are true, or 0 where it has none."""
    return positives / np.maximum(positives + negatives, 1)


def rlogf(confidence: Floats, positives: Floats) -> Floats:
    """Return Riloff's measure, which also rewards coverage, as a share of the largest."""
    score = confidence * np.log2(np.maximum(positives, 1))
    return score / (score.max(initial=0) or 1)


def best_match(match: csr_array) -> tuple[Ints, Floats]:
    """Return each row's closest pattern and its similarity, or -1 and 0."""
    row = np.repeat(np.arange(match.shape[0]), np.diff(match.indptr))
    ranked = np.lexsort((-match.data, row))
    best = ranked[first_of_each(row[ranked])]
    pattern, similarity = np.full(match.shape[0], -1), np.zeros(match.shape[0])
    pattern[row[best]], similarity[row[best]] = match.indices[best], match.data[best]
    return pattern, similarity


def noisy_or(candidates: Candidates, match: csr_array, confidence: Floats) -> Scores:
    """Credit each statement to its closest pattern. A fact holds unless all of its patterns are wrong."""
    closest, similarity = best_match(match)
    pattern = closest[candidates.context]
    score = np.append(confidence, 0)[pattern] * similarity[candidates.context]
    matched = np.flatnonzero(score)
    matched = matched[np.argsort(-score[matched], kind="stable")]
    factors = matched[first_of_each(candidates.fact[matched], pattern[matched])]  # Each pattern speaks once.
    with np.errstate(divide="ignore"):  # Certain evidence gives log(0), hence confidence 1.
        log_doubt = group_sum(np.log1p(-score[factors]), candidates.fact[factors], len(candidates.facts))
    return Scores(score, (1 - np.exp(log_doubt)).round(9), pattern)
