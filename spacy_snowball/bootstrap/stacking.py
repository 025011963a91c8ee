"""The combiner behind `auto`: it weighs any number of learners, and pools statements into facts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats, group_max, group_sum
from ..candidates.keys import best_rival, outdone
from ..candidates.rivals import LocalRivals, mirrors, right_way_round
from ..candidates.table import Candidates
from ..learners.lessons_with_key import FEWEST_WITNESSES, OPTIMISM
from ..learners.protocol import Beliefs, Scores
from ..learners.regression import sigmoid
from ..learners.thresholds import Thresholds
from .calibration import calibrate
from .combiner import Verdict

# Weaker statements add nothing to a fact, however many there are.
FAINTEST_EVIDENCE = 0.15
# Statements of one fact are far from independent, so the rest count for little beside the best.
WORTH_OF_REPEATS = 0.3
# Without a key, a fact whose many statements average less than this probably owes its best one to chance.
USUAL_MEAN = 0.2


@dataclass(frozen=True, kw_only=True)
class AutoSettings(Thresholds):
    promote_at: float = 0.6
    min_confidence: float = 0.4
    max_parsed: int = 15_000  # statements; 0 turns the path learner off

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("max_parsed", least=0)


@dataclass(frozen=True, kw_only=True)
class Stack:
    """A statement's confidence is the sigmoid of `intercept` plus each learner's odds times its `weights`."""

    name: ClassVar[str] = "stack"

    promote_at: float
    min_confidence: float
    # A key that was only inferred may be wrong, so it spares a second value that is stated as clearly as the first.
    key_is_certain: bool = True
    weights: Mapping[str, Sequence[float]] = field(default_factory=dict)
    intercept: float = 0.0
    base_rate: float | None = None

    def refit(self, scores: Mapping[str, Scores], candidates: Candidates, beliefs: Beliefs) -> Self:
        if beliefs.key is not None:  # Each learner already estimates how often other documents agree.
            return replace(self, weights=dict.fromkeys(scores, (1 / len(scores),) * 2))
        weights, intercept, base_rate = calibrate(list(scores.values()), candidates, beliefs, self.base_rate)
        by_learner = dict(zip(scores, weights.tolist(), strict=True))
        return replace(self, weights=by_learner, intercept=intercept, base_rate=base_rate)

    def combine(self, scores: Mapping[str, Scores], candidates: Candidates, key: int | None) -> Verdict:
        statements = self._confidence(scores, 0 if key is None else -OPTIMISM)
        support = statements
        if ((mirror := mirrors(candidates.facts)) >= 0).any():
            statements *= right_way_round(statements, candidates)
            said = group_sum(statements**2, candidates.fact, len(mirror))
            support = statements * _share(said, np.maximum(said, np.append(said, 0)[mirror]))[candidates.fact]
        if key is None:
            own, best = LocalRivals(candidates).compare(statements)
            facts = _pooled(support * _share(own, best), candidates)
            mean = group_sum(statements, candidates.fact, len(facts)) / np.bincount(candidates.fact)
            facts *= (mean / USUAL_MEAN).clip(0, 1) ** (1 - 1 / np.bincount(candidates.fact))
        else:
            facts = self._one_value_each(support, candidates, key)
        promote_at = min(self.promote_at, np.sort(facts)[-FEWEST_WITNESSES:][0])
        return Verdict(statements, facts, facts >= max(promote_at, FAINTEST_EVIDENCE))

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data)

    def _confidence(self, scores: Mapping[str, Scores], shift: float = 0) -> Floats:
        odds = np.sum([scores[name].odds @ np.array(weights) for name, weights in self.weights.items()], axis=0)
        is_evidence = np.all([scores[name].candidates > 0 for name in self.weights], axis=0)
        return sigmoid(odds + self.intercept + shift) * is_evidence

    def _one_value_each(self, statements: Floats, candidates: Candidates, key: int) -> Floats:
        facts = _pooled(statements, candidates)
        strength = facts + 1e-9 * np.log1p(np.bincount(candidates.fact))
        is_best = strength > best_rival(candidates, key, facts > FAINTEST_EVIDENCE, strength)
        clearest = group_max(statements, candidates.fact, len(facts))
        share = _share(clearest, np.maximum(clearest, best_rival(candidates, key, is_best & (facts > 0), clearest)))
        facts = np.where(is_best, facts, 0 if self.key_is_certain else clearest * share**2)
        return facts * ~outdone(candidates, key, facts >= self.min_confidence)


def _share(part: Floats, whole: Floats) -> Floats:
    return part / whole.clip(1e-12)


def _pooled(statements: Floats, candidates: Candidates) -> Floats:
    """Return each fact's confidence: that of its best statement, raised a little by the others."""
    size = len(candidates.facts)
    best = group_max(statements, candidates.fact, size)
    surprise = -np.log1p(-statements.clip(0, 0.999)) * (statements > FAINTEST_EVIDENCE)
    others = group_sum(surprise, candidates.fact, size) - group_max(surprise, candidates.fact, size)
    return 1 - (1 - best) * (1 + others.clip(0)) ** -WORTH_OF_REPEATS
