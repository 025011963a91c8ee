"""The combiner behind `auto`: it weighs any number of learners, and pools statements into facts."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from .. import registry
from ..arrays import Floats, group_max, group_sum
from ..logistic import WeightedLabels, fit_logistic, logit, sigmoid
from .combine import Combiner, Predictions
from .constraints import LocalRivals, best_rival, mirrors, outdone, right_way_round
from .learners.base import RoundState, Scores, Thresholds
from .learners.labels import FEWEST_WITNESSES, IMAGINED, OPTIMISM, background
from .learners.weighted import INTERCEPT_PENALTY, MOST_LABELS
from .statements import Statements

# Weaker statements add nothing to a fact, however many there are.
FAINTEST_EVIDENCE = 0.15
# Statements of one fact are far from independent, so the rest count for little beside the best.
WORTH_OF_REPEATS = 0.3
# Without a key, a fact whose many statements average less than this probably owes its best one to chance.
USUAL_MEAN = 0.2


@registry.combiners("spacy_snowball.stack.v1")
class Stack(Thresholds, Combiner):
    """A statement's confidence is the sigmoid of `intercept` plus each learner's odds times its `weights`."""

    # A key that was only inferred may be wrong, so it spares a second value that is stated as clearly as the first.
    key_is_certain: bool = True
    weights: Mapping[str, Sequence[float]] = {}
    intercept: float = 0.0
    base_rate: float | None = None

    @property
    def threshold(self) -> float:
        return self.min_confidence

    def start(self, thresholds: Mapping[str, Thresholds], key_is_certain: bool) -> Self:
        return self.model_copy(update={"key_is_certain": key_is_certain})

    def refit(self, scores: Mapping[str, Scores], statements: Statements, state: RoundState) -> Self:
        if state.key is not None:  # Each learner already estimates how often other documents agree.
            return self.model_copy(update={"weights": {name: [1 / len(scores)] * 2 for name in scores}})
        weights, intercept, base_rate = calibrate(list(scores.values()), statements, state, self.base_rate)
        by_learner = dict(zip(scores, weights.tolist(), strict=True))
        return self.model_copy(update={"weights": by_learner, "intercept": intercept, "base_rate": base_rate})

    def combine(self, scores: Mapping[str, Scores], statements: Statements, key: int | None) -> Predictions:
        confidence = self._confidence(scores, 0 if key is None else -OPTIMISM)
        support = confidence
        if ((mirror := mirrors(statements.facts)) >= 0).any():
            confidence *= right_way_round(confidence, statements)
            said = group_sum(confidence**2, statements.fact, len(mirror))
            support = confidence * _share(said, np.maximum(said, np.append(said, 0)[mirror]))[statements.fact]
        if key is None:
            own, best = LocalRivals(statements).compare(confidence)
            facts = _pooled(support * _share(own, best), statements)
            mean = group_sum(confidence, statements.fact, len(facts)) / np.bincount(statements.fact)
            facts *= (mean / USUAL_MEAN).clip(0, 1) ** (1 - 1 / np.bincount(statements.fact))
        else:
            facts = self._one_value_each(support, statements, key)
        promote_at = min(self.promote_at, np.sort(facts)[-FEWEST_WITNESSES:][0])
        return Predictions(confidence, facts, facts >= max(promote_at, FAINTEST_EVIDENCE))

    def _confidence(self, scores: Mapping[str, Scores], shift: float = 0) -> Floats:
        odds = np.sum([_parts(scores[name]) @ np.array(weights) for name, weights in self.weights.items()], axis=0)
        is_evidence = np.all([scores[name].probability > 0 for name in self.weights], axis=0)
        return sigmoid(odds + self.intercept + shift) * is_evidence

    def _one_value_each(self, confidence: Floats, statements: Statements, key: int) -> Floats:
        facts = _pooled(confidence, statements)
        strength = facts + 1e-9 * np.log1p(np.bincount(statements.fact))
        is_best = strength > best_rival(statements, key, facts > FAINTEST_EVIDENCE, strength)
        clearest = group_max(confidence, statements.fact, len(facts))
        share = _share(clearest, np.maximum(clearest, best_rival(statements, key, is_best & (facts > 0), clearest)))
        facts = np.where(is_best, facts, 0 if self.key_is_certain else clearest * share**2)
        return facts * ~outdone(statements, key, facts >= self.min_confidence)


def _parts(scores: Scores, log_odds: Floats | None = None) -> Floats:
    """Return (statements, 2): the log-odds that were expected, and those that were learned."""
    learned = (scores.log_odds if log_odds is None else log_odds) - scores.prior
    return np.column_stack([np.broadcast_to(scores.prior, learned.shape), learned])


def _share(part: Floats, whole: Floats) -> Floats:
    return part / whole.clip(1e-12)


def _pooled(confidence: Floats, statements: Statements) -> Floats:
    """Return each fact's confidence: that of its best statement, raised a little by the others."""
    size = len(statements.facts)
    best = group_max(confidence, statements.fact, size)
    surprise = -np.log1p(-confidence.clip(0, 0.999)) * (confidence > FAINTEST_EVIDENCE)
    others = group_sum(surprise, statements.fact, size) - group_max(surprise, statements.fact, size)
    return 1 - (1 - best) * (1 + others.clip(0)) ** -WORTH_OF_REPEATS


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
    scores: Sequence[Scores], statements: Statements, state: RoundState, base_rate: float | None
) -> tuple[Floats, float, float]:
    """Return (learners, 2) weights for the learners' odds, an intercept, and the confidence of the typical fact.

    That `base_rate` is estimated only once: later rounds learn from their own finds, and would talk it up or down.
    """
    odds = np.hstack([_parts(one) for one in scores])
    held_out = np.hstack([_parts(one, one.held_out) for one in scores])
    is_evidence, is_seed = scores[0].probability > 0, state.seeds[statements.fact]
    weight = (is_evidence | ~is_evidence[is_seed].any()) / np.sqrt(np.bincount(statements.fact)[statements.fact])
    seeds, rest = weight * is_seed, weight * ~is_seed * background(len(weight))
    labels = WeightedLabels.certain(seeds, rest * seeds.sum() / max(rest.sum(), 1))
    start, penalty = np.tile(WEIGHTS, len(scores)), np.tile(PENALTIES, len(scores))
    weights = fit_logistic(
        csr_array(held_out),
        labels.thinned(MOST_LABELS),
        penalty,
        prior=start,
        intercept=(0, INTERCEPT_PENALTY),
        steps=60,
    )[0].clip(0)

    # That ranks the statements. Two points fix the scale: the seeds' clearest, and the typical fact's best.
    clearest = np.clip(1 - CLEAR_STATEMENTS / np.count_nonzero(seeds), *CLEAREST)
    clear = float(np.quantile(held_out @ weights, clearest, weights=seeds, method="inverted_cdf"))
    # Seeds that share no wording tell little of each other, but other facts will be worded like them.
    clear = max(clear, float(np.quantile(odds @ weights, 0.5, weights=seeds, method="inverted_cdf")))
    best = group_max(sigmoid(odds @ weights - clear) * is_evidence, statements.fact, len(state.given))
    best = best[(best > 0) & ~state.seeds]
    blank = np.median(odds, axis=0)
    blank[1::2] = [one.blank for one in scores]
    best = np.append(best, np.full(IMAGINED, sigmoid(blank @ weights - clear)))
    typical = logit(min(float(np.median(best)), 0.4))
    if base_rate is None:
        clear_share = np.count_nonzero(best > 1 / (1 + np.exp(NEARLY))) / len(best)
        # The seeds show how often a true fact's statement is clear, and so how many true facts have none that is.
        vague = np.average(held_out @ weights < clear - NEARLY, weights=seeds)
        hidden = np.mean(vague ** np.bincount(statements.fact))
        base_rate = min(TRUE_PER_CLEAR_FACT * clear_share, HIGHEST_BASE_RATE) * min(hidden / USUALLY_HIDDEN, 1) ** 2
        base_rate = max(float(base_rate), LOWEST_BASE_RATE)
    slope = min((logit(CLEAR_CONFIDENCE) - logit(base_rate)) / -typical, STEEPEST)
    weights, intercept = weights * slope, logit(CLEAR_CONFIDENCE) - clear * slope
    return weights.reshape(-1, 2), intercept, base_rate
