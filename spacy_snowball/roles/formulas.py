"""The measures by which patterns are ranked. Each takes arrays of counts, with one entry for each pattern."""

import numpy as np

from ..arrays import Floats


def rlogf(relevant: Floats, total: Floats) -> Floats:
    """Return (r/n)·log2(r), for r of n extractions in relevant texts (Riloff 1996); 0 where r is at most 1."""
    return relevant / np.maximum(total, 1) * np.log2(np.maximum(relevant, 1))


def affinity(in_class: Floats, total: Floats) -> Floats:
    """Return a pattern's semantic affinity for a class (Patwardhan and Riloff 2006): RlogF, by class."""
    return rlogf(in_class, total)


def pmi(together: Floats, alone: Floats, seeded: float, sentences: int) -> Floats:
    """Return log2 of how much more often than by chance a pattern shares a sentence with a known one."""
    with np.errstate(divide="ignore"):
        return np.log2(sentences * together / np.maximum(alone * seeded, 1))


def excess(relevant: Floats, total: Floats, base_rate: float, prior: float) -> Floats:
    """Return how far r/n lies from the base rate towards 1, after adding `prior` extractions at the base rate."""
    rate = (relevant + prior * base_rate) / (total + prior)
    return np.maximum(rate - base_rate, 0) / ((1 - base_rate) or 1)
