"""What a key implies: a fact whose key is known with another value is false."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, number_rows
from .table import Candidates


def rivalry(candidates: Candidates, key: int, among: Bools) -> csr_array:
    """Return a (facts, facts) matrix that marks, for each fact, those `among` the chosen that contradict it.

    Two facts contradict each other if they share the key and differ in a value, unless one value contains the other.
    """
    facts = candidates.facts
    chosen = np.flatnonzero(among)
    chosen = chosen[np.argsort(facts[chosen, key], kind="stable")]
    first = np.searchsorted(facts[chosen, key], facts[:, key], side="left")
    count = np.searchsorted(facts[chosen, key], facts[:, key], side="right") - first
    one = np.repeat(np.arange(len(facts)), count)
    other = chosen[np.arange(len(one)) - np.repeat(np.cumsum(count) - count - first, count)]
    differ = ~compatible(candidates, facts[one], facts[other]).all(axis=1)
    return csr_array((np.ones(differ.sum()), (one[differ], other[differ])), shape=(len(facts), len(facts)))


def compatible(candidates: Candidates, ones: np.ndarray, others: np.ndarray) -> Bools:
    """Say, entity by entity, whether two arrays name the same thing, or a place and its container."""
    inner, outer = candidates.containment.T.astype(np.int64)
    nested = np.concatenate([inner << 32 | outer, outer << 32 | inner])
    return (ones == others) | np.isin(ones.astype(np.int64) << 32 | others, nested)


def contradicted(candidates: Candidates, key: int, true: Bools) -> Bools:
    """Return the facts that contradict a true one."""
    return (np.diff(rivalry(candidates, key, true).indptr) > 0) & ~true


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


def best_rival(candidates: Candidates, key: int, among: Bools, strength: Floats) -> Floats:
    """Return, for each fact, the greatest strength of a chosen fact that contradicts it, or 0."""
    rivals = rivalry(candidates, key, among)
    rivals.data = strength[rivals.indices]
    return rivals.max(axis=1).toarray() if rivals.shape[0] else np.zeros(0)
