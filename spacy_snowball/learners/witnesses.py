"""Find, for each statement, another that can speak for or against it."""

import numpy as np

from ..arrays import Bools, Floats, Ints, best_in_group
from ..candidates.context import Context
from ..candidates.table import Candidates

BACKGROUND_SIZE = 4000
# A tiny corpus may hold little but true statements, so we imagine this many more, which resemble nothing.
IMAGINED = 20


class Witnesses:
    """Statements that begin alike are one wording. They cannot confirm each other, or patterns would drift."""

    def __init__(self, candidates: Candidates) -> None:
        numbers: dict[tuple[object, ...], int] = {}
        ends = map(_wording, candidates.contexts)
        self.wording = np.array([numbers.setdefault(end, len(numbers)) for end in ends], int)[candidates.context]
        self._document = candidates.document

    def find(self, evidence: Floats, groups: Ints, least: float, *, other_document: bool) -> Ints:
        """Return, for each statement, the surest one of its group in another wording, or -1."""
        size = groups.max() + 1
        sure = np.flatnonzero((evidence >= least) & (evidence > 0))
        best = best_in_group(evidence, groups, size, sure)[groups]
        alike = (self.wording == self.wording[best]) | (other_document & (self._document == self._document[best]))
        return np.where(alike, best_in_group(evidence, groups, size, sure[~alike[sure]])[groups], best)


def _wording(context: Context) -> tuple[object, ...]:
    """A comma begins all sorts of wordings, so then the ending counts too."""
    first = context.middle.partition(" ")[0]
    return context.order, first, context.core.rpartition(" ")[2] if first == "," else ""


def background(size: int) -> Bools:
    """Mark a fixed sample of statements, to stand for all."""
    return np.random.default_rng(0).random(size) * size < BACKGROUND_SIZE
