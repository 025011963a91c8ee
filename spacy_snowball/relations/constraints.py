"""Which facts exclude each other: under a key, within a document, or as each other's reverse."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, group_max, number_rows, pair_codes
from .statements import Statements


def strongest_rival(statements: Statements, key: int, among: Bools, strength: Floats | None = None) -> Ints:
    """Return, for each fact, the strongest of those `among` the chosen that contradict it, or -1.

    Two facts contradict each other if they share the key and differ in a value, unless one value contains the other.
    Each fact meets its key's chosen facts in order of strength, and nearly always stops at the first or second.
    """
    facts, nested = statements.facts, _nested(statements)
    chosen = np.flatnonzero(among)
    weakness = chosen if strength is None else -strength[chosen]
    chosen = chosen[np.lexsort((weakness, facts[chosen, key]))]
    turn = np.searchsorted(facts[chosen, key], facts[:, key], side="left")
    end = np.searchsorted(facts[chosen, key], facts[:, key], side="right")
    rival = np.full(len(facts), -1)
    undecided = np.flatnonzero(turn < end)
    while len(undecided):
        other = chosen[turn[undecided]]
        differs = ~_compatible(nested, facts[undecided], facts[other]).all(axis=1)
        rival[undecided[differs]] = other[differs]
        turn[undecided] += 1
        undecided = undecided[~differs & (turn[undecided] < end[undecided])]
    return rival


def best_rival(statements: Statements, key: int, among: Bools, strength: Floats) -> Floats:
    """Return, for each fact, the greatest strength of a chosen fact that contradicts it, or 0."""
    return np.append(strength, 0.0)[strongest_rival(statements, key, among, strength)].clip(min=0)


def contradicted(statements: Statements, key: int, true: Bools) -> Bools:
    """Return the facts that contradict a true one."""
    return (strongest_rival(statements, key, true) >= 0) & ~true


def compatible(statements: Statements, ones: Ints, others: Ints) -> Bools:
    """Say, entity by entity, whether two arrays name the same thing, or a place and its container."""
    return _compatible(_nested(statements), ones, others)


def outdone(statements: Statements, key: int, among: Bools) -> Bools:
    """Return the facts that say less than a chosen one: (Acme, Norway) beside (Acme, Oslo)."""
    chosen = statements.facts[among]
    size = max(statements.facts.max(initial=0), statements.containment.max(initial=0)) + 1
    inner, outer = statements.containment.T
    around = csr_array((np.ones(len(inner)), (inner, outer)), shape=(size, size))
    vaguer = [statements.facts[:0]]
    for argument in set(range(chosen.shape[1])) - {key}:
        which, containers = around[chosen[:, argument]].nonzero()
        vaguer.append(chosen[which])
        vaguer[-1][:, argument] = containers
    _, numbers = number_rows(np.concatenate([statements.facts, *vaguer]))
    return np.isin(numbers[: len(among)], numbers[len(among) :])


def _nested(statements: Statements) -> Ints:
    """Return the sorted codes of each place with its container, both ways round, and last a code above any other."""
    inner, outer = statements.containment.T
    return np.sort(np.concatenate([pair_codes(inner, outer), pair_codes(outer, inner), [np.iinfo(np.int64).max]]))


def _compatible(nested: Ints, ones: Ints, others: Ints) -> Bools:
    codes = pair_codes(ones, others)
    return (ones == others) | (nested[np.searchsorted(nested, codes)] == codes)


class LocalRivals:
    """Groups each document's facts by each of their arguments."""

    def __init__(self, statements: Statements) -> None:
        told, self._told = number_rows(np.column_stack([statements.fact, statements.document]))
        self._size = len(told)
        self._groups = [
            number_rows(np.column_stack([column, told[:, 1]]))[1] for column in statements.facts[told[:, 0]].T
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


def right_way_round(evidence: Floats, statements: Statements) -> Bools:
    """Mark the statements whose document does not rather say the reverse: that B bought A."""
    told, which = number_rows(np.column_stack([statements.facts[statements.fact], statements.document]))
    best = group_max(evidence, which, len(told))
    return (best >= np.append(best, 0)[mirrors(told)])[which]
