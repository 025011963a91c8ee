"""Sparse feature matrices, and the one logistic regression that relations and roles both use."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import compress, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .arrays import Bools, Floats

_NEAR = 1e-9
TYPICAL_CURVATURE = 0.03  # p(1 - p) where positives are rare


class WeightedLabels(NamedTuple):
    """What is known of each example. The arrays are (examples,).

    An example that states the relation is confirmed with probability `reliability`; any is, by `chance`.
    """

    confirmed: Floats  # weight
    refuted: Floats  # weight
    chance: Floats
    reliability: Floats

    @classmethod
    def of(cls, targets: Floats | Bools, weights: Floats | float = 1.0) -> "WeightedLabels":
        """Ordinary labels, each of which may be a probability."""
        shares = targets.astype(np.float64)
        return cls(weights * shares, weights * (1 - shares), np.zeros(len(targets)), np.ones(len(targets)))

    def thinned(self, most: int) -> "WeightedLabels":
        """Where there are very many, keep the heavy labels and a fair sample of the light ones."""
        weight = self.confirmed + self.refuted
        if np.count_nonzero(weight) <= most:
            return self
        chance = (weight * most / weight.sum()).clip(1e-12, 1)
        return self.weighted((np.random.default_rng(0).random(len(weight)) < chance) / chance)

    def weighted(self, weights: np.ndarray) -> "WeightedLabels":
        return self._replace(confirmed=self.confirmed * weights, refuted=self.refuted * weights)


def sigmoid(odds: Floats | float) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Linear:
    """A probability from features. Those without a weight count for nothing."""

    bias: float
    weights: Mapping[str, float]

    @classmethod
    def of(cls, names: Iterable[str], weights: Floats, bias: float) -> "Linear":
        named = zip(names, weights.round(4).tolist(), strict=True)
        return cls(round(bias, 4), {name: weight for name, weight in named if weight})

    def __call__(self, features: Features) -> float:
        weights = self.weights
        return float(sigmoid(self.bias + sum(weights[name] * x for name, x in features.items() if name in weights)))


def feature_matrix(rows: Iterable[Features | Collection[str]], min_rows: int = 1) -> tuple[csr_array, list[str]]:
    """Return a (rows, features) matrix and the features' names. A feature without a value counts 1."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), array("i", [0])
    valued = []
    for row in rows:
        columns.extend(map(numbers.__getitem__, row))
        if isinstance(row, dict):
            valued.append((ends[-1], list(row.values())))
        ends.append(len(columns))
    values = np.ones(len(columns), np.float64 if valued else np.float32)
    for start, given in valued:
        values[start : start + len(given)] = given
    matrix = csr_array((values, np.asarray(columns), np.asarray(ends)), shape=(len(ends) - 1, len(numbers)))
    if min_rows == 1:
        return matrix, list(numbers)
    is_kept = np.bincount(matrix.indices, minlength=len(numbers)) >= min_rows
    return matrix[:, is_kept], list(compress(numbers, is_kept))


def fit_logistic(
    features: csr_array,
    labels: WeightedLabels,
    penalty: Floats | float,
    *,
    prior: Floats | float = 0.0,
    intercept: tuple[float, float] = (0.0, 0.0),
) -> tuple[Floats, float]:
    """Return the likeliest weights and intercept, under normal priors of precision `penalty` around `prior`.

    `features` is (examples, features), and `intercept` is its prior and penalty. A feature that no label has keeps its
    prior, as does one with an infinite penalty.
    """
    from scipy.optimize import minimize

    weights, penalty = np.zeros(features.shape[1]) + prior, np.broadcast_to(penalty, features.shape[1])
    rows = np.flatnonzero(labels.confirmed + labels.refuted)
    confirmed, refuted, chance, reliability = (column[rows] for column in labels)
    reach = reliability * (1 - chance)
    taught = features[rows]
    columns = np.flatnonzero(np.bincount(taught.indices, minlength=len(weights)) * np.isfinite(penalty))
    taught = taught[:, columns].astype(np.float64)
    transposed = taught.T
    centre, stiffness = np.append(weights[columns], intercept[0]), np.append(penalty[columns], intercept[1])
    # Scaling by the Hessian's diagonal lets the search reach the optimum in a few dozen steps.
    curvature = np.append(transposed.power(2) @ (confirmed + refuted), np.sum(confirmed + refuted))
    scale = (curvature * TYPICAL_CURVATURE + stiffness + _NEAR) ** -0.5

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        tried = scaled * scale
        states = sigmoid(taught @ tried[:-1] + tried[-1]).clip(_NEAR, 1 - _NEAR)
        confirms = chance + reach * states
        pull = stiffness * (tried - centre)
        loss = pull @ (tried - centre) / 2 - confirmed @ np.log(confirms) - refuted @ np.log1p(-confirms)
        slope = (refuted / (1 - confirms) - confirmed / confirms) * reach * states * (1 - states)
        return loss, (np.append(transposed @ slope, slope.sum()) + pull) * scale

    best = minimize(loss_and_gradient, centre / scale, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x * scale
    weights[columns] = best[:-1]
    return weights, float(best[-1])
