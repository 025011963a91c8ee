"""The combiner behind `auto`: it weighs any number of learners on seeds that they did not see, and calibrates."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, group_max, group_sum
from ..candidates.keys import best_rival, outdone
from ..candidates.rivals import LocalRivals
from ..candidates.table import Candidates
from ..learners.lessons import BACKGROUND_SIZE, FEWEST_WITNESSES
from ..learners.protocol import Beliefs, Scores
from ..learners.regression import Lessons, fit, logit, sigmoid
from ..learners.thresholds import Thresholds
from .combiner import Verdict

# Weaker statements add nothing to a fact, however many there are.
FAINTEST_EVIDENCE = 0.15
# Statements of one fact are far from independent, so the rest count for little beside the best.
WORTH_OF_REPEATS = 0.3
TUNE = dict(off=-0.4, ct=0.85, qt=0.97, qs=0.85, sd=1.4, mix=0.3, floor=0.2, top=0, w0=0.4)


@dataclass(frozen=True, kw_only=True)
class AutoSettings(Thresholds):
    promote_at: float = 0.7
    min_confidence: float = 0.5
    max_parsed: int = 15_000  # statements; 0 turns the path learner off

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("max_parsed", least=0)


@dataclass(frozen=True, kw_only=True)
class Stack:
    """Confidence is the sigmoid of `intercept` plus each learner's odds times its `weights`."""

    name: ClassVar[str] = "stack"

    promote_at: float
    min_confidence: float
    # A key that was only inferred never removes a fact that has a statement this sure.
    sure_despite_key: float = 1.1
    weights: Mapping[str, Sequence[float]] | None = None
    intercept: float = 0.0
    exclusive_argument: int | None = None
    offset: float = 0.0

    def refit(self, scores: Mapping[str, Scores], candidates: Candidates, beliefs: Beliefs) -> Self:
        if beliefs.key is not None:
            return replace(self, weights=dict.fromkeys(scores, (1 / len(scores),) * 2), offset=TUNE["off"])
        held_out = np.hstack([one.held_out_odds for one in scores.values()])
        counts = next(iter(scores.values())).candidates > 0
        weight = counts / np.sqrt(np.bincount(candidates.fact)[candidates.fact])
        is_given = (beliefs.true & beliefs.given)[candidates.fact]
        seeds = weight * is_given
        rest = weight * ~is_given * (np.arange(len(weight)) % (len(weight) // BACKGROUND_SIZE + 1) == 0)
        lessons = Lessons.certain(seeds, rest * seeds.sum() / max(rest.sum(), 1e-9))
        expected, penalty = np.tile([0.7, TUNE["w0"]], len(scores)), np.tile([30.0, 3.0], len(scores))
        weights = fit(csr_array(held_out), lessons, expected, penalty, 0.0)[0].clip(0)
        z = np.hstack([one.odds for one in scores.values()]) @ weights
        hz = (held_out @ weights)[seeds > 0]
        ww = seeds[seeds > 0]
        mean = np.average(hz, weights=ww)
        sd = np.average((hz - mean) ** 2, weights=ww) ** 0.5
        b1 = logit(TUNE["ct"]) - (
            np.quantile(z[~is_given], TUNE["qt"])
            if not TUNE["top"]
            else np.quantile(hz, TUNE["qs"], weights=ww, method="inverted_cdf")
        )
        b2 = TUNE["sd"] * sd - mean
        stack = replace(
            self,
            weights=dict(zip(scores, weights.reshape(-1, 2).tolist(), strict=True)),
            intercept=float(b1),
            offset=float(min((1 - TUNE["mix"]) * (b2 - b1), -logit(TUNE["floor"]))),
        )
        return replace(stack, exclusive_argument=LocalRivals(candidates).exclusive_argument(stack._confidence(scores)))

    def _confidence(self, scores: Mapping[str, Scores], offset: float = 0) -> Floats:
        odds = sum(scores[name].odds @ np.array(weights) for name, weights in self.weights.items())
        return sigmoid(odds + self.intercept + offset) * (next(iter(scores.values())).candidates > 0)

    def combine(self, scores: Mapping[str, Scores], candidates: Candidates, key: int | None) -> Verdict:
        evidence = self._confidence(scores)
        shown = self._confidence(scores, self.offset)
        if key is None:
            own, best = LocalRivals(candidates).compare(evidence, self.exclusive_argument or 0)
            facts = _pooled(shown * own / best.clip(1e-9), candidates)
        else:
            facts = self._one_value_each(shown, candidates, key)
        return Verdict(
            evidence, facts, (facts > 0) & (facts >= min(self.promote_at, np.sort(facts)[-FEWEST_WITNESSES:][0]))
        )

    def _one_value_each(self, statements: Floats, candidates: Candidates, key: int) -> Floats:
        facts = _pooled(statements, candidates)
        strength = facts + 1e-9 * np.log1p(np.bincount(candidates.fact))
        is_best = strength > best_rival(candidates, key, facts > FAINTEST_EVIDENCE, strength)
        facts *= is_best | (group_max(statements, candidates.fact, len(facts)) >= self.sure_despite_key)
        return facts * ~outdone(candidates, key, facts >= self.min_confidence)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data)


def _pooled(statements: Floats, candidates: Candidates) -> Floats:
    """Return each fact's confidence: that of its best statement, raised a little by the others."""
    size = len(candidates.facts)
    best = group_max(statements, candidates.fact, size)
    surprise = -np.log1p(-statements.clip(0, 0.999)) * (statements > FAINTEST_EVIDENCE)
    others = group_sum(surprise, candidates.fact, size) - group_max(surprise, candidates.fact, size)
    return 1 - (1 - best) * (1 + others.clip(0)) ** -WORTH_OF_REPEATS
