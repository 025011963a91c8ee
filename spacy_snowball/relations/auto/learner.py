"""The learner behind `auto`. The seeds set each pattern's weight, and witnesses and answers correct it."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache, partial
from sys import intern
from typing import NamedTuple

import numpy as np

from ... import registry
from ...arrays import Bools, Floats, Ints, best_in_group, first_of_each, group_sum
from ...logistic import WeightedLabels, fit_logistic, logit, sigmoid
from ..clauses import NEVER_EVIDENCE
from ..learners.base import Learner, Pattern, RoundState, Scores
from ..reading import Reading
from ..statements import PATHS, PATTERNS, Statements, Verdicts
from .features import PATH, PATH_WORD, SETTING, STEP, legibility
from .patterns import PatternTable
from .scorer import REJECTED, PatternScorer
from .seeds import SeedFit, fit_seeds
from .settings import PatternSettings
from .student import Student
from .synonyms import inherited
from .witnesses import Witnesses

# The confidence of a seed's statement as a witness, and of a wording that the user has accepted.
TRUSTED = 0.9
# A hedge is part of the relation if this many more answers about such statements say yes than no.
ANSWERS_FOR_A_STANCE = 2
# An answer says much about its wording, and little about all the others.
INTERCEPT_PENALTY = 10.0
SHARE_OF_A_NEGATIVE_SEED = 0.1
# Before any evidence, a subject is very likely of the seeds' kind.
KIND_INTERCEPT = (2.0, 1.0)
MOST_LABELS, SMALLEST_WEIGHT, DECIMALS = 40_000, 0.005, 4
FAINT = 0.1  # No parse could make a row of a statement that is less likely.


class Kind(NamedTuple):
    """Whether other documents put a statement's subject in the relation, and how `usual` that is for anchors."""

    weights: Floats
    intercept: float = 0.0
    usual: float = 0.5


