"""Snowball-VS: a pattern is the centroid of similar contexts (Agichtein and Gravano 2000)."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field, PositiveInt
from scipy.sparse import csr_array

from ... import registry
from ...arrays import Bools, Floats, Ints, first_of_each, group_sum
from ...config import Share
from ..statements import SIDE_TERMS, Context, Statements, describe
from .base import Learner, Pattern, RoundState, Scorer, Scores, Thresholds

SIDES = LEFT, MIDDLE, RIGHT = range(3)
# An identical middle with unrelated sides lies exactly on the published threshold, but may compute to just below it.
TOLERANCE = 1e-9
BLOCK_CELLS = 1 << 20


class Feature(NamedTuple):
    """A term on one side of the arguments. Contexts whose arguments differ in order share no feature."""

    order: tuple[int, ...]
    side: int
    term: str


def side_terms(context: Context, window: int) -> tuple[list[str], list[str], list[str]]:
    return context.left.split()[-window:], context.middle.split(), context.right.split()[:window]


@dataclass(frozen=True, slots=True)
class Bags:
    """Term frequencies, with each side of each context scaled to length 1."""

    vectors: csr_array  # (contexts, features)
    features: list[Feature]
    side: Ints  # (features,)

    @classmethod
    def of(cls, contexts: Sequence[Context], window: int) -> Self:
        next_column = count().__next__
        vocabularies: dict[tuple[int, ...], list[dict[str, int]]] = defaultdict(
            lambda: [defaultdict(next_column) for _ in SIDES]
        )
        columns, ends = array("i"), array("i", [0])
        for context in contexts:
            for vocabulary, terms in zip(vocabularies[context.order], side_terms(context, window), strict=True):
                columns.extend(map(vocabulary.__getitem__, terms))
                ends.append(len(columns))
        by_column = {
            column: Feature(order, side, term)
            for order, sides in vocabularies.items()
            for side in SIDES
            for term, column in sides[side].items()
        }
        features = [by_column[column] for column in range(len(by_column))]

        bags = csr_array((np.ones(len(columns)), columns, ends), shape=(len(ends) - 1, len(features)))
        bags.sum_duplicates()
        bag = np.repeat(np.arange(bags.shape[0]), np.diff(bags.indptr))
        unit = bags.data / np.sqrt(group_sum(bags.data**2, bag, bags.shape[0]))[bag]
        vectors = csr_array((unit, bags.indices, bags.indptr[:: len(SIDES)]), shape=(len(contexts), len(features)))
        return cls(vectors, features, np.array([feature.side for feature in features], dtype=np.intp))


def cluster(vectors: csr_array, side: Ints, side_weights: Floats, min_similarity: float) -> Ints:
    """Return each row's cluster: in one pass, it joins the one whose centroid it matches best, or opens a new one."""
    rows = vectors.shape[0]
    on_side = np.equal.outer(SIDES, side)
    squares = vectors.power(2) @ on_side.T
    # A feature that one row alone has adds to a centroid's length, but to no product.
    shared = np.bincount(vectors.indices, minlength=len(side)) > 1
    vectors = vectors[:, shared]
    values = on_side[:, shared][:, vectors.indices] * vectors.data

    sums = np.zeros((vectors.shape[1], rows))
    sum_squares, scale = np.zeros((2, len(SIDES), rows))
    clusters, opened = np.empty(rows, dtype=np.intp), 0
    for row in range(rows):
        cells = slice(*vectors.indptr[row : row + 2])
        columns = vectors.indices[cells]
        products = values[:, cells] @ sums[columns, : opened + 1]
        match = (products * scale[:, : opened + 1]).sum(axis=0)
        best = int(match.argmax())
        if match[best] < min_similarity - TOLERANCE:
            best = opened
        clusters[row], opened = best, max(opened, best + 1)
        sums[columns, best] += vectors.data[cells]
        sum_squares[:, best] += 2 * products[:, best] + squares[row]
        scale[:, best] = side_weights / np.sqrt(np.maximum(sum_squares[:, best], 1))  # An empty side has no length.
    return clusters


