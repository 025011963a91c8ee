"""Turn a round's state into training labels, so that no statement is ever judged by itself or by its like."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Floats, Ints, best_in_group, number_rows
from ...logistic import WeightedLabels, shifted
from ..clauses import NEVER_EVIDENCE
from ..constraints import LocalRivals, compatible
from ..statements import Context, Statements
from .base import RoundState

BACKGROUND_SIZE = 4000
# A tiny corpus may hold little but true statements, so we imagine this many more, which resemble nothing.
IMAGINED = 20


class CrossDocumentCheck:
    """Statements that begin alike are one wording. They cannot confirm each other, or patterns would drift."""

    def __init__(self, statements: Statements) -> None:
        numbers: dict[tuple[object, ...], int] = {}
        ends = map(_wording, statements.contexts)
        self.wording = np.array([numbers.setdefault(end, len(numbers)) for end in ends], int)[statements.context]
        self._document = statements.document

    def find(self, evidence: Floats, groups: Ints, least: float, *, other_document: bool) -> Ints:
        """Return, for each statement, the surest one of its group in another wording, or -1."""
        size = groups.max() + 1
        sure = np.flatnonzero((evidence >= least) & (evidence > 0))
        best = best_in_group(evidence, groups, size, sure)[groups]
        alike = (self.wording == self.wording[best]) | (other_document & (self._document == self._document[best]))
        return np.where(alike, best_in_group(evidence, groups, size, sure[~alike[sure]])[groups], best)


def _wording(context: Context) -> tuple[object, ...]:
    """A comma begins all sorts of wordings, so then the ending counts too."""
    first = context.middle.partition(" ")[0]
    return context.order, first, context.core.rpartition(" ")[2] if first == "," else ""


def background(size: int) -> Bools:
    """Mark a fixed sample of statements, to stand for all."""
    return np.random.default_rng(0).random(size) * size < BACKGROUND_SIZE


# A statement this sure may bear witness, with a weight to match; so may the surest few, however unsure.
MIN_WITNESS, FEWEST_WITNESSES = 0.15, 30
# Patterns are judged on names that recur, which are the better formed. In log-odds, other names do this much worse.
OPTIMISM = 0.5
# Statements that nothing speaks for count a little against their patterns: this share of the confirmations, or so much.
DOUBT_SHARE, MOST_DOUBT = 0.1, 5.0
# A key's chance meetings are smoothed with so many made-up ones, and raised because stories repeat each other.
CHANCE_SMOOTHING, CLUMPING = 3.0, 1.5


class KeyedLabels:
    def __init__(self, statements: Statements, check: CrossDocumentCheck, key: int) -> None:
        self._table, self._check = statements, check
        self._keys = statements.facts[statements.fact, key]
        self._background = background(len(statements))
        _, value = number_rows(np.delete(statements.facts, key, axis=1))
        self._popularity = (np.bincount(value)[value] / len(value))[statements.fact]
        # Neither one much-repeated wording nor one much-discussed key may outvote the rest.
        _, repeated = number_rows(np.column_stack([self._keys, check.wording]))
        self._weight = 1 / np.sqrt(np.bincount(repeated)[repeated])
        self._weight_of_key = 1 / np.sqrt(np.bincount(self._keys, self._weight)[self._keys])

    def __call__(self, state: RoundState) -> WeightedLabels:
        table, keys = self._table, self._keys
        is_seed = state.affirmed[table.fact]
        evidence = shifted(state.evidence, OPTIMISM) * ~state.denied[table.fact]
        least = min(MIN_WITNESS, np.sort(evidence)[-FEWEST_WITNESSES:][0])
        seed = best_in_group(is_seed.astype(float), keys, keys.max() + 1, np.flatnonzero(is_seed))[keys]
        has_seed = seed >= 0
        witness = np.where(has_seed, seed, self._check.find(evidence, keys, least, other_document=True))
        sureness = np.where(has_seed, 1, evidence[witness]) * (witness >= 0)

        agrees = is_seed | (table.fact == table.fact[witness])
        # A place and its container neither agree nor differ.
        others = np.flatnonzero((witness >= 0) & ~agrees)
        differs = np.zeros(len(table), dtype=bool)
        own, theirs = table.facts[table.fact[others]], table.facts[table.fact[witness[others]]]
        differs[others] = ~compatible(table, own, theirs).all(axis=1)

        weight = self._weight * np.where(has_seed, 1, self._weight_of_key) * sureness**2
        confirmed, refuted = weight * agrees, weight * differs
        unjudged = self._background & (confirmed + refuted == 0) & (evidence < 0.5)
        refuted += unjudged * min(DOUBT_SHARE * confirmed.sum(), MOST_DOUBT) / max(unjudged.sum(), 1)
        chance = self._chance(evidence, np.where(has_seed, -1, witness))
        return WeightedLabels(confirmed, refuted, chance, reliability=np.where(unjudged, 1, (1 + sureness) / 2))

    def _chance(self, evidence: Floats, witness: Ints) -> Floats:
        """Estimate how often each key meets the same value in other sentences, which do not state the relation.

        A firm and its home country meet in all sorts of sentences, so that one more says little for its wording.
        """
        idle = 1 - (evidence if evidence.any() else np.full(len(evidence), 0.2))
        excluded = idle + idle[witness] * (witness >= 0)
        with_value, with_any = (
            (np.bincount(groups, idle)[groups] - excluded).clip(0) for groups in (self._table.fact, self._keys)
        )
        share = (with_value + CHANCE_SMOOTHING * self._popularity) / (with_any + CHANCE_SMOOTHING)
        return (CLUMPING * share).clip(1e-3, 0.9)


# A part of each confidence is only the base rate, which teaches nothing about wording. In log-odds:
CAUTION = 1.0
MIN_UNKEYED_WITNESS = 0.5
# The mean evidence of a fact's other statements at which a witness counts in full.
BORNE_OUT = 0.3
# All that we found together may weigh only so many times the seeds, or it would lead away from them.
MOST_FINDS_PER_SEED = 10.0
# A fact loses to a rival in its document if it has less than this share of the rival's evidence.
OUTDONE = 0.75
WORTH_OF_A_FIND, WORTH_OF_A_LOSER = 0.5, 2.0


class UnkeyedLabels:
    def __init__(self, statements: Statements, check: CrossDocumentCheck) -> None:
        self._fact, self._check, self._rivals = statements.fact, check, LocalRivals(statements)
        self._repeats = np.bincount(statements.fact)[statements.fact]
        self._weight = 1 / np.sqrt(self._repeats)
        self._background = background(len(statements))

    def __call__(self, state: RoundState) -> WeightedLabels:
        evidence = shifted(state.evidence, -CAUTION)
        witness = self._check.find(evidence, self._fact, MIN_UNKEYED_WITNESS, other_document=False)
        # Among hundreds of statements one will look right by chance, so the rest of them must bear the witness out.
        others = (np.bincount(self._fact, evidence)[self._fact] - evidence) / (self._repeats - 1).clip(1)
        vouched = evidence[witness] ** 2 * (witness >= 0) * (others / BORNE_OUT).clip(0, 1) ** 2
        given = self._weight * state.affirmed[self._fact]
        found = self._weight * WORTH_OF_A_FIND * vouched * (given == 0)
        scale = min(1, MOST_FINDS_PER_SEED * given.sum() / max(found.sum(), 1e-9))
        confirmed = given + scale * found

        unconfirmed = self._weight * (confirmed == 0)
        own, best = self._rivals.compare(evidence)
        losers = unconfirmed * best**2 * ((best >= MIN_UNKEYED_WITNESS) & (own < OUTDONE * best))
        sample = unconfirmed * self._background
        worth = confirmed.sum() / (sample.sum() + IMAGINED)
        return WeightedLabels.certain(
            confirmed, scale * WORTH_OF_A_LOSER * losers + worth * sample, blank=worth * IMAGINED
        )


# An answer is about a statement that was in doubt, so it teaches more than a seed's.
WORTH_OF_AN_ANSWER = 8.0
# Each negative seed weighs this share of all that is confirmed, and the seeds as much again.
SHARE_OF_A_NEGATIVE_SEED = 0.1
# A hedge such as "will" is part of the relation if this share of the seeds' statements has it.
USUAL_STANCE = 0.4
# So it is if this many more answers about such statements say yes than no.
ANSWERS_FOR_A_STANCE = 2


class PseudoLabeler:
    """Holds what does not change between rounds."""

    def __init__(self, statements: Statements) -> None:
        self._statements, self._check = statements, CrossDocumentCheck(statements)
        numbers = {"": 0}
        stances = [numbers.setdefault(context.stance, len(numbers)) for context in statements.contexts]
        self._stance, self._stances = np.array(stances, np.int8)[statements.context], list(numbers)
        self._repeats = np.bincount(statements.fact)[statements.fact]
        self._by_key: dict[int | None, Callable[[RoundState], WeightedLabels]] = {}

    def stances(self, state: RoundState) -> list[str]:
        """Return the stances that are evidence: plain statements, the seeds' usual ones, and what answers accept."""
        fact = self._statements.fact
        shares = np.bincount(self._stance, state.seeds[fact] / self._repeats)
        usual = np.flatnonzero(shares >= USUAL_STANCE * shares.sum()).tolist()
        margins: Counter[int] = Counter()
        for statement in np.flatnonzero((state.answered & state.given)[fact] & (self._repeats == 1)):
            margins[int(self._stance[statement])] += 1 if state.true[fact[statement]] else -1
        usual += [stance for stance, margin in margins.items() if margin >= ANSWERS_FOR_A_STANCE]
        return sorted({self._stances[stance] for stance in (0, *usual)} - NEVER_EVIDENCE)

    def counts(self, stances: list[str]) -> Bools:
        """Mark the statements that have one of the stances."""
        return np.isin(self._stances, stances)[self._stance]

    def labels(self, state: RoundState) -> WeightedLabels:
        fact, labels = self._statements.fact, self._source(state.key)(state)
        denied = state.denied[fact]
        labels.confirmed[denied], labels.refuted[denied] = 0, 1 / np.sqrt(self._repeats[denied])
        worth = np.where((state.answered & state.given)[fact], WORTH_OF_AN_ANSWER, 1)
        self._heed_negative_seeds(labels, state)
        return labels.weighted(worth * self.counts(self.stances(state)))

    def _heed_negative_seeds(self, labels: WeightedLabels, state: RoundState) -> None:
        """They mark where the relation ends, and must not be outvoted by thousands of our own finds."""
        fact = self._statements.fact
        negative = state.denied & ~np.asarray(state.answered)
        if negative.any():
            due = min(SHARE_OF_A_NEGATIVE_SEED * negative.sum(), 1) * labels.confirmed.sum()
            for weights, facts in ((labels.refuted, negative), (labels.confirmed, state.seeds)):
                weights[facts[fact]] *= max(due / max(weights[facts[fact]].sum(), 1e-9), 1)

    def _source(self, key: int | None) -> Callable[[RoundState], WeightedLabels]:
        if key not in self._by_key:
            shared = self._statements, self._check
            self._by_key[key] = UnkeyedLabels(*shared) if key is None else KeyedLabels(*shared, key)
        return self._by_key[key]
