"""Without a key nothing is known to be false, so confidence must be worked out from the seeds alone."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, best_in_group, group_max
from ..candidates.table import Candidates
from ..learners.lessons import background
from ..learners.protocol import Beliefs, Scores
from ..learners.regression import Lessons, fit, logit, sigmoid

# For a learner's expected and learned odds: the weight to start from, and how firmly it is held there.
WEIGHTS, PENALTIES = (0.7, 0.4), (30.0, 3.0)
# The clearest twentieth of the seeds' statements is taken to be right nine times in ten.
CLEAREST, CLEAR_CONFIDENCE = 0.95, 0.9
# Where many facts are stated that clearly, or nearly so, several times as many are true.
NEARLY, TRUE_PER_CLEAR_FACT = 1.0, 7
LOWEST_BASE_RATE, HIGHEST_BASE_RATE = 0.005, 0.5
TYPICAL_OR_WORSE, USUALLY_TYPICAL = 0.8, 0.2
STEEPEST = 3.0
ANSWER_PENALTY = 10.0


def calibrate(scores: Sequence[Scores], candidates: Candidates, beliefs: Beliefs) -> tuple[Floats, float]:
    """Return (learners, 2) weights for the learners' odds, and an intercept."""
    odds = np.hstack([one.odds for one in scores if one.odds is not None])
    held_out = np.hstack([one.held_out_odds for one in scores if one.held_out_odds is not None])
    is_evidence = scores[0].candidates > 0
    answered = np.zeros_like(beliefs.given) if beliefs.answered is None else beliefs.answered
    is_seed = beliefs.true & beliefs.given & ~answered
    is_seed = (is_seed if is_seed.any() else beliefs.true & beliefs.given)[candidates.fact]

    weight = (is_evidence | ~is_evidence[is_seed].any()) / np.sqrt(np.bincount(candidates.fact)[candidates.fact])
    seeds, rest = weight * is_seed, weight * ~is_seed * background(len(weight))
    lessons = Lessons.certain(seeds, rest * seeds.sum() / max(rest.sum(), 1))
    start, penalty = np.tile(WEIGHTS, len(scores)), np.tile(PENALTIES, len(scores))
    weights = fit(csr_array(held_out), lessons, start, penalty, 0.0)[0].clip(0)

    # That ranks the statements. Two points fix the scale: the seeds' clearest, and the typical fact's best.
    clear = np.quantile(held_out @ weights, CLEAREST, weights=seeds, method="inverted_cdf")
    best = group_max(sigmoid(odds @ weights - clear) * is_evidence, candidates.fact, len(beliefs.given))
    best = best[(best > 0) & ~beliefs.given]
    if len(best):
        typical = logit(min(float(np.median(best)), 0.4))
        base_rate = min(TRUE_PER_CLEAR_FACT * np.mean(best > 1 / (1 + np.exp(NEARLY))), HIGHEST_BASE_RATE)
        # But if the seeds are never worded like the typical fact, then that is not how true facts look.
        as_typical = np.average(held_out @ weights - clear < typical * TYPICAL_OR_WORSE, weights=seeds)
        base_rate = max(base_rate * min(as_typical / USUALLY_TYPICAL, 1), LOWEST_BASE_RATE)
        slope = min((logit(CLEAR_CONFIDENCE) - logit(base_rate)) / -typical, STEEPEST)
        weights, clear = weights * slope, clear * slope
    intercept = logit(CLEAR_CONFIDENCE) - float(clear)
    if answered.any():
        weights, intercept = _heed_answers(held_out, weights, intercept, answered, candidates, beliefs)
    return weights.reshape(-1, 2), intercept


def _heed_answers(
    held_out: Floats, weights: Floats, intercept: float, answered: Bools, candidates: Candidates, beliefs: Beliefs
) -> tuple[Floats, float]:
    """Answers say both yes and no, so they can correct the scale directly."""
    statements = np.flatnonzero(answered[candidates.fact])
    best = best_in_group(held_out @ weights, candidates.fact, len(answered), statements)[answered]
    centre = held_out[best].mean(axis=0)
    yes = beliefs.true[answered] * 1.0
    weights, at_centre = fit(
        csr_array(held_out[best] - centre),
        Lessons.certain(yes, 1 - yes),
        weights,
        np.full(len(weights), ANSWER_PENALTY),
        intercept + centre @ weights,
    )
    return weights.clip(0), float(at_centre - centre @ weights.clip(0))
