"""Contexts as three bags of terms, and the clusters that they form (Agichtein and Gravano 2000)."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, group_sum
from ..candidates.context import Context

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
