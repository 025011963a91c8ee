"""Combiners under which each learner keeps its own thresholds (Agichtein, Eskin and Gravano 2000)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Bools, Floats
from ..candidates.keys import best_rival, contradicted
from ..candidates.table import Candidates
from ..learners.protocol import Beliefs, Scores
from ..learners.thresholds import Thresholds
from .combiner import Verdict


@dataclass(frozen=True)
class _Vote:
    thresholds: Mapping[str, Thresholds]  # by learner's name

    @property
    def min_confidence(self) -> float:
        return min(learner.min_confidence for learner in self.thresholds.values())

    def refit(self, scores: Mapping[str, Scores], candidates: Candidates, beliefs: Beliefs) -> Self:
        return self

    def to_data(self) -> dict[str, Any]:
        return {
            name: {"promote_at": learner.promote_at, "min_confidence": learner.min_confidence}
            for name, learner in self.thresholds.items()
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls({name: Thresholds(**values) for name, values in data.items()})

    def _ballots(self, scores: Mapping[str, Scores]) -> tuple[Floats, Floats, Bools, Bools]:
        """Return, a row to a learner: the scores of statements and of facts, the facts accepted, those promoted."""
        statements = np.array([scores[name].candidates for name in self.thresholds])
        facts = np.array([scores[name].facts for name in self.thresholds])
        accept_at = np.array([[learner.min_confidence] for learner in self.thresholds.values()])
        promote_at = np.array([[learner.promote_at] for learner in self.thresholds.values()])
        return statements, facts, (facts > 0) & (facts >= accept_at), (facts > 0) & (facts >= promote_at)


class Single(_Vote):
    """One learner's word stands."""

    name: ClassVar[str] = "single"

    def combine(self, scores: Mapping[str, Scores], candidates: Candidates, key: int | None) -> Verdict:
        (statements,), (facts,), _, (promoted,) = self._ballots(scores)
        return Verdict(statements, facts, promoted)


class Intersection(_Vote):
    """A fact must satisfy every learner, and has their mean confidence."""

    name: ClassVar[str] = "intersection"

    def combine(self, scores: Mapping[str, Scores], candidates: Candidates, key: int | None) -> Verdict:
        statements, facts, accepted, promoted = self._ballots(scores)
        agreed = np.logical_and.reduce(accepted)
        return Verdict(
            statements.mean(axis=0) * agreed[candidates.fact],
            facts.mean(axis=0) * agreed,
            np.logical_and.reduce(promoted),
        )


class Union(_Vote):
    """A fact must satisfy one learner, and has the best confidence. Where learners differ on a key, both lose."""

    name: ClassVar[str] = "union"

    def combine(self, scores: Mapping[str, Scores], candidates: Candidates, key: int | None) -> Verdict:
        statements, facts, accepted, promoted = self._ballots(scores)
        if key is not None:
            accepted &= ~_disputed(candidates, key, facts, accepted)
            promoted &= ~_disputed(candidates, key, facts, promoted)
        return Verdict(
            (statements * accepted[:, candidates.fact]).max(axis=0),
            (facts * accepted).max(axis=0),
            np.logical_or.reduce(promoted),
        )


def _disputed(candidates: Candidates, key: int, facts: Floats, passed: Bools) -> Bools:
    """Return the facts to whose key some learner gives another value as its best answer."""
    disputed = np.zeros(len(candidates.facts), dtype=bool)
    for confidence, chosen in zip(facts, passed, strict=True):
        answers = chosen & (confidence >= best_rival(candidates, key, chosen, confidence))
        disputed |= contradicted(candidates, key, answers)
    return disputed
