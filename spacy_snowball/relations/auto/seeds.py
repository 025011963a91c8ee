"""What the seeds alone teach: how their statements differ from all statements, and how far to trust that."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints, first_of_each, group_max
from ..statements import Statements, slot
from .features import NAME
from .patterns import PatternTable
from .settings import PatternSettings

CLEAREST_SHARE = 0.05  # of the relation's statements
FOLDS = 5
FEW_REPEATS = 3  # in the summed worth of one seed's statements
# In a tiny corpus the bar lies this far from the seeds' wording towards the rest, on a slope of at most this.
SHARE_OF_GAP, STEEPEST, LEAST_AGREEMENT = 2 / 3, 3, 0.2
# A tiny corpus may hold little but true statements, so we imagine this many more, which resemble nothing.
IMAGINED = 20
# Even a seed's only statement may not state the relation.
MOST_STATING = 0.95
# A word in the names counts if this share of the seeds has it, and for no more than this lift.
NAMED_SHARE, MOST_LIFT = 0.2, 8


class SeedFit(NamedTuple):
    """A statement's log-odds are the sum of its `weights`, plus the `intercept`. The arrays are (statements,)."""

    weights: Floats
    intercept: float
    # The log-odds of the seeds' statements, from fits that did not see their fact.
    held_out: Floats
    # The statements that the seeds most clearly point to.
    anchors: Bools
    # How far the log-odds must come down if neither witnesses nor a reader will check them.
    excess: float = 0.0

    def unchecked(self) -> "SeedFit":
        return self._replace(intercept=self.intercept - self.excess, held_out=self.held_out - self.excess, excess=0.0)


def fit_seeds(
    table: PatternTable,
    statements: Statements,
    stated: Bools,
    counts: Bools,
    is_checked: bool,
    settings: PatternSettings,
) -> SeedFit:
    """`stated` marks the seeds' statements, and `counts` all that could be evidence."""
    if not stated.any():
        return SeedFit(table.expected, -settings.widest, np.zeros(len(stated)), stated)
    ratio = _DensityRatio(
        table, statements, table.expected + _name_weights(table, statements, stated) * settings.name_weight, settings
    )
    chosen = np.flatnonzero(stated)
    weights, level = ratio.fit(chosen)
    lift = table.matrix @ weights - level
    seeds, seed = np.unique(statements.fact[chosen], return_inverse=True)
    unseen = lift.copy()
    for fold in range(min(FOLDS, len(seeds))):
        left_out = seed % FOLDS == fold
        others, their_level = ratio.fit(chosen[~left_out])
        unseen[chosen[left_out]] = table.matrix[chosen[left_out]] @ others - their_level

    # The more a new seed's statements stand out, the rarer the relation. Few seeds cannot show that it is common.
    worth = ratio.worth[chosen]
    rarity = np.average(unseen[chosen], weights=worth) + settings.doubt / np.sqrt(worth.sum())
    is_two_way = len(set(statements.schema.types)) == 1 and not statements.schema.symmetric
    even_odds = rarity + settings.two_way_cost * is_two_way - settings.boldness
    ranked = np.sort(unseen[counts | stated])[::-1]
    mass = np.cumsum(np.exp(ranked))
    anchored = settings.anchor_share if is_checked else settings.anchor_share_without_key
    clearest, clear = ranked[np.searchsorted(mass, np.array([CLEAREST_SHARE, anchored]) * mass[-1])]
    # Even the clearest statements are at most certain, so one that is many times less telling cannot be likely.
    # Where witnesses will check each wording, a bolder start costs nothing and gives them more to go on.
    even_odds = even_odds if is_checked else max(even_odds, clearest - settings.widest)
    seen, unseen_best = (group_max(np.exp(one[chosen]), seed, len(seeds)) for one in (lift, unseen))
    typical = float(np.log(np.median(seen)))
    even_odds, slope = _within_reach(
        even_odds, typical, float(np.log(np.median(unseen_best))), lift[counts], ratio.blank - level, settings
    )
    # Seeds that do not foretell each other look like a common relation. Then only what is near their wordings is safe.
    excess = max(slope * (typical - even_odds) - settings.seed_reach, 0)
    return SeedFit(
        slope * weights, -slope * (level + even_odds), slope * (unseen - even_odds), counts & (unseen >= clear), excess
    )


