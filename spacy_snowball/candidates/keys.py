"""What a key implies: a fact whose key is known with another value is false."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, number_rows, pair_codes
from .table import Candidates


def strongest_rival(candidates: Candidates, key: int, among: Bools, strength: Floats | None = None) -> Ints:
    """Return, for each fact, the strongest of those `among` the chosen that contradict it, or -1.

    Two facts contradict each other if they share the key and differ in a value, unless one value contains the other.
    Each fact meets its key's chosen facts in order of strength, and nearly always stops at the first or second.
    """
    facts, nested = candidates.facts, _nested(candidates)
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


def best_rival(candidates: Candidates, key: int, among: Bools, strength: Floats) -> Floats:
    """Return, for each fact, the greatest strength of a chosen fact that contradicts it, or 0."""
    return np.append(strength, 0.0)[strongest_rival(candidates, key, among, strength)].clip(min=0)


def contradicted(candidates: Candidates, key: int, true: Bools) -> Bools:
    """Return the facts that contradict a true one."""
    return (strongest_rival(candidates, key, true) >= 0) & ~true


def compatible(candidates: Candidates, ones: Ints, others: Ints) -> Bools:
    """Say, entity by entity, whether two arrays name the same thing, or a place and its container."""
    return _compatible(_nested(candidates), ones, others)


def outdone(candidates: Candidates, key: int, among: Bools) -> Bools:
    """Return the facts that say less than a chosen one: (Acme, Norway) beside (Acme, Oslo)."""
    chosen = candidates.facts[among]
    size = max(candidates.facts.max(initial=0), candidates.containment.max(initial=0)) + 1
    inner, outer = candidates.containment.T
    around = csr_array((np.ones(len(inner)), (inner, outer)), shape=(size, size))
    vaguer = [candidates.facts[:0]]
    for argument in set(range(chosen.shape[1])) - {key}:
        which, containers = around[chosen[:, argument]].nonzero()
        vaguer.append(chosen[which])
        vaguer[-1][:, argument] = containers
    _, numbers = number_rows(np.concatenate([candidates.facts, *vaguer]))
    return np.isin(numbers[: len(among)], numbers[len(among) :])


def _nested(candidates: Candidates) -> Ints:
    """Return the sorted codes of each place with its container, both ways round, and last a code above any other."""
    inner, outer = candidates.containment.T
    return np.sort(np.concatenate([pair_codes(inner, outer), pair_codes(outer, inner), [np.iinfo(np.int64).max]]))


def _compatible(nested: Ints, ones: Ints, others: Ints) -> Bools:
    codes = pair_codes(ones, others)
    return (ones == others) | (nested[np.searchsorted(nested, codes)] == codes)