def centroids(vectors: csr_array, side: Ints, clusters: Ints) -> csr_array:
    """Return, as (clusters, features), the mean of each cluster's rows, with each side scaled to length 1 again."""
    rows = np.arange(len(clusters))
    members = csr_array((np.ones(len(rows)), (clusters, rows)), shape=(clusters.max(initial=-1) + 1, len(rows)))
    sums = (members @ vectors).tocoo()
    bag = sums.row * len(SIDES) + side[sums.col]
    sums.data /= np.sqrt(group_sum(sums.data**2, bag, 0))[bag]
    return sums.tocsr()


def matches(vectors: csr_array, weights: Floats, min_similarity: float) -> csr_array:
    """Return, as (contexts, patterns), the similarities that reach the threshold.

    `weights` is (features, patterns): the centroids times the side weights. Scaling the vectors too would square them.
    """
    contexts, patterns = vectors.shape[0], weights.shape[1]
    step = BLOCK_CELLS // max(patterns, 1)
    cells, values = [np.zeros(0, dtype=np.intp)], [np.zeros(0)]
    for start in range(0, contexts, step):  # Nearly every pair shares a comma, so the product is dense.
        block = ((vectors[start : start + step] if contexts > step else vectors) @ weights).ravel()
        close = np.flatnonzero(block >= min_similarity - TOLERANCE)
        cells.append(close + start * patterns)
        values.append(block[close])
    context, pattern = np.divmod(np.concatenate(cells), patterns)
    starts = np.searchsorted(context, np.arange(contexts + 1))
    return csr_array((np.concatenate(values).round(9), pattern, starts), shape=(contexts, patterns))


# A lighter term is shown as "…" in a pattern's text.
SHOWN_WEIGHT = 0.25


class VSSettings(Thresholds):
    min_confidence: Share = 0.35
    window: int = Field(2, ge=1, le=SIDE_TERMS)  # terms on each side of the arguments
    middle_weight: float = Field(0.6, ge=0.01, le=1)  # the two sides share the rest
    min_similarity: float = Field(0.6, ge=0.01, le=1)  # τ_sim
    min_support: PositiveInt = 2  # τ_sup: distinct true facts behind a pattern
    learning_rate: float = Field(0.5, ge=0.01, le=1)  # W_updt
    rlogf: bool = False
    leave_out: bool = True  # a pattern gets no credit for the facts that it alone found
    max_examples: int = Field(3000, ge=1, le=20_000)  # the surest statements are clustered, which takes quadratic time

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
class VSScorer(Scorer):
    patterns: Sequence[Pattern]
    centroids: Centroids
    window: int
    min_similarity: float

    def score(self, statements: Statements) -> Scores:
        bags = Bags.of(statements.contexts, self.window)
        match = self.centroids.match(bags.vectors, bags.features, self.min_similarity)
        return noisy_or(statements, match, np.array([pattern.confidence for pattern in self.patterns]))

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


