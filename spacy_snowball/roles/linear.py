"""Logistic regression on named features."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from ..arrays import Floats

Features = Mapping[str, float]

TYPICAL_CURVATURE = 0.03  # p(1 - p) where positives are rare


@dataclass(frozen=True, slots=True)
class Linear:
    """A probability from features. Those without a weight count for nothing."""

    bias: float
    weights: Mapping[str, float]

    @classmethod
    def of(cls, names: Iterable[str], coefficients: Floats) -> "Linear":
        *weights, bias = coefficients.round(4).tolist()
        return cls(bias, {name: weight for name, weight in zip(names, weights, strict=True) if weight})

    def __call__(self, features: Features) -> float:
        weights = self.weights
        return float(expit(self.bias + sum(weights[name] * x for name, x in features.items() if name in weights)))


def feature_matrix(rows: Iterable[Features | Collection[str]], min_rows: int = 1) -> tuple[csr_array, list[str]]:
    """Return a (rows, features) matrix and the features' names. A feature without a value counts 1."""
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    values: list[float] = []
    columns: list[int] = []
    ends = [0]
    for row in rows:
        columns += map(numbers.__getitem__, row)
        values += row.values() if isinstance(row, dict) else [1.0] * len(row)
        ends.append(len(columns))
    matrix = csr_array((np.array(values), np.array(columns, dtype=int), ends), shape=(len(ends) - 1, len(numbers)))
    kept = np.flatnonzero(np.bincount(matrix.indices, minlength=len(numbers)) >= min_rows)
    names = list(numbers)
    return matrix[:, kept], [names[column] for column in kept]


def fit_logistic(matrix: csr_array, targets: Floats, penalty: float, weights: Floats | None = None) -> Floats:
    """Return a coefficient for each column, then the bias. Targets may be probabilities; the penalty is L2."""
    weights = np.ones(len(targets)) if weights is None else weights
    # Scaling by the Hessian's diagonal lets the search finish in a few dozen steps.
    scale = (np.append(matrix.power(2).T @ weights, weights.sum()) * TYPICAL_CURVATURE + penalty) ** -0.5

    def loss(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled * scale
        slopes, logits = coefficients[:-1], matrix @ coefficients[:-1] + coefficients[-1]
        errors = weights * (expit(logits) - targets)
        total = weights @ (np.logaddexp(0, logits) - targets * logits) + penalty / 2 * slopes @ slopes
        return total, np.append(matrix.T @ errors + penalty * slopes, errors.sum()) * scale

    return minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x * scale


def predict(matrix: csr_array, coefficients: Floats) -> Floats:
    return expit(matrix @ coefficients[:-1] + coefficients[-1])
