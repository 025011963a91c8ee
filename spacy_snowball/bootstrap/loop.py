"""Learn from what is believed, believe what is sure, and go round again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Bools, Floats, Ints, group_sum
from ..candidates.keys import best_rival, contradicted
from ..candidates.table import Candidates
from ..errors import SnowballError
from ..learners.protocol import Beliefs, Learner, Scorer, Scores
from .combiner import Combiner, Verdict

# The loop does not stop while a round moves the statements' confidences by more than this share of their sum.
SETTLED = 0.1


@dataclass(frozen=True, slots=True, kw_only=True)
class LoopSettings:
    """`max_rounds` is a safety net: the loop stops by itself when a round finds next to nothing."""

    max_rounds: int = 10
    # Without a key nothing can check a find, so finds of finds are not learned from.
    max_rounds_without_key: int = 2
    # A round that adds less than this share of what is believed is the last.
    min_gain: float = 0.02
    # Without a key, this many unknown facts stand in as false for each true one.
    negatives_per_fact: int = 5

    def __post_init__(self) -> None:
        if (
            min(self.max_rounds, self.max_rounds_without_key) < 1
            or self.negatives_per_fact < 0
            or not 0 <= self.min_gain <= 1
        ):
            raise SnowballError(f"max_rounds must be positive, min_gain a share and no count negative: {self}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Given:
    """The user's word. The masks are (facts,); see `Beliefs`."""

    true: Bools
    false: Bools
    answered: Bools
    patterns: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Strategy:
    """Some learners, by name, and how they are combined."""

    learners: Mapping[str, Learner]
    combiner: Combiner


@dataclass(frozen=True, slots=True)
class Step:
    """What one round learned, and from what."""

    beliefs: Beliefs
    scorers: Mapping[str, Scorer]
    scores: Mapping[str, Scores]
    combiner: Combiner
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Gain:
    """The facts that one round believed for the first time, and the totals after it."""

    facts: Ints
    patterns: int
    believed: int


@dataclass(frozen=True, slots=True)
class Bootstrapped:
    """The last round, and the way there."""

    last: Step
    gains: list[Gain]
    stopped: str


def bootstrap(
    candidates: Candidates, strategy: Strategy, given: Given, key: int | None, settings: LoopSettings
) -> Bootstrapped:
    """Grow the facts that the user calls `true`. Each round decides afresh, so an early mistake can be dropped."""
    true, false = given.true, given.false
    believed, ever_believed = true, true.copy()
    evidence = np.zeros(len(candidates))
    gains = []
    limit = min(settings.max_rounds, settings.max_rounds_without_key) if key is None else settings.max_rounds
    stopped = f"it reached the limit of {limit} rounds" + (", as no key checks its finds" if key is None else "")
    for _ in range(limit):
        doubted = false | _presumed_false(candidates, believed, key, settings)
        beliefs = Beliefs(
            true=believed,
            false=doubted,
            given=true | false,
            key=key,
            evidence=evidence,
            answered=given.answered,
            patterns=given.patterns,
        )
        step = _learn_once(candidates, strategy, beliefs)
        strategy = replace(strategy, combiner=step.combiner)
        believed, evidence = _next_beliefs(candidates, step.verdict, true, false, key), step.verdict.candidates
        new = np.flatnonzero(believed & ~ever_believed)
        ever_believed |= believed
        gains.append(Gain(new, sum(len(scorer.patterns) for scorer in step.scorers.values()), int(believed.sum())))
        # New wordings gain ground for a few rounds before any of their facts is sure.
        is_settled = np.abs(evidence - beliefs.evidence).sum() <= SETTLED * evidence.sum()
        if len(new) <= settings.min_gain * believed.sum() and (is_settled or not believed[~true].any()):
            stopped = f"round {len(gains)} found " + (f"only {len(new)} more" if len(new) else "nothing more")
            stopped += " sure enough to learn from"
            break
    return Bootstrapped(step, gains, stopped)


def _learn_once(candidates: Candidates, strategy: Strategy, beliefs: Beliefs) -> Step:
    lessons = {name: learner.learn(beliefs) for name, learner in strategy.learners.items()}
    scores = {name: lesson[1] for name, lesson in lessons.items()}
    combiner = strategy.combiner.refit(scores, candidates, beliefs)
    scorers = {name: lesson[0] for name, lesson in lessons.items()}
    return Step(beliefs, scorers, scores, combiner, combiner.combine(scores, candidates, beliefs.key))


def _next_beliefs(candidates: Candidates, verdict: Verdict, true: Bools, false: Bools, key: int | None) -> Bools:
    believed = true | (verdict.promoted & ~false)
    if key is None:
        return believed
    strength = fact_strength(candidates, verdict) + 2 * true
    return true | (believed & (strength > best_rival(candidates, key, believed, strength)))


def fact_strength(candidates: Candidates, verdict: Verdict) -> Floats:
    """Return the facts' confidence, with ties broken by how much is said for each."""
    said = group_sum(verdict.candidates, candidates.fact, len(candidates.facts))
    return verdict.facts + 1e-9 * np.log1p(said)


def _presumed_false(candidates: Candidates, believed: Bools, key: int | None, settings: LoopSettings) -> Bools:
    if key is not None:
        return contradicted(candidates, key, believed)
    unknown = np.flatnonzero(~believed)
    sample = np.random.default_rng(0).permutation(unknown)[: settings.negatives_per_fact * believed.sum()]
    return np.isin(np.arange(len(believed)), sample)
