"""What `auto` learns: a weight for every pattern, over words or over dependency paths."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, group_max
from ..candidates.table import Candidates
from ..language.lexicon import lexicon
from . import features as kinds
from .protocol import Pattern, Scores
from .regression import sigmoid

# The expected weight of a pattern that the user has judged.
ACCEPTED_WEIGHT, REJECTED_WEIGHT = 6.0, -40.0


@dataclass(frozen=True, kw_only=True)
class WeightedScorer(ABC):
    """Sums the weights of a statement's patterns. `weights` holds what was expected of each, and what was learned."""

    name: ClassVar[str]

    language: Sequence[str]  # the arguments of `lexicon`
    names: Sequence[str]
    stances: Sequence[str] = ("",)
    intercept: float = 0.0
    weights: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    patterns: Sequence[Pattern] = ()
    features_of_patterns: Sequence[str] = ()

    @abstractmethod
    def describe(self, candidates: Candidates) -> tuple[Iterable[list[str]], Ints]:
        """Return the features of some distinct descriptions, and which description each candidate has."""

    def score(self, candidates: Candidates) -> Scores:
        descriptions, row = self.describe(candidates)
        numbers, weights, merit, pattern_of = self._arrays
        matrix = feature_matrix(
            ([numbers[f] for f in features if f in numbers] for features in descriptions), len(numbers)
        )
        counts = np.array([context.stance in self.stances for context in candidates.contexts], bool)
        odds = (matrix @ weights + (0, self.intercept))[row]
        credited = strongest(matrix, merit)[row]
        return scores_from_odds(candidates, odds, counts[candidates.context], np.append(pattern_of, -1)[credited])

    @cached_property
    def _arrays(self) -> tuple[dict[str, int], Floats, Floats, Ints]:
        patterns = {feature: n for n, feature in enumerate(self.features_of_patterns)}
        weights = np.array(list(self.weights.values())).reshape(-1, 2)
        merit = weights.sum(axis=1) * [kinds.precision(f) * (f in patterns) for f in self.weights]
        return (
            dict(zip(self.weights, count())),
            weights,
            merit,
            np.array([patterns.get(f, -1) for f in self.weights], int),
        )

    def to_data(self) -> dict[str, Any]:
        return asdict(replace(self, weights={})) | {"weights": self.weights}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return replace(cls(**data), patterns=[Pattern(*pattern) for pattern in data["patterns"]])


class SurfaceScorer(WeightedScorer):
    name = "surface"

    def describe(self, candidates: Candidates) -> tuple[Iterable[list[str]], Ints]:
        return kinds.surface_features(candidates.contexts, self.names, lexicon(*self.language)), candidates.context


class PathScorer(WeightedScorer):
    name = "path"

    def describe(self, candidates: Candidates) -> tuple[Iterable[list[str]], Ints]:
        numbers: dict[str, int] = {}
        row = np.array([numbers.setdefault(path, len(numbers)) for path in candidates.paths], int)
        return kinds.path_features(numbers, lexicon(*self.language)), row


def feature_matrix(rows: Iterable[Iterable[int]], width: int | None = None) -> csr_array:
    columns, ends = array("i"), array("i", [0])
    for row in rows:
        columns.extend(row)
        ends.append(len(columns))
    indices = np.asarray(columns)
    shape = len(ends) - 1, indices.max(initial=-1) + 1 if width is None else width
    return csr_array((np.ones(len(columns), np.float32), indices, np.asarray(ends)), shape=shape)


def strongest(matrix: csr_array, weights: Floats) -> Ints:
    """Return each row's feature of the greatest positive weight, or -1."""
    ranked = np.argsort(weights, kind="stable")
    rank = np.full(len(weights), -1, np.int32)
    rank[ranked[weights[ranked] > 0]] = np.flatnonzero(weights[ranked] > 0)
    best = np.maximum.reduceat(np.append(rank[matrix.indices], np.int32(-1)), matrix.indptr[:-1])
    return np.append(ranked, -1)[np.where(np.diff(matrix.indptr) > 0, best, -1)]


def scores_from_odds(candidates: Candidates, odds: Floats, counts: Bools, pattern: Ints) -> Scores:
    # A rejected pattern makes a statement no evidence at all, whatever another learner thinks of it.
    confidence = sigmoid(odds.sum(axis=1)) * counts * (odds[:, 0] > REJECTED_WEIGHT / 2)
    return Scores(confidence, group_max(confidence, candidates.fact, len(candidates.facts)), pattern, odds)
