import numpy as np
import pytest
from scipy.sparse import csr_array

from spacy_snowball.relations.auto.incidence import Incidence


@pytest.mark.parametrize("block", [1, 2, 10])
def test_sums_count_a_repeated_column_twice_however_the_rows_are_cut(monkeypatch, block):
    monkeypatch.setattr("spacy_snowball.relations.auto.incidence.BLOCK", block)
    rows = [[0, 1], [], [2, 2, 0], [1], []]
    matrix = Incidence(csr_array((np.ones(6, bool), np.concatenate(rows), np.cumsum([0, *map(len, rows)]))))
    weights = np.array([1.0, -10, 100])

    assert (matrix @ weights).tolist() == [-9, 0, 201, -10, 0]
    assert (matrix[np.array([2, 0])] @ weights).tolist() == [201, -9]
    assert matrix.strongest(weights).tolist() == [0, -1, 2, -1, -1]
