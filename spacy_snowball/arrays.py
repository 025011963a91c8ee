"""Array types, and the few group operations that NumPy lacks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def group_max(values: Floats | Bools, groups: Ints, size: int) -> Floats:
    """Return the largest of the non-negative `values` in each of `size` groups, or 0 for an empty group."""
    largest = np.zeros(size)
    np.maximum.at(largest, groups, values)
    return largest


def group_sum(values: Floats | Bools, groups: Ints, size: int) -> Floats:
    """Return the sum of `values` in each of `size` groups."""
    return np.bincount(groups, weights=values, minlength=size).astype(np.float64)


def first_of_each(*columns: Ints) -> Ints:
    """Return, in order, the index at which each distinct row of the columns first stands."""
    order = np.lexsort(columns)
    is_new = np.zeros(len(order), dtype=bool)
    is_new[:1] = True
    for column in columns:
        is_new[1:] |= column[order[1:]] != column[order[:-1]]
    return np.sort(order[is_new])


def pair_codes(ones: Ints, others: Ints) -> Ints:
    """Return one number for each pair of non-negative 32-bit integers, which sorts as the pair does."""
    return ones.astype(np.int64) << 32 | others


def number_rows(rows: Ints) -> tuple[Ints, Ints]:
    """Return the distinct rows of non-negative integers, sorted, and which of them each row is."""
    numbers, first = rows[:, 0], rows[:0, 0]
    for column in rows.T[1:] if rows.shape[1] > 1 else rows.T:
        _, first, numbers = np.unique(pair_codes(numbers, column), return_index=True, return_inverse=True)
    return rows[first], numbers


def best_in_group(values: Floats, groups: Ints, size: int, among: Ints) -> Ints:
    """Return, for each of `size` groups, which of the indices `among` has the largest value, or -1."""
    ranked = among[np.argsort(values[among], kind="stable")]
    best = np.full(size, -1)
    np.maximum.at(best, groups[ranked], np.arange(len(ranked)))
    return np.append(ranked, -1)[best]


def spread(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Return every number of some ranges, after the index of the range that it is in."""
    lengths = ends - starts
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) + (ends - np.cumsum(lengths))[owner]


def numbered(items: Iterable[Hashable]) -> Ints:
    """Give equal items one number, from 0 in the order that they first come."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, items), np.int32)
