"""Snowball-VS: a pattern is the centroid of similar contexts (Agichtein and Gravano 2000)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, first_of_each, group_sum
from ..candidates.context import SIDE_TERMS, describe
from ..candidates.table import Candidates
from .protocol import Beliefs, Pattern, Scores
from .thresholds import Thresholds
from .vs_confidence import best_match, noisy_or, pattern_confidence, rlogf
from .vs_vectors import SIDES, Bags, Feature, centroids, cluster, matches, side_terms

# A lighter term is shown as "…" in a pattern's text.
SHOWN_WEIGHT = 0.25


@dataclass(frozen=True, kw_only=True)
class VSSettings(Thresholds):
    promote_at: float = 0.6
    min_confidence: float = 0.35
    window: int = 2  # terms on each side of the arguments
    middle_weight: float = 0.6  # the two sides share the rest
    min_similarity: float = 0.6  # τ_sim
    min_support: int = 2  # τ_sup: distinct true facts behind a pattern
    learning_rate: float = 0.5  # W_updt
    rlogf: bool = False
    leave_out: bool = True  # a pattern gets no credit for the facts that it alone found
    max_examples: int = 3000  # the surest statements are clustered, which takes quadratic time

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("middle_weight", "min_similarity", "learning_rate", least=0.01, most=1)
        self.require("window", least=1, most=SIDE_TERMS)
        self.require("min_support", least=1)
        self.require("max_examples", least=1, most=20_000)

    @property
    def side_weights(self) -> Floats:
        return np.array([(1 - self.middle_weight) / 2, self.middle_weight, (1 - self.middle_weight) / 2])


class Centroids:
    """The patterns' vectors, side weights included."""

    def __init__(self, vectors: Sequence[dict[Feature, float]]) -> None:
        self.vectors = vectors
        features = dict.fromkeys(feature for vector in vectors for feature in vector)
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._weights = np.zeros((len(features) + 1, len(vectors)))  # The last row serves unknown features.
        for column, vector in enumerate(vectors):
            self._weights[[self._rows[feature] for feature in vector], column] = list(vector.values())

    def match(self, vectors: csr_array, features: Sequence[Feature], min_similarity: float) -> csr_array:
        unknown = len(self._rows)
        rows = np.array([self._rows.get(feature, unknown) for feature in features], dtype=vectors.indices.dtype)
        renumbered = (vectors.data, rows[vectors.indices], vectors.indptr)
        return matches(csr_array(renumbered, shape=(vectors.shape[0], unknown + 1)), self._weights, min_similarity)


