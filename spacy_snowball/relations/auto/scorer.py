"""What the default learner has learned: two sums of weights, whose probabilities multiply."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...logistic import sigmoid
from ..learners.base import Pattern, Scorer, Scores
from ..statements import PATHS, Statements
from .features import STEP, legibility, pattern_matrix
from .incidence import Incidence

# The weight of a pattern that the user has rejected.
REJECTED = -40.0


@dataclass(frozen=True, kw_only=True)
class PatternScorer(Scorer):
    """Does the wording give its subject's value, and is that a subject of the seeds' kind?

    `weights` and `intercepts` have a number for each question. The second probability counts relative to `usual_kind`.
    """

    weights: Mapping[str, Sequence[float]]
    intercepts: Sequence[float]
    usual_kind: float = 0.5
    stances: Sequence[str] = ("",)
    patterns: Sequence[Pattern] = ()
    features_of_patterns: Sequence[str] = ()
    # A parse is worth its cost only where the words alone give these log-odds.
    parse_from: float = REJECTED

    @cached_property
    def needs(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset({PATHS} if any(feature[0] == STEP for feature in self.weights) else ())

    def worth_fetching(self, statements: Statements) -> Bools:
        matrix, _, weights = self._described(statements)
        return matrix @ weights[:, 0] + self.intercepts[0] >= self.parse_from

    def score(self, statements: Statements) -> Scores:
        matrix, features, weights = self._described(statements)
        pattern_of = np.array([*(self._pattern_of.get(feature, -1) for feature in features), -1])
        merit = weights[:, 0] * list(map(legibility, features)) * (pattern_of[:-1] >= 0)
        counts = np.array([context.stance in self.stances for context in statements.contexts], bool)
        return self.scores_from(matrix @ weights, counts[statements.context], pattern_of[matrix.strongest(merit)])

    def scores_from(self, sums: Floats, counts: Bools, pattern: Ints) -> Scores:
        """`sums` is (statements, 2), and `counts` marks the statements whose stance is evidence."""
        states, is_of_kind = sigmoid(sums + self.intercepts).T
        is_evidence = counts & (sums[:, 0] > REJECTED / 2)
        return Scores.from_probabilities(states * np.minimum(is_of_kind / self.usual_kind, 1) * is_evidence, pattern)

    def _described(self, statements: Statements) -> tuple[Incidence, list[str], Floats]:
        matrix, features = pattern_matrix(statements, self.weights)
        return matrix, features, np.array([self.weights[feature] for feature in features]).reshape(-1, 2)

    @cached_property
    def _pattern_of(self) -> dict[str, int]:
        return dict(zip(self.features_of_patterns, count()))

    def to_data(self) -> dict[str, Any]:
        return asdict(replace(self, weights={})) | {"weights": self.weights}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return replace(cls(**data), patterns=[Pattern(*pattern) for pattern in data["patterns"]])
