"""The combiner behind `auto`: it pools statements into rows, and lets rows that exclude each other compete."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from pydantic import NonNegativeFloat

from ... import registry
from ...arrays import Floats, group_max, group_sum
from ...config import Share
from ...logistic import sigmoid
from ..combine import Combiner, Predictions
from ..constraints import LocalRivals, best_rival, mirrors, outdone, right_way_round
from ..learners.base import Scores, Thresholds
from ..statements import Statements

# Weaker statements add nothing to a fact, however many there are.
FAINTEST_EVIDENCE = 0.15
# Without a key, a fact whose many statements have a mean square under this owes its best one to chance.
USUAL_MEAN = 0.1


@registry.combiners("spacy_snowball.rows.v1")
class RowPooling(Thresholds, Combiner):
    """A statement's log-odds are the mean of its learners'."""

    min_confidence: Share = 0.5
    worth_of_repeats: NonNegativeFloat = 0.25
    rivalry: NonNegativeFloat = 0.5
    # A key that was only inferred may be wrong, so it spares a second value that is stated as clearly as the first.
    key_is_certain: bool = True

    @property
    def threshold(self) -> float:
        return self.min_confidence

    def start(self, thresholds: Mapping[str, Thresholds], key_is_certain: bool) -> Self:
        return self.model_copy(update={"key_is_certain": key_is_certain})

    def combine(self, scores: Mapping[str, Scores], statements: Statements, key: int | None) -> Predictions:
        is_evidence = np.all([one.probability > 0 for one in scores.values()], axis=0)
        log_odds = np.mean([one.log_odds for one in scores.values()], axis=0)
        if statements.verdicts:
            log_odds = statements.verdicts.joined(log_odds)
        support = confidence = sigmoid(log_odds) * is_evidence
        if ((mirror := mirrors(statements.facts)) >= 0).any():
            confidence = confidence * right_way_round(confidence, statements)
            said = group_sum(confidence**2, statements.fact, len(mirror))
            support = confidence * _share(said, np.maximum(said, np.append(said, 0)[mirror]))[statements.fact]
        if key is None:
            own, best = LocalRivals(statements).compare(confidence)
            facts = self._pooled(support * _share(own, best) ** self.rivalry, statements)
            repeats = np.bincount(statements.fact)
            mean = group_sum(confidence**2, statements.fact, len(facts)) / repeats
            facts *= (mean / USUAL_MEAN).clip(0, 1) ** (1 - 1 / repeats)
        else:
            facts = self._one_value_each(support, statements, key)
        return Predictions(confidence, facts, facts >= self.promote_at)

    def _one_value_each(self, confidence: Floats, statements: Statements, key: int) -> Floats:
        facts = self._pooled(confidence, statements)
        strength = facts + 1e-9 * np.log1p(np.bincount(statements.fact))
        is_best = strength > best_rival(statements, key, facts > FAINTEST_EVIDENCE, strength)
        clearest = group_max(confidence, statements.fact, len(facts))
        share = _share(clearest, np.maximum(clearest, best_rival(statements, key, is_best & (facts > 0), clearest)))
        facts = np.where(is_best, facts, 0 if self.key_is_certain else clearest * share**2)
        return facts * ~outdone(statements, key, facts >= self.min_confidence)

    def _pooled(self, confidence: Floats, statements: Statements) -> Floats:
        """Return each fact's confidence: that of its best statement, raised a little by the others."""
        size = len(statements.facts)
        best = group_max(confidence, statements.fact, size)
        surprise = -np.log1p(-confidence.clip(0, 0.999)) * (confidence > FAINTEST_EVIDENCE)
        others = group_sum(surprise, statements.fact, size) - group_max(surprise, statements.fact, size)
        return 1 - (1 - best) * (1 + others.clip(0)) ** -self.worth_of_repeats


def _share(part: Floats, whole: Floats) -> Floats:
    return part / whole.clip(1e-12)