def _within_reach(
    even_odds: float, typical: float, unseen: float, lift: Floats, blank: float, settings: PatternSettings
) -> tuple[float, float]:
    """Return the bar and the slope at which a statement that reads like the `typical` seed's best is believed.

    It may differ from that the more, the better the seeds foretell each other: `unseen` is that score held out.
    """
    agreement = np.clip(2 * (unseen - blank) / max(typical - blank, 1e-9), LEAST_AGREEMENT, 1)
    if typical - even_odds >= (margin := settings.seed_margin * agreement):
        return even_odds, 1.0
    # Where that wording is most of the corpus, little sets it apart from the rest, and that little must decide.
    unlike = lift[lift < typical - margin / STEEPEST]
    gap = typical - (np.median(unlike) if len(unlike) >= IMAGINED else blank)
    slope = float(np.clip(margin / max(SHARE_OF_GAP * gap, 1e-9), 1, STEEPEST))
    return min(even_odds, typical - margin / slope), slope


class _DensityRatio:
    """Fits exp(w·x) / Z, the factor by which a wording is likelier in statements of the relation than in any.

    A seed's statement either states the relation, or is a chance meeting that is worded like any other.
    """

    def __init__(
        self, table: PatternTable, statements: Statements, expected: Floats, settings: PatternSettings
    ) -> None:
        self._table, self._expected, self._fact = table, expected, statements.fact
        repeats = np.bincount(statements.fact)[statements.fact]
        self.worth = repeats**-0.5
        self._stating = np.maximum(1 / repeats, settings.stating_share).clip(1e-3, MOST_STATING)
        self._background = table.matrix[table.background]
        self._background_prior = self._background @ expected
        self.blank = self._background_prior.mean()  # the log-odds of a statement that resembles nothing
        self._background_words = self._background[:, table.words] @ table.vectors

    def fit(self, chosen: Ints) -> tuple[Floats, float]:
        """Return the likeliest weights given some statements of seeds, and log Z."""
        from scipy.optimize import minimize

        if not len(chosen):
            return self._expected, float(np.log(np.exp(self._background_prior).mean()))
        table, worth, stating = self._table, self.worth[chosen], self._stating[chosen]
        taught = table.matrix[chosen]
        free = np.flatnonzero(np.bincount(taught.indices, minlength=len(table.spread)) * table.spread)
        # What one seed says again and again, and the others never, is that seed's own story.
        _, seed = np.unique(self._fact[chosen], return_inverse=True)
        by_seed = csr_array((worth, (seed, np.arange(len(seed))))) @ taught[:, free]
        most = by_seed.max(axis=0).toarray()
        scale = np.sqrt(table.spread[free]) * ((FEW_REPEATS + by_seed.sum(axis=0) - most) / most).clip(max=1)
        own, own_words, own_prior = (
            taught[:, free] * scale,
            taught[:, table.words] @ table.vectors,
            taught @ self._expected,
        )
        others = (self._background[:, free] * scale).tocsr()
        blank = np.log(IMAGINED) + self.blank

        def level_and_shares(point: Floats) -> tuple[float, Floats]:
            odds = self._background_prior + others @ point[: len(free)] + self._background_words @ point[len(free) :]
            top = max(odds.max(), blank)
            total = (shares := np.exp(odds - top)).sum() + np.exp(blank - top)
            return float(top + np.log(total / (len(odds) + IMAGINED))), shares / total

        def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
            level, shares = level_and_shares(point)
            states = stating * np.exp(own_prior + own @ point[: len(free)] + own_words @ point[len(free) :] - level)
            pull = worth * states / (states + 1 - stating)
            push = pull.sum() * shares
            slope = np.append(own.T @ pull - others.T @ push, own_words.T @ pull - self._background_words.T @ push)
            return point @ point / 2 - worth @ np.log(states + 1 - stating), point - slope

        point = np.zeros(len(free) + table.vectors.shape[1])
        if len(point):
            point = minimize(loss_and_gradient, point, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
        weights = self._expected.copy()
        weights[free] += point[: len(free)] * scale
        weights[table.words] += table.vectors @ point[len(free) :]
        return weights, level_and_shares(point)[0]


def _name_weights(table: PatternTable, statements: Statements, stated: Bools) -> Floats:
    """Return the log of how much commoner a word is in the seeds' names than in all. One seed alone shows nothing."""
    weights = np.zeros(len(table.features))
    named = np.flatnonzero(table.kinds == NAME)
    for argument, entities in enumerate(statements.facts[statements.fact].T):
        own = named[[feature.startswith(NAME + slot(argument)) for feature in table.features[named]]]
        seeds = np.flatnonzero(stated)[first_of_each(entities[stated])]
        in_seeds, in_all = (table.matrix[rows][:, own].sum(axis=0) for rows in (seeds, first_of_each(entities)))
        share = (in_seeds - 1) / len(seeds) * (in_seeds >= NAMED_SHARE * len(seeds))
        weights[own] = np.log((share * len(np.unique(entities)) / in_all.clip(1)).clip(1, MOST_LIFT))
    return weights
