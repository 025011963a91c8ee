"""The learners behind `auto`: a weight for every pattern, over words or over dependency paths."""

from abc import ABC, abstractmethod
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, first_of_each, group_max, group_sum
from ..candidates.table import Candidates
from ..language.lexicon import lexicon
from . import features as kinds
from .lessons import Teacher
from .protocol import Beliefs, Pattern, Scores
from .regression import Lessons, fit, sigmoid

FOLDS = 3
BROAD_ENOUGH = 4
SMALLEST_WEIGHT = 0.005
JUDGED_WEIGHT = 4.0


@dataclass(frozen=True, slots=True)
class Prior:
    """By kind of feature: the weight to expect, and how firmly a weight is held to that."""

    expected: Mapping[str, float]
    penalty: Mapping[str, float]
    intercept: float


# A key gives thousands of labels. Without one there are a few dozen, and the prior must do more.
WITH_KEY = Prior(
    {kinds.LENGTH: -0.3, kinds.SKIPPED_NAME: -1.5, kinds.STEP: -0.4},
    {kinds.PHRASE: 0.5, kinds.WORD: 0.8, kinds.SETTING: 2, kinds.GENERAL: 1},
    intercept=-1,
)
WITHOUT_KEY = Prior(
    {kinds.LENGTH: -0.2, kinds.SKIPPED_NAME: -1, kinds.STEP: -0.6},
    {kinds.PHRASE: 3, kinds.WORD: 1, kinds.SETTING: 10, kinds.GENERAL: 24},
    intercept=1,
)
FIRM = 30.0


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
        matrix = _matrix(([numbers[f] for f in features if f in numbers] for features in descriptions), len(numbers))
        counts = np.array([context.stance in self.stances for context in candidates.contexts], bool)
        odds = (matrix @ weights + (0, self.intercept))[row]
        credited = _strongest(matrix, merit)[row]
        return _scores(candidates, odds, counts[candidates.context], np.append(pattern_of, -1)[credited])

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


