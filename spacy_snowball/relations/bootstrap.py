"""Learn from what is believed, believe what is sure, and go round again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from ..arrays import Bools, Ints, group_sum
from ..config import Settings, Share
from ..result import Round
from .combine import Combiner, Predictions
from .constraints import best_rival, contradicted
from .learners.base import Learner, RoundState, Scorer, Scores
from .statements import Statements
from .supervision import Supervision

# The loop does not stop while a round moves the statements' confidences by more than this share of their sum.
SETTLED = 0.1


class LoopSettings(Settings):
    """`max_rounds` is a safety net: the loop stops by itself when a round finds next to nothing."""

    max_rounds: PositiveInt = 10
    # Without a key nothing can check a find, so finds of finds are not learned from.
    max_rounds_without_key: PositiveInt = 2
    # A round that adds less than this share of what is believed is the last.
    min_gain: Share = 0.02
    # Without a key, this many unknown facts stand in as false for each true one.
    negatives_per_fact: NonNegativeInt = 5


@dataclass(frozen=True, kw_only=True)
class FitResult:
    """What the last round learned, and the way there."""

    supervision: Supervision
    scorers: Mapping[str, Scorer]
    scores: Mapping[str, Scores]
    combiner: Combiner
    predictions: Predictions
    rounds: Sequence[Round]
    first_believed: Ints  # (facts,): the round; 0 for the user's own, and one past the last for those never believed
    notes: Mapping[str, str]


def bootstrap(
    statements: Statements,
    learners: Mapping[str, Learner],
    combiner: Combiner,
    supervision: Supervision,
    key: int | None,
    settings: LoopSettings,
) -> FitResult:
    """Grow the facts that the user calls true. Each round decides afresh, so an early mistake can be dropped."""
    true, false = supervision.true, supervision.false
    believed, first_believed, evidence = true, np.where(true, 0, -1), np.zeros(len(statements))
    rounds: list[Round] = []
    limit = min(settings.max_rounds, settings.max_rounds_without_key) if key is None else settings.max_rounds
    stopped = f"it reached the limit of {limit} rounds" + (", as no key checks its finds" if key is None else "")
    while len(rounds) < limit:
        state = RoundState(
            round=len(rounds),
            true=believed,
            false=false | _presumed_false(statements, believed, key, settings),
            given=true | false,
            key=key,
            evidence=evidence,
            answered=supervision.answered,
            patterns=supervision.patterns,
            verdicts=statements.verdicts,
        )
        scorers, scores = {}, {}
        for name, learner in learners.items():
            scorers[name], scores[name] = learner.learn(state)
        combiner = combiner.refit(scores, statements, state)
        predictions = combiner.combine(scores, statements, key)
        believed, evidence = _next_beliefs(statements, predictions, true, false, key), predictions.statements
        new = np.flatnonzero(believed & (first_believed < 0))
        first_believed[new] = len(rounds) + 1
        patterns = sum(len(scorer.patterns) for scorer in scorers.values())
        rounds.append(Round(patterns=patterns, promoted=len(new), believed=int(believed.sum())))
        # New wordings gain ground for a few rounds before any of their facts is sure.
        is_settled = np.abs(evidence - state.evidence).sum() <= SETTLED * evidence.sum()
        if len(new) <= settings.min_gain * believed.sum() and (is_settled or not believed[~true].any()):
            more = f"only {len(new)} more" if len(new) else "nothing more"
            stopped = f"round {len(rounds)} found {more} sure enough to learn from"
            break
    return FitResult(
        supervision=supervision,
        scorers=scorers,
        scores=scores,
        combiner=combiner,
        predictions=predictions,
        rounds=rounds,
        first_believed=np.where(first_believed < 0, len(rounds) + 1, first_believed),
        notes={"Stopped": stopped},
    )


def _next_beliefs(
    statements: Statements, predictions: Predictions, true: Bools, false: Bools, key: int | None
) -> Bools:
    believed = true | (predictions.promoted & ~false)
    if key is None:
        return believed
    said = group_sum(predictions.statements, statements.fact, len(statements.facts))
    strength = predictions.facts + 1e-9 * np.log1p(said) + 2 * true  # How much is said breaks ties.
    return true | (believed & (strength > best_rival(statements, key, believed, strength)))


def _presumed_false(statements: Statements, believed: Bools, key: int | None, settings: LoopSettings) -> Bools:
    if key is not None:
        return contradicted(statements, key, believed)
    unknown = np.flatnonzero(~believed)
    sample = np.random.default_rng(0).permutation(unknown)[: settings.negatives_per_fact * believed.sum()]
    return np.isin(np.arange(len(believed)), sample)
