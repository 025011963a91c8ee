"""Without a key, facts still compete within a document: what one name explains, another seldom does too."""

import numpy as np

from ..arrays import Bools, Floats, Ints, group_max, number_rows
from .table import Candidates


class LocalRivals:
    """Groups each document's facts by each of their arguments."""

    def __init__(self, candidates: Candidates) -> None:
        told, self._told = number_rows(np.column_stack([candidates.fact, candidates.document]))
        self._size = len(told)
        self._groups = [
            number_rows(np.column_stack([column, told[:, 1]]))[1] for column in candidates.facts[told[:, 0]].T
        ]

    def compare(self, evidence: Floats) -> tuple[Floats, Floats]:
        """Return, for each statement, its document's best evidence for its fact, and for any that shares a name."""
        own = group_max(evidence, self._told, self._size)
        best = np.max([group_max(own, group, self._size)[group] for group in self._groups], axis=0)
        return own[self._told], best[self._told]


def mirrors(rows: Ints) -> Ints:
    """Return, for each distinct row, the one with its first two columns swapped, or -1."""
    swapped = rows.copy()
    swapped[:, :2] = rows[:, 1::-1]
    _, numbers = number_rows(np.concatenate([rows, swapped]))
    row_of = np.full(numbers.max(initial=0) + 1, -1)
    row_of[numbers[: len(rows)]] = np.arange(len(rows))
    return row_of[numbers[len(rows) :]]


def right_way_round(evidence: Floats, candidates: Candidates) -> Bools:
    """Mark the statements whose document does not rather say the reverse: that B bought A."""
    told, which = number_rows(np.column_stack([candidates.facts[candidates.fact], candidates.document]))
    best = group_max(evidence, which, len(told))
    return (best >= np.append(best, 0)[mirrors(told)])[which]