class WeightedLearner:
    """Fills in a `blank` scorer. It keeps only patterns that several entities share, so none spells out a sentence."""

    def __init__(self, candidates: Candidates, blank: WeightedScorer, teacher: Teacher) -> None:
        self._candidates, self._blank, self._teacher = candidates, blank, teacher
        descriptions, row = blank.describe(candidates)
        numbers: dict[str, int] = defaultdict(count().__next__)
        matrix = _matrix(map(numbers.__getitem__, features) for features in descriptions)[row]
        kind = np.array([feature[0] for feature in numbers])
        breadth = _breadth(matrix, candidates)
        kept = np.flatnonzero((breadth >= 2) | np.isin(kind, list(WITH_KEY.expected)))
        self._matrix, self._kind, self._breadth = matrix[:, kept], kind[kept], breadth[kept]
        self._features = np.array(list(numbers), dtype=object)[kept]
        self._precision = np.array(list(map(kinds.precision, self._features)))

    def learn(self, beliefs: Beliefs) -> tuple[WeightedScorer, Scores]:
        prior = WITHOUT_KEY if beliefs.key is None else WITH_KEY
        expected, penalty = self._priors(prior, beliefs)
        lessons = self._teacher.lessons(beliefs)
        weights, intercept = fit(self._matrix, lessons, expected, penalty, prior.intercept)
        learned = (weights - expected).round(4)
        learned[np.abs(learned) < SMALLEST_WEIGHT] = 0
        odds = self._matrix @ np.column_stack([expected, learned]) + (0, intercept)

        stances = self._teacher.stances(beliefs)
        counts = self._teacher.counts(stances)
        credited = _strongest(self._matrix, (expected + learned) * self._precision)
        chosen, patterns = self._patterns(credited, sigmoid(odds.sum(axis=1)), counts, beliefs)
        pattern_of = np.full(len(learned) + 1, -1)
        pattern_of[chosen] = np.arange(len(chosen))
        used = np.flatnonzero((expected != 0) | (learned != 0))
        pairs = zip(expected[used].tolist(), learned[used].tolist(), strict=True)
        scorer = replace(
            self._blank,
            stances=stances,
            intercept=intercept,
            weights=dict(zip(self._features[used], pairs, strict=True)),
            patterns=patterns,
            features_of_patterns=list(self._features[chosen]),
        )
        scores = _scores(self._candidates, odds, counts, pattern_of[credited])
        if beliefs.key is None:
            held_out = self._held_out(beliefs, lessons, expected, penalty, prior.intercept)
            scores = scores._replace(
                held_out_odds=np.column_stack([odds[:, 0], held_out + odds.sum(axis=1).mean() - odds[:, 0]])
            )
        return scorer, scores

    def _priors(self, prior: Prior, beliefs: Beliefs) -> tuple[Floats, Floats]:
        expected, penalty = np.zeros(len(self._kind)), np.full(len(self._kind), FIRM)
        for kind, weight in prior.expected.items():
            expected[self._kind == kind] = weight
        for kind, strength in prior.penalty.items():
            penalty[self._kind == kind] = strength
        if beliefs.key is not None:
            # In a large corpus, a pattern of few names is one story retold, and its agreement with itself is idle.
            penalty[(self._breadth < min(len(self._candidates) / 4000, BROAD_ENOUGH)) & (expected == 0)] = np.inf
        for text, is_right in beliefs.patterns.items():
            judged = np.isin(self._features, [kinds.PHRASE + text, kinds.WORD + text])
            expected[judged], penalty[judged] = JUDGED_WEIGHT if is_right else -2 * JUDGED_WEIGHT, FIRM
        return expected, penalty

    def _held_out(self, beliefs: Beliefs, lessons: Lessons, expected: Floats, penalty: Floats, start: float) -> Floats:
        fold = np.where(beliefs.given, np.cumsum(beliefs.given), np.arange(len(beliefs.given))) % FOLDS
        fold = fold[self._candidates.fact]
        odds = np.zeros(len(fold))
        for left_out in range(FOLDS):
            rest = lessons.weighted(fold != left_out)
            weights, _ = fit(self._matrix, rest, expected, penalty * (1 - 1 / FOLDS), start, steps=20)
            # Each fit has its own idea of the base rate, so only distances from the mean compare.
            predicted = self._matrix @ weights
            odds += (predicted - predicted.mean()) * (fold == left_out)
        return odds

    def _patterns(
        self, credited: Ints, confidence: Floats, counts: Bools, beliefs: Beliefs
    ) -> tuple[Ints, list[Pattern]]:
        """Return the features that take the credit for some statement, with their mean confidence and support."""
        fact, size = self._candidates.fact, len(self._features)
        rows = np.flatnonzero((credited >= 0) & counts)
        uses = np.bincount(credited[rows], minlength=size)
        mean = group_sum(confidence[rows], credited[rows], size) / uses.clip(1)
        rows = rows[beliefs.true[fact[rows]]]
        support = np.bincount(credited[rows[first_of_each(credited[rows], fact[rows])]], minlength=size)
        chosen = np.flatnonzero(uses)
        return chosen, [Pattern(self._features[n][1:], round(float(mean[n]), 4), int(support[n])) for n in chosen]


def _matrix(rows: Iterable[Iterable[int]], width: int | None = None) -> csr_array:
    columns, ends = array("i"), array("i", [0])
    for row in rows:
        columns.extend(row)
        ends.append(len(columns))
    indices = np.asarray(columns)
    shape = len(ends) - 1, indices.max(initial=-1) + 1 if width is None else width
    return csr_array((np.ones(len(columns), np.float32), indices, np.asarray(ends)), shape=shape)


def _breadth(matrix: csr_array, candidates: Candidates) -> Ints:
    """Return, for each feature, how many distinct entities it is seen with in its least varied argument."""
    ones, statements = np.ones(len(candidates), np.float32), np.arange(len(candidates))
    by_entity = (csr_array((ones, (column, statements))) @ matrix for column in candidates.facts[candidates.fact].T)
    return np.min([np.bincount(seen.indices, minlength=matrix.shape[1]) for seen in by_entity], axis=0)


def _strongest(matrix: csr_array, weights: Floats) -> Ints:
    """Return each row's feature of the greatest positive weight, or -1."""
    ranked = np.argsort(weights, kind="stable")
    rank = np.full(len(weights), -1, np.int32)
    rank[ranked[weights[ranked] > 0]] = np.flatnonzero(weights[ranked] > 0)
    best = np.maximum.reduceat(np.append(rank[matrix.indices], np.int32(-1)), matrix.indptr[:-1])
    return np.append(ranked, -1)[np.where(np.diff(matrix.indptr) > 0, best, -1)]


def _scores(candidates: Candidates, odds: Floats, counts: Bools, pattern: Ints) -> Scores:
    confidence = sigmoid(odds.sum(axis=1)) * counts
    return Scores(confidence, group_max(confidence, candidates.fact, len(candidates.facts)), pattern, odds)
