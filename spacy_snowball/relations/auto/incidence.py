"""Which statements have which patterns: the largest thing that a run holds."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Ints

BLOCK = 10_000  # rows


class Incidence:
    """A sparse matrix of ones. SciPy would need a float for each, so they are made for a few rows at a time."""

    def __init__(self, matrix: csr_array) -> None:
        self._matrix, self.shape = matrix, matrix.shape

    def __getitem__(self, rows: Ints) -> csr_array:
        return with_ones(self._matrix[rows])

    def __matmul__(self, weights: np.ndarray) -> Floats:
        blocks = (
            csr_array((np.ones(len(columns)), columns, ends), (len(ends) - 1, self.shape[1]))
            for columns, ends in self._blocks()
        )
        return np.concatenate([block @ weights for block in blocks])

    def strongest(self, weights: Floats) -> Ints:
        """Return each row's column of the greatest positive weight, or -1."""
        ranked = np.argsort(weights, kind="stable")
        rank = np.full(len(weights), -1, np.int32)
        rank[ranked[weights[ranked] > 0]] = np.flatnonzero(weights[ranked] > 0)
        best = [
            np.where(np.diff(ends) > 0, np.maximum.reduceat(np.append(rank[columns], np.int32(-1)), ends[:-1]), -1)
            for columns, ends in self._blocks()
        ]
        return np.append(ranked, -1)[np.concatenate(best)]

    def _blocks(self) -> Iterator[tuple[Ints, Ints]]:
        for start in range(0, self.shape[0] or 1, BLOCK):
            ends = self._matrix.indptr[start : start + BLOCK + 1]
            yield self._matrix.indices[ends[0] : ends[-1]], ends - ends[0]


def with_ones(matrix: csr_array, dtype: type = np.float64) -> csr_array:
    """Unlike `astype`, this keeps a column that a row has twice."""
    return csr_array((np.ones(matrix.nnz, dtype), matrix.indices, matrix.indptr), shape=matrix.shape)
