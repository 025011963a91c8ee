"""What a reader teaches the patterns, and which statements it should read for that."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array, hstack

from ...arrays import Bools, Floats, Ints, group_max
from ...logistic import WeightedLabels, fit_logistic, sigmoid
from ...progress import tracked
from ..reading import Reading
from ..statements import Statements, Verdicts
from .features import NAME, WORD
from .patterns import PatternTable
from .seeds import SeedFit
from .settings import PatternSettings

ROUND, SMALLEST_ROUND = 100, 4  # statements
# The reading stops when so many rounds running have each changed under this share of the rows.
QUIET_ROUNDS, FEW_CHANGES = 2, 0.01
# How far the verdicts may scale all that the seeds and the meaning's words suggest, and move the intercept.
SCALE_SPREAD, INTERCEPT_SPREAD = 0.25, 10
# Of a row that the reader has affirmed, another statement is worth so much less.
REPEAT_DISCOUNT = 0.7
MISTAKES = 0.05  # Even a sure reader is sometimes wrong, so no one verdict can pull far.


class Student:
    """A logistic regression on the verdicts, which starts from the seeds' weights and the meaning's words."""

    def __init__(self, table: PatternTable, seeds: SeedFit, stems: Sequence[str], settings: PatternSettings) -> None:
        self._table, self._settings = table, settings
        is_meant = np.isin(table.features, [f"{WORD}… {stem}* …" for stem in stems])
        self._leads = np.column_stack([seeds.weights, is_meant * settings.meaning_weight])
        led = table.matrix @ self._leads
        self._centre = led.mean(axis=0)
        self._led = led - self._centre
        self.first_guess = led.sum(axis=1) + seeds.intercept

    def fit(self, verdicts: Verdicts) -> tuple[Floats, float]:
        table, spread = self._table, self._settings.reader_spread
        read = np.flatnonzero(~np.isnan(verdicts.said))
        own = table.matrix[read]
        features = hstack(
            [own, csr_array(own[:, table.words] @ table.vectors), csr_array(self._led[read])], format="csr"
        )
        size, dimensions = len(table.spread), table.vectors.shape[1]
        spreads = [
            np.where(table.kinds == NAME, self._settings.spread, table.spread) * spread,
            np.full(dimensions, spread),
        ]
        with np.errstate(divide="ignore"):
            penalty = 1 / np.concatenate([*spreads, [SCALE_SPREAD] * 2])
        wrong = np.full(len(read), MISTAKES)
        fitted, intercept = fit_logistic(
            features,
            WeightedLabels.of(sigmoid(verdicts.said[read]))._replace(chance=wrong, reliability=1 - wrong),
            penalty,
            prior=np.append(np.zeros(size + dimensions), [1, 1]),
            intercept=(self.first_guess.mean(), 1 / INTERCEPT_SPREAD),
        )
        weights, shared, scales = np.split(fitted, [size, size + dimensions])
        weights[table.words] += table.vectors @ shared
        return weights + self._leads @ scales, intercept - float(self._centre @ scales)

    def study(self, reading: Reading, statements: Statements, counts: Bools) -> None:
        """Have the reader read, a round at a time, until its questions are spent or the table stands still."""
        log_odds, fact, size = self.first_guess, statements.fact, len(statements.facts)
        lots = np.random.default_rng(0).gumbel(size=len(fact))
        accepted, quiet = np.zeros(size, dtype=bool), 0
        for _ in tracked(count(), "Reading"):
            verdicts, unread = reading.verdicts, np.flatnonzero(counts & ~reading.is_read)
            if quiet == QUIET_ROUNDS or reading.affordable < SMALLEST_ROUND or not len(unread):
                break
            affirmed = group_max(np.nan_to_num(sigmoid(verdicts.said)), fact, size)[fact]
            odds = log_odds + verdicts.misfit
            # The log of p(1 - p): a verdict teaches most where the patterns are in doubt.
            worth = -np.logaddexp(0, -odds) - np.logaddexp(0, odds) + np.log1p(-REPEAT_DISCOUNT * affirmed)
            reading.read(_chosen(unread, worth, lots, min(ROUND, reading.affordable)))
            reading.drop_idle_checks()
            weights, intercept = self.fit(reading.verdicts)
            log_odds = self._table.matrix @ weights + intercept
            before, accepted = accepted, group_max(counts & (reading.verdicts.joined(log_odds) > 0), fact, size) > 0
            quiet = quiet + 1 if (before != accepted).sum() < FEW_CHANGES * accepted.sum() else 0


def _chosen(unread: Ints, worth: Floats, lots: Floats, size: int) -> Ints:
    """Take the worthiest half, and draw the others by worth, which reaches each wording as it carries rows."""
    by_worth = unread[np.argsort(-worth[unread], kind="stable")]
    best, rest = np.split(by_worth, [size // 2])
    return np.append(best, rest[np.argsort(-(worth + lots)[rest], kind="stable")[: size - len(best)]])