@registry.learners("spacy_snowball.vs.v1")
class VSLearner(Learner):
    """Rebuilds its patterns in each round, and remembers only how far the last round's were trusted."""

    scorer_class, settings_class = VSScorer, VSSettings
    _previous: VSScorer

    def __init__(self, statements: Statements, settings: VSSettings) -> None:
        super().__init__(statements, settings)
        self._bags = Bags.of(statements.contexts, settings.window)

    def learn(self, state: RoundState) -> tuple[VSScorer, Scores]:
        settings, bags = self.settings, self._bags
        examples = self._examples(state)
        context, fact = self.statements.context[examples], self.statements.fact[examples]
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
        confidence = self._confidence(match, state)
        if state.round:
            confidence = self._damped(confidence, units)
        patterns = [
            Pattern(self._describe(unit, context[clusters == number]), float(trust), int(support[number]))
            for number, unit, trust in zip(kept, units, confidence, strict=True)
        ]
        self._previous = VSScorer(patterns, learned, settings.window, settings.min_similarity)
        return self._previous, noisy_or(self.statements, match, confidence)

    def _examples(self, state: RoundState) -> Ints:
        """Return the statements of true facts: the user's first, then the surest. Clusters depend on this order."""
        fact = self.statements.fact
        examples = np.flatnonzero(state.true[fact])
        rank = state.evidence[examples] + state.given[fact[examples]]
        return examples[np.argsort(-rank, kind="stable")[: self.settings.max_examples]]

    def _weighted(self, unit: csr_array) -> dict[Feature, float]:
        weights = unit.data * self.settings.side_weights[self._bags.side[unit.indices]]
        return dict(zip(map(self._bags.features.__getitem__, unit.indices), weights.tolist(), strict=True))

    def _confidence(self, match: csr_array, state: RoundState) -> Floats:
        statements, patterns = self.statements, match.shape[1]
        known = np.flatnonzero((state.true | state.false)[statements.fact])
        matched, facts = match[statements.context[known]], statements.fact[known]
        row, pattern = matched.nonzero()
        distinct = first_of_each(facts[row], pattern)
        fact, pattern = facts[row[distinct]], pattern[distinct]
        positive = state.true[fact]
        if self.settings.leave_out:
            positive &= state.given[fact] | _credited_elsewhere(facts, best_match(matched)[0], fact, pattern)
        positives = group_sum(positive, pattern, patterns)
        confidence = pattern_confidence(positives, group_sum(state.false[fact], pattern, patterns))
        return relative_rlogf(confidence, positives) if self.settings.rlogf else confidence

    def _damped(self, confidence: Floats, units: csr_array) -> Floats:
        """Blend each pattern's confidence with that of its closest forerunner, if it has one."""
        previous, rate = self._previous, self.settings.learning_rate
        forerunner, _ = best_match(previous.centroids.match(units, self._bags.features, previous.min_similarity))
        old = np.array([*(pattern.confidence for pattern in previous.patterns), 0])[forerunner]
        return np.where(forerunner < 0, confidence, rate * confidence + (1 - rate) * old)

    def _describe(self, unit: csr_array, members: Ints) -> str:
        """Return the weighty terms of a centroid, in the order that its most typical member has them."""
        context = self.statements.contexts[members[(self._bags.vectors[members] @ unit.toarray()).argmax()]]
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


def pattern_confidence(positives: Floats, negatives: Floats) -> Floats:
    """Return the share of each pattern's known facts that are true, or 0 where it has none."""
    return positives / np.maximum(positives + negatives, 1)


def relative_rlogf(confidence: Floats, positives: Floats) -> Floats:
    """Return Riloff's measure, which also rewards coverage, as a share of the largest."""
    score = confidence * np.log2(np.maximum(positives, 1))
    return score / (score.max(initial=0) or 1)


def best_match(match: csr_array) -> tuple[Ints, Floats]:
    """Return each row's closest pattern and its similarity, or -1 and 0."""
    row = np.repeat(np.arange(match.shape[0]), np.diff(match.indptr))
    ranked = np.lexsort((-match.data, row))
    best = ranked[first_of_each(row[ranked])]
    pattern, similarity = np.full(match.shape[0], -1), np.zeros(match.shape[0])
    pattern[row[best]], similarity[row[best]] = match.indices[best], match.data[best]
    return pattern, similarity


def noisy_or(statements: Statements, match: csr_array, confidence: Floats) -> Scores:
    """Credit each statement to its closest pattern. A fact holds unless all of its patterns are wrong."""
    closest, similarity = best_match(match)
    pattern = closest[statements.context]
    score = np.append(confidence, 0)[pattern] * similarity[statements.context]
    matched = np.flatnonzero(score)
    matched = matched[np.argsort(-score[matched], kind="stable")]
    factors = matched[first_of_each(statements.fact[matched], pattern[matched])]  # Each pattern speaks once.
    with np.errstate(divide="ignore"):  # Certain evidence gives log(0), hence confidence 1.
        log_doubt = group_sum(np.log1p(-score[factors]), statements.fact[factors], len(statements.facts))
    return Scores.from_probabilities(score, pattern, (1 - np.exp(log_doubt)).round(9))