@registry.learners("spacy_snowball.patterns.v1")
class PatternLearner(Learner):
    """docs/method.md gives the model."""

    scorer_class, settings_class = PatternScorer, PatternSettings
    wishes = frozenset({PATHS, PATTERNS})
    takes_pattern_answers = True
    settings: PatternSettings

    def __init__(self, statements: Statements, settings: PatternSettings) -> None:
        super().__init__(replace(statements, patterns=None), settings)  # The table keeps what it needs of them.
        self._table = PatternTable(statements, settings)
        self._legibility = np.array(list(map(legibility, self._table.features)))
        self._stance = np.array([intern(context.stance) for context in statements.contexts], object)[statements.context]
        self._having_stance = cache(lambda stances: np.isin(self._stance, stances))
        self._repeats = np.bincount(statements.fact)[statements.fact]
        self._witnesses = cache(lambda key: Witnesses(self.statements, key, settings))
        self._fitted: tuple[bytes, SeedFit] | None = None

    def has_pattern(self, text: str) -> bool:
        return bool(self._table.having(text).any())

    def study(self, seeds: Bools, reading: Reading) -> None:
        """Choose what the reader reads. `seeds` marks their facts."""
        state = RoundState(true=seeds, false=np.zeros_like(seeds), given=seeds, key=None, evidence=np.zeros(0))
        counts = self._having_stance(tuple(self._stances(state)))
        student = self._student(self._from_seeds(state, counts), reading.verdicts)
        reading.calibrate(seeds, student.first_guess)
        if not reading.is_set_aside:
            student.study(reading, self.statements, counts)

    def learn(self, state: RoundState) -> tuple[PatternScorer, Scores]:
        table, stances = self._table, self._stances(state)
        rejected = sum(
            (table.having(text) for text, is_right in state.patterns.items() if not is_right),
            np.zeros(len(table.kinds)),
        )
        counts = self._having_stance(tuple(stances))
        if rejected.any():
            counts = counts & (table.matrix @ rejected == 0)
        if state.verdicts:
            seeds = self._taught(self._from_seeds(replace(state, key=None), counts), state.verdicts, counts)
        else:
            seeds = self._from_seeds(state, counts)
            seeds = seeds.unchecked() if state.key is None else seeds
        labels = self._answers(state, seeds).weighted(counts)
        fact = self.statements.fact
        evidence = np.maximum(state.evidence, TRUSTED * state.affirmed[fact] * counts) * ~state.denied[fact]
        if state.round <= 1:  # Later rounds keep it, or it would come to confirm itself.
            self._kind = self._kind_of(state, evidence, seeds, counts)
        if is_witnessed := state.round > 0 and state.key is not None:
            labels = self._witnessed(state, labels, evidence, counts)
        elif state.key is not None:  # With no witness to balance it, one answer would shift every wording.
            labels = labels.weighted(np.zeros(len(fact)))
        weights, intercept = seeds.weights, seeds.intercept
        if (labels.confirmed + labels.refuted).any():
            weights, intercept = self._corrected(labels, seeds.weights, (intercept, INTERCEPT_PENALTY))
        if is_witnessed:
            weights = weights + inherited(table, weights, labels)
        weights = np.where(rejected, REJECTED, self._with_accepted(state, weights, intercept))
        scorer, scores = self._scorer(state, np.column_stack([weights, self._kind.weights]), intercept, stances, counts)
        return scorer, replace(scores, held_out=seeds.held_out)

    def _stances(self, state: RoundState) -> list[str]:
        """Return the stances that are evidence: plain statements, the seeds' usual ones, and what answers accept."""
        fact, seed_count = self.statements.fact, state.seeds.sum()
        shares, margins = defaultdict[str, float](float), Counter[str]()
        for statement in np.flatnonzero(state.seeds[fact]):
            shares[self._stance[statement]] += 1 / self._repeats[statement] / seed_count
        for statement in np.flatnonzero((state.answered & state.given)[fact] & (self._repeats == 1)):
            margins[self._stance[statement]] += 1 if state.true[fact[statement]] else -1
        usual = [stance for stance, share in shares.items() if share >= self.settings.usual_stance]
        usual += [stance for stance, margin in margins.items() if margin >= ANSWERS_FOR_A_STANCE]
        return sorted({"", *usual} - NEVER_EVIDENCE)

    def _from_seeds(self, state: RoundState, counts: Bools) -> SeedFit:
        stated = state.seeds[self.statements.fact]
        telling = stated & counts & ~self._merely_listed(stated)
        stated = telling if telling.any() else stated
        given = stated.tobytes() + counts.tobytes() + bytes([is_checked := state.key is not None])
        if self._fitted is None or self._fitted[0] != given:
            self._fitted = given, fit_seeds(self._table, self.statements, stated, counts, is_checked, self.settings)
        return self._fitted[1]

    def _merely_listed(self, stated: Bools) -> Bools:
        """Mark "A and B", if just one seed has it: any two names of one type meet so, in either order."""
        table = self.statements
        listed = np.zeros(len(table), dtype=bool)
        if table.schema.has_two_ways:
            linking = {",", *table.lexicon.conjunctions}
            listed[stated] = [linking.issuperset(table.contexts[n].core.split()) for n in table.context[stated]]
        return listed & (len(set(table.fact[listed])) == 1)

    def _student(self, seeds: SeedFit, verdicts: Verdicts) -> Student:
        lexicon = self.statements.lexicon
        stems = [lexicon.stem(word) for word in verdicts.words if word not in lexicon.function_words]
        return Student(self._table, seeds, stems, self.settings)

    def _taught(self, seeds: SeedFit, verdicts: Verdicts, counts: Bools) -> SeedFit:
        weights, intercept = self._student(seeds, verdicts).fit(verdicts)
        sure = verdicts.joined(self._table.matrix @ weights + intercept) >= logit(TRUSTED)
        return seeds._replace(weights=weights, intercept=intercept, anchors=sure & counts)

    def _answers(self, state: RoundState, seeds: SeedFit) -> WeightedLabels:
        """No statement of a false row states the relation, and the likeliest one of a true row does."""
        fact = self.statements.fact
        odds = self._table.matrix @ seeds.weights
        taught = state.affirmed & ~state.seeds if not state.denied.any() else state.affirmed
        likeliest = best_in_group(odds, fact, len(taught), np.flatnonzero(taught[fact]))
        confirmed = np.isin(np.arange(len(fact)), likeliest)
        labels = WeightedLabels.of(confirmed, np.where(confirmed, 1, state.denied[fact] * self._repeats**-0.5))
        return labels.weighted(np.full(len(fact), self.settings.worth_of_an_answer))

    def _kind_of(self, state: RoundState, evidence: Floats, seeds: SeedFit, counts: Bools) -> Kind:
        nothing = np.zeros(len(seeds.weights))
        if state.round == 0 or (state.verdicts and state.key is None):
            return Kind(nothing)
        labels = self._witnesses(state.key).on_subjects(evidence, seeds.anchors).weighted(counts)
        weights, intercept = self._corrected(labels, nothing, KIND_INTERCEPT)
        usual = sigmoid(self._table.matrix[np.flatnonzero(seeds.anchors)] @ weights + intercept)
        return Kind(weights, intercept, float(usual.mean()) if len(usual) else 0.5)

    def _witnessed(self, state: RoundState, answers: WeightedLabels, evidence: Floats, counts: Bools) -> WeightedLabels:
        """Return the answers with the witnesses' word on the other statements."""
        fact, witnesses = self.statements.fact, self._witnesses(state.key)
        is_answered = answers.confirmed + answers.refuted > 0
        witnessed = witnesses.on_values(evidence).weighted(counts)
        # Negative seeds mark where the relation ends, and must not be outvoted by our own finds.
        if (negative := state.denied & ~np.asarray(state.answered)).any():
            due = min(SHARE_OF_A_NEGATIVE_SEED * negative.sum(), 1) * witnessed.confirmed.sum()
            answers.refuted[negative[fact]] *= max(due / max(answers.refuted[negative[fact]].sum(), 1e-9), 1)
        return WeightedLabels._make(map(partial(np.where, is_answered), answers, witnessed))

    def _corrected(
        self, labels: WeightedLabels, weights: Floats, intercept: tuple[float, float]
    ) -> tuple[Floats, float]:
        table = self._table
        # What stands outside the arguments tells which story it is, more than what is stated.
        with np.errstate(divide="ignore"):
            penalty = 1 / (table.spread * self.settings.correction * (table.kinds != SETTING))
        return fit_logistic(table.matrix, labels.thinned(MOST_LABELS), penalty, prior=weights, intercept=intercept)

    def _with_accepted(self, state: RoundState, weights: Floats, intercept: float) -> Floats:
        """Raise each pattern that the user has accepted, until its typical statement is trusted."""
        for text in sorted(text for text, is_right in state.patterns.items() if is_right):
            if (uses := self._table.matrix @ (pattern := self._table.having(text))).any():
                odds = self._table.matrix[np.flatnonzero(uses)] @ weights + intercept
                weights = weights + pattern * max(logit(TRUSTED) - np.median(odds), 0) / uses.max()
        return weights

    def _scorer(
        self, state: RoundState, weights: Floats, intercept: float, stances: list[str], counts: Bools
    ) -> tuple[PatternScorer, Scores]:
        table = self._table
        weights = np.where(np.abs(weights) < SMALLEST_WEIGHT, 0, weights.round(DECIMALS))
        used = np.flatnonzero(weights.any(axis=1))
        scorer = PatternScorer(
            weights=dict(zip(table.features[used], weights[used].tolist(), strict=True)),
            intercepts=(intercept, self._kind.intercept),
            usual_kind=self._kind.usual,
            stances=stances,
        )
        credited = table.matrix.strongest(weights[:, 0] * self._legibility)
        scores = scorer.scores_from(table.matrix @ weights, counts, credited)
        chosen, patterns = self._patterns(credited, scores.probability, state)
        pattern_of = np.full(len(weights) + 1, -1)
        pattern_of[chosen] = np.arange(len(chosen))
        by_words = table.matrix @ (weights[:, 0] * ~np.isin(table.kinds, [PATH, PATH_WORD, STEP])) + intercept
        parse_from = float(by_words[scores.probability >= FAINT].min(initial=0)) + logit(FAINT)
        scorer = replace(
            scorer, patterns=patterns, features_of_patterns=list(table.features[chosen]), parse_from=parse_from
        )
        return scorer, replace(scores, pattern=pattern_of[credited])

    def _patterns(self, credited: Ints, confidence: Floats, state: RoundState) -> tuple[Ints, list[Pattern]]:
        """Return the features that take the credit for some statement, with their mean confidence and support."""
        fact, features = self.statements.fact, self._table.features
        rows = np.flatnonzero((credited >= 0) & (confidence > 0))
        uses = np.bincount(credited[rows], minlength=len(features))
        mean = group_sum(confidence[rows], credited[rows], len(features)) / uses.clip(1)
        rows = rows[state.true[fact[rows]]]
        support = np.bincount(credited[rows[first_of_each(credited[rows], fact[rows])]], minlength=len(features))
        chosen = np.flatnonzero(uses)
        return chosen, [Pattern(features[n][1:], round(float(mean[n]), DECIMALS), int(support[n])) for n in chosen]
