"""What other documents teach. No statement is judged by itself or by its like."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints, best_in_group, first_of_each, number_rows, numbered
from ...logistic import WeightedLabels
from ..constraints import compatible
from ..keys import ENOUGH_NAMES
from ..statements import Context, Statements
from .settings import PatternSettings

# A subject's chance meetings, and each estimate of a rate, are smoothed with so many made-up ones.
SMOOTHING = 3.0
# A witness speaks for a fact if the subject has none that is much surer.
NEARLY_AS_SURE = 0.8
TELLING_SILENCE = 1 / 3


class Witnesses:
    """A subject is the key's entity, or else a whole row. Statements that begin alike are one wording."""

    def __init__(self, statements: Statements, key: int | None, settings: PatternSettings) -> None:
        self._table, self._settings = statements, settings
        self._fewest_members = ENOUGH_NAMES if key is None else 0
        self._wording, self._lead = (_numbered(statements, name) for name in (_wording, partial(_lead, key or 0)))
        self._subject = subject = statements.fact if key is None else statements.facts[statements.fact, key]
        _, value = number_rows(np.delete(statements.facts, key or 0, axis=1))
        self._popularity = (np.bincount(value)[value] / len(value))[statements.fact]
        self._value = value[statements.fact]
        # Neither one much-repeated wording nor one much-discussed subject may outvote the rest.
        _, repeated = number_rows(np.column_stack([subject, self._wording]))
        weight = np.bincount(repeated)[repeated] ** -0.5
        self._weight = weight / np.sqrt(np.bincount(subject, weight)[subject])

    def on_values(self, evidence: Floats) -> WeightedLabels:
        """Confirm the statements that agree with their subject's surest witness, and refute those that differ."""
        table, least = self._table, self._settings.min_witness
        believed, evidence = evidence, evidence * (1 - self._own_habit)
        witness, of_fact = (self._find(evidence, groups, least) for groups in (self._subject, table.fact))
        agrees = (of_fact >= 0) & (evidence[of_fact] >= NEARLY_AS_SURE * evidence[witness])
        # A place and its container neither agree nor differ.
        differs = (witness >= 0) & ~agrees
        own, theirs = table.facts[table.fact[differs]], table.facts[table.fact[witness[differs]]]
        differs[differs] = ~compatible(table, own, theirs).all(axis=1)
        weight = self._weight * evidence[witness] ** 2 * (agrees | differs)
        # Witnesses repeat each other's mistakes, so all of them together can weigh only so much against the seeds.
        weight *= min(1, self._settings.most_witnessed / max(weight.sum(), 1e-9))
        chance = np.maximum(self._chance(believed, witness), self._habit(witness))
        return WeightedLabels(weight * agrees, weight * differs, chance, (1 + evidence[witness]) / 2)

    def on_subjects(self, evidence: Floats, anchors: Bools) -> WeightedLabels:
        """Confirm the statements whose subject other documents put in the relation at all.

        An analyst is never called a chief executive, however often quoted. How often a true subject would be is
        measured on the `anchors`, for subjects that are about as often in the news.
        """
        is_member = self._find(np.maximum(evidence, anchors), self._subject, self._settings.min_member) >= 0
        elsewhere = np.bincount(self._subject[first_of_each(self._subject, self._table.document)])[self._subject] - 1
        fame, weight = np.log2(elsewhere + 0.5).round().clip(0).astype(int), self._weight * (elsewhere > 0)
        # No statement is its own witness, so where the anchors have a single wording, other believed ones must show it.
        rates = [
            np.bincount(fame, weight * believed * is_member) / (np.bincount(fame, weight * believed) + SMOOTHING)
            for believed in (anchors, evidence >= 0.5)
        ]
        would_show = np.maximum.accumulate(np.max(rates, axis=0)).clip(max=0.98)[fame]
        # Where a true subject would seldom show, silence is too faint a sign to outweigh how wordings differ by chance.
        weight = weight * np.sqrt(evidence) * (would_show >= TELLING_SILENCE)
        # A few much-told stories show nothing about a wording.
        weight *= len(np.unique(self._subject[is_member])) >= self._fewest_members
        is_member |= anchors  # by their own word
        return WeightedLabels(weight * is_member, weight * ~is_member, np.full(len(weight), 1e-3), would_show)

    def _find(self, evidence: Floats, groups: Ints, least: float) -> Ints:
        """Return, for each statement, the surest one of its group in another document and wording, or -1."""
        size, document = groups.max() + 1, self._table.document
        sure = np.flatnonzero((evidence >= least) & (evidence > 0))
        best = best_in_group(evidence, groups, size, sure)[groups]
        alike = (self._wording == self._wording[best]) | (document == document[best])
        return np.where(alike, best_in_group(evidence, groups, size, sure[~alike[sure]])[groups], best)

    def _chance(self, evidence: Floats, witness: Ints) -> Floats:
        """Estimate how often each subject meets the same value in other sentences, which do not state the relation.

        A firm and its home country meet in all sorts of sentences, so that one more says little for its wording.
        """
        idle = 1 - evidence
        excluded = idle + idle[witness] * (witness >= 0)
        with_value, with_any = (
            (np.bincount(groups, idle)[groups] - excluded).clip(0) for groups in (self._table.fact, self._subject)
        )
        share = (with_value + SMOOTHING * self._popularity) / (with_any + SMOOTHING)
        return (self._settings.clumping * share).clip(1e-3, 0.9)

    def _habit(self, witness: Ints) -> Floats:
        """Return how often each statement's wording gives its witness's value to other subjects.

        "In the" mostly comes before one country, so it is a poor witness for that, and agrees with others by chance.
        """
        counts = self._values_by_lead
        others = counts[self._lead, self._value[witness]] - (self._value == self._value[witness])
        return others / (counts.sum(axis=1)[self._lead] + SMOOTHING)

    @cached_property
    def _own_habit(self) -> Floats:
        return self._habit(np.arange(len(self._lead)))

    @cached_property
    def _values_by_lead(self) -> csr_array:
        once = first_of_each(self._lead, self._table.fact)
        return csr_array((np.ones(len(once)), (self._lead[once], self._value[once])))


def _numbered(statements: Statements, name: Callable[[Context], Hashable]) -> Ints:
    return numbered(map(name, statements.contexts))[statements.context]


def _lead(key: int, context: Context) -> Hashable:
    """Return the terms on either side of the value."""
    if context.order[0] == key:
        return True, context.core.rpartition(" ")[2]
    return False, context.left.rpartition(" ")[2], context.core.partition(" ")[0]


def _wording(context: Context) -> tuple[object, ...]:
    """A comma begins all sorts of wordings, so then the ending counts too."""
    first = context.middle.partition(" ")[0]
    return context.order, first, context.core.rpartition(" ")[2] if first == "," else ""
