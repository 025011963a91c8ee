"""Decide whether an argument has only one value, by whether documents agree on it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, best_in_group
from .constraints import compatible, strongest_rival
from .statements import Statements

# The surest statements are compared, as long as they give this many names a second opinion.
# With fewer, a handful of much-told stories would pass for a rule, and their witnesses would confirm any wording.
SURE, ENOUGH_NAMES = 0.55, 40
# In a small corpus fewer will do, if they are this share of all its names.
FEWEST_NAMES, FAIR_SHARE = 25, 0.15
MIN_AGREEMENT = 0.75


class KeyChoice(NamedTuple):
    key: int | None
    reason: str


def contradicting(statements: Statements, key: int, true: Bools) -> tuple[int, int] | None:
    """Return two of the true facts that give one key different values, if there are any."""
    rival = strongest_rival(statements, key, true)
    return next(((one, int(rival[one])) for one in np.flatnonzero(true & (rival >= 0)).tolist()), None)


def choose_key(
    statements: Statements, seeds: Bools, columns: tuple[str, ...], learn: Callable[[int], Floats]
) -> KeyChoice:
    """Suppose each argument the key in turn, `learn` each statement's confidence so, and see if documents agree."""
    findings = []
    for key, column in enumerate(columns[:2]):
        if contradicting(statements, key, seeds):
            findings.append(f"the seeds give one {column} several values")
            continue
        agreeing, compared = agreement(statements, key, learn(key))
        finding = f"documents agree on {agreeing:,} of {compared:,} that recur"
        needed = np.clip(FAIR_SHARE * len(np.unique(statements.facts[:, key])), FEWEST_NAMES, ENOUGH_NAMES)
        # One standard error is allowed, or the luck of the seeds would decide for a key that is near the line.
        allowance = np.sqrt(compared * MIN_AGREEMENT * (1 - MIN_AGREEMENT))
        if compared >= needed and agreeing + allowance >= MIN_AGREEMENT * compared:
            return KeyChoice(key, f"{column}, as {finding}; a second value is kept only if as clearly stated")
        findings.append(f"for {column}, {finding if compared >= needed else 'too few recur to tell'}")
    return KeyChoice(None, f"none, so every value is kept: {'; '.join(findings)}")


def agreement(statements: Statements, key: int, confidence: Floats) -> tuple[int, int]:
    """Of the keys with sure statements in two documents, count those whose values do not conflict, and all."""
    facts = statements.facts[statements.fact]
    keys, size = facts[:, key], facts.max() + 1
    stated = np.flatnonzero(confidence > 0)
    best = best_in_group(confidence, keys, size, stated)
    elsewhere = stated[statements.document[stated] != statements.document[best[keys[stated]]]]
    second = best_in_group(confidence, keys, size, elsewhere)
    second = second[second >= 0]
    second = second[np.argsort(-confidence[second], kind="stable")]
    sure = confidence[second] >= min(SURE, confidence.max(initial=0) / 2)
    second = second[: max((confidence[second] >= SURE).sum(), min(ENOUGH_NAMES, sure.sum()))]
    return int(compatible(statements, facts[second], facts[best[keys[second]]]).all(axis=1).sum()), len(second)
