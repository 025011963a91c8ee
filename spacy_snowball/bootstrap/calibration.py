"""Without a key nothing is known to be false, so confidence must be worked out from the seeds alone."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, group_max
from ..candidates.table import Candidates
from ..learners.protocol import Beliefs, Scores
from ..learners.regression import Lessons, fit, logit, sigmoid
from ..learners.witnesses import IMAGINED, background

# For a learner's expected and learned odds: the weight to start from, and how firmly it is held there.
WEIGHTS, PENALTIES = (0.7, 0.4), (100.0, 3.0)
# The seeds' ten clearest statements, kept between these quantiles, are taken to be right nine times in ten.
CLEAR_STATEMENTS, CLEAREST, CLEAR_CONFIDENCE = 10, (0.95, 0.99), 0.9
# Where many facts are stated that clearly, or nearly so in log-odds, several times as many are true.
NEARLY, TRUE_PER_CLEAR_FACT = 1.0, 7
# That holds in full only if this share of true facts would be expected to have no clear statement.
USUALLY_HIDDEN = 0.4
LOWEST_BASE_RATE, HIGHEST_BASE_RATE = 0.005, 0.5
STEEPEST = 4.0


def calibrate(
    scores: Sequence[Scores], candidates: Candidates, beliefs: Beliefs, base_rate: float | None
) -> tuple[Floats, float, float]:
    """Return (learners, 2) weights for the learners' odds, an intercept, and the confidence of the typical fact.

    That `base_rate` is estimated only once: later rounds learn from their own finds, and would talk it up or down.
    """
    odds = np.hstack([one.odds for one in scores if one.odds is not None])
    held_out = np.hstack([one.held_out_odds for one in scores if one.held_out_odds is not None])
    is_evidence, is_seed = scores[0].candidates > 0, beliefs.seeds[candidates.fact]
    weight = (is_evidence | ~is_evidence[is_seed].any()) / np.sqrt(np.bincount(candidates.fact)[candidates.fact])
    seeds, rest = weight * is_seed, weight * ~is_seed * background(len(weight))
    lessons = Lessons.certain(seeds, rest * seeds.sum() / max(rest.sum(), 1))
    start, penalty = np.tile(WEIGHTS, len(scores)), np.tile(PENALTIES, len(scores))
    weights = fit(csr_array(held_out), lessons, start, penalty, 0.0)[0].clip(0)

    # That ranks the statements. Two points fix the scale: the seeds' clearest, and the typical fact's best.
    clearest = np.clip(1 - CLEAR_STATEMENTS / np.count_nonzero(seeds), *CLEAREST)
    clear = float(np.quantile(held_out @ weights, clearest, weights=seeds, method="inverted_cdf"))
    # Seeds that share no wording tell little of each other, but other facts will be worded like them.
    clear = max(clear, float(np.quantile(odds @ weights, 0.5, weights=seeds, method="inverted_cdf")))
    best = group_max(sigmoid(odds @ weights - clear) * is_evidence, candidates.fact, len(beliefs.given))
    best = best[(best > 0) & ~beliefs.seeds]
    blank = np.median(odds, axis=0)
    blank[1::2] = [one.blank_odds for one in scores]
    best = np.append(best, np.full(IMAGINED, sigmoid(blank @ weights - clear)))
    typical = logit(min(float(np.median(best)), 0.4))
    if base_rate is None:
        clear_share = np.count_nonzero(best > 1 / (1 + np.exp(NEARLY))) / len(best)
        # The seeds show how often a true fact's statement is clear, and so how many true facts have none that is.
        vague = np.average(held_out @ weights < clear - NEARLY, weights=seeds)
        hidden = np.mean(vague ** np.bincount(candidates.fact))
        base_rate = min(TRUE_PER_CLEAR_FACT * clear_share, HIGHEST_BASE_RATE) * min(hidden / USUALLY_HIDDEN, 1) ** 2
        base_rate = max(float(base_rate), LOWEST_BASE_RATE)
    slope = min((logit(CLEAR_CONFIDENCE) - logit(base_rate)) / -typical, STEEPEST)
    weights, intercept = weights * slope, logit(CLEAR_CONFIDENCE) - clear * slope
    return weights.reshape(-1, 2), intercept, base_rate
