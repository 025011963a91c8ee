"""The learners behind `auto`: a logistic regression over the patterns of words, or of dependency paths."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ... import registry
from ...arrays import Bools, Floats, Ints, first_of_each, group_sum
from ...logistic import WeightedLabels, feature_matrix, fit_logistic, sigmoid
from ..statements import PATHS, Schema, Statements
from . import features as kinds
from .base import Learner, Pattern, RoundState, Scorer, Scores, Thresholds
from .labels import PseudoLabeler

# The expected weight of a pattern that the user has judged.
ACCEPTED_WEIGHT, REJECTED_WEIGHT = 6.0, -40.0


@dataclass(frozen=True, kw_only=True)
class WeightedScorer(Scorer):
    """Sums the weights of a statement's patterns. `weights` holds what was expected of each, and what was learned."""

    stances: Sequence[str] = ("",)
    intercept: float = 0.0
    weights: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    patterns: Sequence[Pattern] = ()
    features_of_patterns: Sequence[str] = ()

    @staticmethod
    @abstractmethod
    def describe(statements: Statements) -> tuple[Iterable[list[str]], Ints]:
        """Return the features of some distinct descriptions, and which description each candidate has."""

    def score(self, statements: Statements) -> Scores:
        descriptions, row = self.describe(statements)
        matrix, features = feature_matrix([f for f in described if f in self.weights] for described in descriptions)
        weights = np.array([self.weights[feature] for feature in features]).reshape(-1, 2)
        pattern_of = np.array([*(self._pattern_of.get(feature, -1) for feature in features), -1])
        merit = weights.sum(axis=1) * list(map(kinds.precision, features)) * (pattern_of[:-1] >= 0)
        counts = np.array([context.stance in self.stances for context in statements.contexts], bool)
        odds = (matrix @ weights + (0, self.intercept))[row]
        return _scores(odds, counts[statements.context], pattern_of[strongest(matrix, merit)[row]])

    @cached_property
    def _pattern_of(self) -> dict[str, int]:
        return dict(zip(self.features_of_patterns, count()))

    def to_data(self) -> dict[str, Any]:
        return asdict(replace(self, weights={})) | {"weights": self.weights}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return replace(cls(**data), patterns=[Pattern(*pattern) for pattern in data["patterns"]])


class SurfaceScorer(WeightedScorer):
    @staticmethod
    def describe(statements: Statements) -> tuple[Iterable[list[str]], Ints]:
        names = [f"<{label}>" for label in sorted(statements.schema.labels)]
        return kinds.surface_features(statements.contexts, names, statements.lexicon), statements.context


class PathScorer(WeightedScorer):
    @staticmethod
    def describe(statements: Statements) -> tuple[Iterable[list[str]], Ints]:
        numbers: dict[str, int] = {}
        row = np.array([numbers.setdefault(path, len(numbers)) for path in statements.paths], int)
        return kinds.path_features(numbers, statements.lexicon), row


def strongest(matrix: csr_array, weights: Floats) -> Ints:
    """Return each row's feature of the greatest positive weight, or -1."""
    ranked = np.argsort(weights, kind="stable")
    rank = np.full(len(weights), -1, np.int32)
    rank[ranked[weights[ranked] > 0]] = np.flatnonzero(weights[ranked] > 0)
    best = np.maximum.reduceat(np.append(rank[matrix.indices], np.int32(-1)), matrix.indptr[:-1])
    return np.append(ranked, -1)[np.where(np.diff(matrix.indptr) > 0, best, -1)]


FOLDS = 3
# With a key, a pattern must be seen with one name for each so many statements of the corpus, up to this many names.
STATEMENTS_PER_NAME, BROAD_ENOUGH = 4000, 4
SMALLEST_WEIGHT = 0.005
INTERCEPT_PENALTY = 0.5
MOST_LABELS = 40_000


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
FIRM = 30.0  # the penalty of whatever has an expected weight


