"""Logistic regression on labels that are only second-hand."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats

_NEAR = 1e-9
INTERCEPT_PENALTY = 0.5
MOST_LESSONS = 40_000


class Lessons(NamedTuple):
    """What is known of each example. The arrays are (examples,).

    An example that states the relation is confirmed with probability `reliability`; any is, by `chance`.
    """

    confirmed: Floats  # weight
    refuted: Floats  # weight
    chance: Floats
    reliability: Floats
    # The weight of one more refuted example, which has no features at all.
    blank: float = 0.0

    @classmethod
    def certain(cls, confirmed: Floats, refuted: Floats, blank: float = 0.0) -> "Lessons":
        return cls(confirmed, refuted, np.full(len(confirmed), 1e-4), np.full(len(confirmed), 0.999), blank)

    def weighted(self, weights: np.ndarray) -> "Lessons":
        return self._replace(confirmed=self.confirmed * weights, refuted=self.refuted * weights)


def sigmoid(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def shifted(probability: Floats, odds: float) -> Floats:
    """Add to the log-odds. Nought stays nought."""
    lift = np.exp(odds)
    return probability * lift / (1 + probability * (lift - 1))


def fit(
    features: csr_array, lessons: Lessons, expected: Floats, penalty: Floats, intercept: float, steps: int = 60
) -> tuple[Floats, float]:
    """Return the likeliest weights and intercept, under normal priors around `expected` and `intercept`.

    `features` is (examples, features). A feature that no lesson has keeps its expected weight, as
    does one with an infinite penalty.
    """
    from scipy.optimize import minimize

    lessons = _thinned(lessons)
    rows = np.flatnonzero(lessons.confirmed + lessons.refuted)
    confirmed, refuted, chance, reliability = (column[rows] for column in lessons[:4])
    reach = reliability * (1 - chance)
    taught = features[rows]
    columns = np.flatnonzero(np.bincount(taught.indices, minlength=len(expected)) * np.isfinite(penalty))
    taught = taught[:, columns].astype(np.float64)
    transposed = taught.T
    centre, stiffness = np.append(expected[columns], intercept), np.append(penalty[columns], INTERCEPT_PENALTY)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        states = sigmoid(taught @ weights[:-1] + weights[-1]).clip(_NEAR, 1 - _NEAR)
        confirms = chance + reach * states
        pull = stiffness * (weights - centre)
        loss = pull @ (weights - centre) / 2 - confirmed @ np.log(confirms) - refuted @ np.log1p(-confirms)
        slope = (refuted / (1 - confirms) - confirmed / confirms) * reach * states * (1 - states)
        loss += lessons.blank * np.logaddexp(0, weights[-1])
        return loss, np.append(transposed @ slope, slope.sum() + lessons.blank * sigmoid(weights[-1])) + pull

    options = {"maxiter": steps, "ftol": 1e-5, "maxcor": 5}
    best = minimize(loss_and_gradient, centre, jac=True, method="L-BFGS-B", options=options).x
    weights = expected.copy()
    weights[columns] = best[:-1]
    return weights, float(best[-1])


def _thinned(lessons: Lessons) -> Lessons:
    """Where there are very many, keep the heavy lessons and a fair sample of the light ones."""
    weight = lessons.confirmed + lessons.refuted
    if np.count_nonzero(weight) <= MOST_LESSONS:
        return lessons
    chance = (weight * MOST_LESSONS / weight.sum()).clip(1e-12, 1)
    return lessons.weighted((np.random.default_rng(0).random(len(weight)) < chance) / chance)
