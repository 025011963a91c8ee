"""The learner behind `auto`: a logistic regression on what the teacher knows of each statement."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, first_of_each, group_sum
from ..candidates.table import Candidates
from . import features as kinds
from .protocol import Beliefs, Pattern, Scores
from .regression import Lessons, fit, sigmoid
from .teacher import Teacher
from .weighted import ACCEPTED_WEIGHT, REJECTED_WEIGHT, WeightedScorer, feature_matrix, scores_from_odds, strongest

FOLDS = 3
# With a key, a pattern must be seen with one name for each so many statements of the corpus, up to this many names.
STATEMENTS_PER_NAME, BROAD_ENOUGH = 4000, 4
SMALLEST_WEIGHT = 0.005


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


class WeightedLearner:
    """Fills in a `blank` scorer. It keeps only patterns that several entities share, so none spells out a sentence."""

    def __init__(self, candidates: Candidates, blank: WeightedScorer, teacher: Teacher) -> None:
        self._candidates, self._blank, self._teacher = candidates, blank, teacher
        descriptions, row = blank.describe(candidates)
        numbers: dict[str, int] = defaultdict(count().__next__)
        matrix = feature_matrix(map(numbers.__getitem__, features) for features in descriptions)[row]
        kind = np.array([feature[0] for feature in numbers])
        breadth = _breadth(matrix, candidates)
        kept = np.flatnonzero((breadth >= 2) | np.isin(kind, list(WITH_KEY.expected)))
        self._matrix, self._kind, self._breadth = matrix[:, kept], kind[kept], breadth[kept]
        self._features = np.array(list(numbers), dtype=object)[kept]
        self._precision = np.array(list(map(kinds.precision, self._features)))

    def learn(self, beliefs: Beliefs) -> tuple[WeightedScorer, Scores]:
        prior = WITHOUT_KEY if beliefs.key is None else WITH_KEY
        expected, penalty = self._priors(prior, beliefs)
        # Left to learn from the statements of a pattern that the user has judged, other patterns would undo that.
        is_judged = np.isinf(penalty) & (expected != 0)
        lessons = self._teacher.lessons(beliefs).weighted(self._matrix @ is_judged == 0)
        weights, intercept = fit(self._matrix, lessons, expected, penalty, prior.intercept)
        learned = (weights - expected).round(4)
        learned[np.abs(learned) < SMALLEST_WEIGHT] = 0
        odds = self._matrix @ np.column_stack([expected, learned]) + (0, intercept)

        stances = self._teacher.stances(beliefs)
        counts = self._teacher.counts(stances)
        credited = strongest(self._matrix, (expected + learned) * self._precision)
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
        scores = scores_from_odds(self._candidates, odds, counts, pattern_of[credited])
        if beliefs.key is None:
            held_out = odds.sum(axis=1).mean() + self._held_out(beliefs, lessons, expected, penalty, prior.intercept)
            scores = scores._replace(
                held_out_odds=np.column_stack([odds[:, 0], held_out - odds[:, 0]]), blank_odds=intercept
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
            penalty[
                (self._breadth < min(len(self._candidates) / STATEMENTS_PER_NAME, BROAD_ENOUGH)) & (expected == 0)
            ] = np.inf
        for text, is_right in beliefs.patterns.items():
            judged = np.isin(self._features, [kinds.PHRASE + text, kinds.WORD + text])
            expected[judged], penalty[judged] = ACCEPTED_WEIGHT if is_right else REJECTED_WEIGHT, np.inf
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


def _breadth(matrix: csr_array, candidates: Candidates) -> Ints:
    """Return, for each feature, how many distinct entities it is seen with in its least varied argument."""
    ones, statements = np.ones(len(candidates), np.float32), np.arange(len(candidates))
    by_entity = (csr_array((ones, (column, statements))) @ matrix for column in candidates.facts[candidates.fact].T)
    return np.min([np.bincount(seen.indices, minlength=matrix.shape[1]) for seen in by_entity], axis=0)
