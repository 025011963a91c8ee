"""Estimate precision from a random sample that the user judges."""

import hashlib
import math
from collections.abc import Sequence
from statistics import NormalDist

from .outcome import Row

Z_95 = NormalDist().inv_cdf(0.975)


def draw_sample(rows: Sequence[Row], size: int, seed: int) -> list[Row]:
    """Return random rows.

    Each row draws its lot from its own cells. So a larger sample extends a smaller one, and most of a sample, with
    the work of judging it, outlives a change to the table.
    """
    return sorted(rows, key=lambda row: hashlib.sha256(ascii((seed, row.cells)).encode()).digest())[:size]


def wilson_interval(right: int, judged: int) -> tuple[float, float]:
    """Return the 95% interval of a share (Wilson 1927)."""
    centre = (right + Z_95**2 / 2) / (judged + Z_95**2)
    margin = Z_95 * math.sqrt(right * (judged - right) / judged + Z_95**2 / 4) / (judged + Z_95**2)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)