class WeightedLearner(Learner):
    """It keeps only patterns that several entities share, so none spells out a sentence."""

    scorer_class: ClassVar[type[WeightedScorer]]
    takes_pattern_answers = True

    def __init__(self, statements: Statements, settings: Thresholds) -> None:
        super().__init__(statements, settings)
        self._labeler = PseudoLabeler(statements)
        descriptions, row = self.scorer_class.describe(statements)
        matrix, features = feature_matrix(descriptions)
        matrix, kind = matrix[row], np.array([feature[0] for feature in features])
        breadth = _breadth(matrix, statements)
        kept = np.flatnonzero((breadth >= 2) | np.isin(kind, list(WITH_KEY.expected)))
        self._matrix, self._kind, self._breadth = matrix[:, kept], kind[kept], breadth[kept]
        self._features = np.array(features, dtype=object)[kept]
        self._precision = np.array(list(map(kinds.precision, self._features)))

    def learn(self, state: RoundState) -> tuple[WeightedScorer, Scores]:
        prior = WITHOUT_KEY if state.key is None else WITH_KEY
        expected, penalty = self._priors(prior, state)
        # Left to learn from the statements of a pattern that the user has judged, other patterns would undo that.
        is_judged = np.isinf(penalty) & (expected != 0)
        labels = self._labeler.labels(state).weighted(self._matrix @ is_judged == 0)
        weights, intercept = self._fit(labels, expected, penalty, prior.intercept, steps=60)
        learned = (weights - expected).round(4)
        learned[np.abs(learned) < SMALLEST_WEIGHT] = 0
        odds = self._matrix @ np.column_stack([expected, learned]) + (0, intercept)

        stances = self._labeler.stances(state)
        counts = self._labeler.counts(stances)
        credited = strongest(self._matrix, (expected + learned) * self._precision)
        chosen, patterns = self._patterns(credited, sigmoid(odds.sum(axis=1)), counts, state)
        pattern_of = np.full(len(learned) + 1, -1)
        pattern_of[chosen] = np.arange(len(chosen))
        used = np.flatnonzero((expected != 0) | (learned != 0))
        pairs = zip(expected[used].tolist(), learned[used].tolist(), strict=True)
        scorer = self.scorer_class(
            stances=stances,
            intercept=intercept,
            weights=dict(zip(self._features[used], pairs, strict=True)),
            patterns=patterns,
            features_of_patterns=list(self._features[chosen]),
        )
        scores = _scores(odds, counts, pattern_of[credited])
        if state.key is None:
            held_out = odds.sum(axis=1).mean() + self._held_out(state, labels, expected, penalty, prior.intercept)
            scores = replace(scores, held_out=held_out, blank=intercept)
        return scorer, scores

    def _fit(
        self, labels: WeightedLabels, expected: Floats, penalty: Floats, start: float, steps: int
    ) -> tuple[Floats, float]:
        labels, intercept = labels.thinned(MOST_LABELS), (start, INTERCEPT_PENALTY)
        return fit_logistic(self._matrix, labels, penalty, prior=expected, intercept=intercept, steps=steps)

    def _priors(self, prior: Prior, state: RoundState) -> tuple[Floats, Floats]:
        expected, penalty = np.zeros(len(self._kind)), np.full(len(self._kind), FIRM)
        for kind, weight in prior.expected.items():
            expected[self._kind == kind] = weight
        for kind, strength in prior.penalty.items():
            penalty[self._kind == kind] = strength
        if state.key is not None:
            # In a large corpus, a pattern of few names is one story retold, and its agreement with itself is idle.
            penalty[
                (self._breadth < min(len(self.statements) / STATEMENTS_PER_NAME, BROAD_ENOUGH)) & (expected == 0)
            ] = np.inf
        for text, is_right in state.patterns.items():
            judged = np.isin(self._features, [kinds.PHRASE + text, kinds.WORD + text])
            expected[judged], penalty[judged] = ACCEPTED_WEIGHT if is_right else REJECTED_WEIGHT, np.inf
        return expected, penalty

    def _held_out(
        self, state: RoundState, labels: WeightedLabels, expected: Floats, penalty: Floats, start: float
    ) -> Floats:
        fold = np.where(state.given, np.cumsum(state.given), np.arange(len(state.given))) % FOLDS
        fold = fold[self.statements.fact]
        odds = np.zeros(len(fold))
        for left_out in range(FOLDS):
            rest = labels.weighted(fold != left_out)
            weights, _ = self._fit(rest, expected, penalty * (1 - 1 / FOLDS), start, steps=20)
            # Each fit has its own idea of the base rate, so only distances from the mean compare.
            predicted = self._matrix @ weights
            odds += (predicted - predicted.mean()) * (fold == left_out)
        return odds

    def _patterns(
        self, credited: Ints, confidence: Floats, counts: Bools, state: RoundState
    ) -> tuple[Ints, list[Pattern]]:
        """Return the features that take the credit for some statement, with their mean confidence and support."""
        fact, size = self.statements.fact, len(self._features)
        rows = np.flatnonzero((credited >= 0) & counts)
        uses = np.bincount(credited[rows], minlength=size)
        mean = group_sum(confidence[rows], credited[rows], size) / uses.clip(1)
        rows = rows[state.true[fact[rows]]]
        support = np.bincount(credited[rows[first_of_each(credited[rows], fact[rows])]], minlength=size)
        chosen = np.flatnonzero(uses)
        return chosen, [Pattern(self._features[n][1:], round(float(mean[n]), 4), int(support[n])) for n in chosen]


@registry.learners("spacy_snowball.surface.v1")
class SurfaceLearner(WeightedLearner):
    scorer_class = SurfaceScorer


@registry.learners("spacy_snowball.path.v1")
class PathLearner(WeightedLearner):
    scorer_class = PathScorer
    needs = frozenset({PATHS})

    @classmethod
    def is_useful(cls, schema: Schema, key: int | None) -> bool:
        """With a key, and arguments that cannot be confused, the words alone do as well as the words and the parse."""
        return len(schema.types) == 2 and (key is None or len(set(schema.types)) == 1)


def _scores(odds: Floats, counts: Bools, pattern: Ints) -> Scores:
    """`odds` is (statements, 2): what was expected, and what was learned."""
    # A rejected pattern makes a statement no evidence at all, whatever another learner thinks of it.
    is_evidence = counts & (odds[:, 0] > REJECTED_WEIGHT / 2)
    return Scores(log_odds=odds.sum(axis=1), pattern=pattern, is_evidence=is_evidence, prior=odds[:, 0])


def _breadth(matrix: csr_array, statements: Statements) -> Ints:
    """Return, for each feature, how many distinct entities it is seen with in its least varied argument."""
    ones, numbers = np.ones(len(statements), np.float32), np.arange(len(statements))
    by_entity = (csr_array((ones, (column, numbers))) @ matrix for column in statements.facts[statements.fact].T)
    return np.min([np.bincount(seen.indices, minlength=matrix.shape[1]) for seen in by_entity], axis=0)