@dataclass(frozen=True, slots=True)
class VSScorer:
    name: ClassVar[str] = "vs"

    patterns: Sequence[Pattern]
    centroids: Centroids
    window: int
    min_similarity: float

    def score(self, candidates: Candidates) -> Scores:
        bags = Bags.of(candidates.contexts, self.window)
        match = self.centroids.match(bags.vectors, bags.features, self.min_similarity)
        return noisy_or(candidates, match, np.array([pattern.confidence for pattern in self.patterns]))

    def to_data(self) -> dict[str, Any]:
        return {
            "window": self.window,
            "min_similarity": self.min_similarity,
            "patterns": [list(pattern) for pattern in self.patterns],
            "centroids": [
                [[list(order), side, term, weight] for (order, side, term), weight in sorted(vector.items())]
                for vector in self.centroids.vectors
            ],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        vectors = [
            {Feature(tuple(order), side, term): weight for order, side, term, weight in vector}
            for vector in data["centroids"]
        ]
        patterns = [Pattern(*pattern) for pattern in data["patterns"]]
        return cls(patterns, Centroids(vectors), data["window"], data["min_similarity"])


class VSLearner:
    """Rebuilds its patterns in each round, and remembers only how far the last round's were trusted."""

    def __init__(self, candidates: Candidates, settings: VSSettings) -> None:
        self.candidates = candidates
        self.settings = settings
        self._bags = Bags.of(candidates.contexts, settings.window)
        self._previous = VSScorer([], Centroids([]), settings.window, settings.min_similarity)

    def learn(self, beliefs: Beliefs) -> tuple[VSScorer, Scores]:
        settings, bags = self.settings, self._bags
        examples = self._examples(beliefs)
        context, fact = self.candidates.context[examples], self.candidates.fact[examples]
        vectors = bags.vectors[context]
        clusters = cluster(vectors, bags.side, settings.side_weights, settings.min_similarity)
        support = np.bincount(clusters[first_of_each(clusters, fact)])
        kept = np.flatnonzero(support >= settings.min_support)
        units = centroids(vectors, bags.side, clusters)[kept]
        # A term that one fact alone brought is forgotten, so that no sentence can be read back.
        units.data *= _distinct_facts(vectors, fact)[units.indices] >= min(settings.min_support, 2)
        units.eliminate_zeros()

        learned = Centroids([self._weighted(unit) for unit in units])
        match = learned.match(bags.vectors, bags.features, settings.min_similarity)
        confidence = self._damped(self._confidence(match, beliefs), units)
        patterns = [
            Pattern(self._describe(unit, context[clusters == number]), float(trust), int(support[number]))
            for number, unit, trust in zip(kept, units, confidence, strict=True)
        ]
        self._previous = VSScorer(patterns, learned, settings.window, settings.min_similarity)
        return self._previous, noisy_or(self.candidates, match, confidence)

    def _examples(self, beliefs: Beliefs) -> Ints:
        """Return the statements of true facts: the user's first, then the surest. Clusters depend on this order."""
        fact = self.candidates.fact
        examples = np.flatnonzero(beliefs.true[fact])
        rank = beliefs.evidence[examples] + beliefs.given[fact[examples]]
        return examples[np.argsort(-rank, kind="stable")[: self.settings.max_examples]]

    def _weighted(self, unit: csr_array) -> dict[Feature, float]:
        weights = unit.data * self.settings.side_weights[self._bags.side[unit.indices]]
        return dict(zip(map(self._bags.features.__getitem__, unit.indices), weights.tolist(), strict=True))

    def _confidence(self, match: csr_array, beliefs: Beliefs) -> Floats:
        candidates, patterns = self.candidates, match.shape[1]
        known = np.flatnonzero((beliefs.true | beliefs.false)[candidates.fact])
        statements, facts = match[candidates.context[known]], candidates.fact[known]
        row, pattern = statements.nonzero()
        distinct = first_of_each(facts[row], pattern)
        fact, pattern = facts[row[distinct]], pattern[distinct]
        positive = beliefs.true[fact]
        if self.settings.leave_out:
            positive &= beliefs.given[fact] | _credited_elsewhere(facts, best_match(statements)[0], fact, pattern)
        positives = group_sum(positive, pattern, patterns)
        confidence = pattern_confidence(positives, group_sum(beliefs.false[fact], pattern, patterns))
        return rlogf(confidence, positives) if self.settings.rlogf else confidence

    def _damped(self, confidence: Floats, units: csr_array) -> Floats:
        """Blend each pattern's confidence with that of its closest forerunner, if it has one."""
        previous, rate = self._previous, self.settings.learning_rate
        forerunner, _ = best_match(previous.centroids.match(units, self._bags.features, previous.min_similarity))
        old = np.array([*(pattern.confidence for pattern in previous.patterns), 0])[forerunner]
        return np.where(forerunner < 0, confidence, rate * confidence + (1 - rate) * old)

    def _describe(self, unit: csr_array, members: Ints) -> str:
        """Return the weighty terms of a centroid, in the order that its most typical member has them."""
        context = self.candidates.contexts[members[(self._bags.vectors[members] @ unit.toarray()).argmax()]]
        weighty = {self._bags.features[column] for column in unit.indices[unit.data >= SHOWN_WEIGHT]}
        left, middle, right = (
            " ".join(term for term, _ in groupby(t if (context.order, side, t) in weighty else "…" for t in terms))
            for side, terms in zip(SIDES, side_terms(context, self.settings.window), strict=True)
        )
        return describe(context.order, left.lstrip("… "), middle, right.rstrip("… "))


def _distinct_facts(vectors: csr_array, fact: Ints) -> Ints:
    """Count, for each feature, the facts in whose contexts it stands."""
    row, column = vectors.nonzero()
    return np.bincount(column[first_of_each(column, fact[row])], minlength=vectors.shape[1])


def _credited_elsewhere(facts: Ints, credited: Ints, fact: Ints, pattern: Ints) -> Bools:
    """Say of each (fact, pattern) whether some statement of the fact is credited to another pattern."""
    size = facts.max(initial=0) + 1
    lowest, highest = np.full(size, np.iinfo(np.intp).max), np.full(size, -1)
    np.minimum.at(lowest, facts[credited >= 0], credited[credited >= 0])
    np.maximum.at(highest, facts, credited)
    return (lowest[fact] != pattern) | (highest[fact] != pattern)
