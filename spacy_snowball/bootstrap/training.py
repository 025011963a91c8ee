"""From the user's examples and a table of candidates to a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats
from ..candidates.keys import contradicted
from ..candidates.sightings import Sightings
from ..errors import SnowballError
from ..learners.teacher import Teacher
from ..learners.weighted import PathScorer, SurfaceScorer, WeightedScorer
from ..learners.weighted_learner import WeightedLearner
from ..mentions.directory import Corrections
from .combiner import Verdict
from .key_choice import KeyChoice, choose_key, contradicting
from .loop import Bootstrapped, Given, Strategy, bootstrap
from .model import Judgement, Model, worth_parsing
from .seeds import Rows, explain_missing
from .settings import Settings
from .stacking import Stack
from .strategies import STRATEGIES, published_strategy

KEYS = {"auto": None, "first": 0, "second": 1, "none": None}
# The confidence of a seed in another spelling.
ALMOST_CERTAIN = 0.99


@dataclass(frozen=True, kw_only=True)
class Teaching:
    """What the user tells the learner."""

    columns: tuple[str, ...]
    seeds: Rows
    negative_seeds: Rows = ()
    row_answers: Mapping[tuple[str, ...], bool] = field(default_factory=dict)
    pattern_answers: Mapping[str, bool] = field(default_factory=dict)
    name_answers: Corrections = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Trained:
    """A model's judgement of the text that it learned from, and how it got there."""

    judgement: Judgement
    given: Given
    history: Bootstrapped
    key_reason: str

    def require_progress(self, min_confidence: float | None, new_rows: bool) -> None:
        """Refuse a model that accepts nothing or, if `new_rows` are wanted, nothing but the user's own rows."""
        sightings, verdict = self.judgement.sightings, self.history.last.verdict
        fact = sightings.candidates.fact
        counted = ~(self.given.false | (self.given.true & new_rows))
        unaided = replace(self.judgement, affirmed=False, verdict=verdict)
        if counted[sightings.fact[unaided.accepted(min_confidence)]].any():
            return
        least = self.judgement.model.threshold(min_confidence)
        patterns = sum(len(scorer.patterns) for scorer in self.judgement.model.scorers.values())
        best = verdict.facts[counted].max(initial=0)
        outcome = "Those find no further row."
        if best:
            outcome = f"The best row has confidence {best:.2f}, under the --min-confidence of {least:.2f}."
        key = " If one argument has only one value, name it with --key." if self.judgement.model.key is None else ""
        raise SnowballError(
            f"Nothing was learned. The {self.given.true.sum()} seeds that were found stand in "
            f"{self.given.true[fact].sum()} sentences and gave {patterns} patterns. {outcome} Add text, or seeds that "
            f"the text states often and plainly.{key}"
        )


def check_choices(strategy: str, key: str) -> None:
    for name, value, choices in (("strategy", strategy, STRATEGIES), ("key", key, KEYS)):
        if value not in choices:
            raise SnowballError(f"The {name} must be one of {', '.join(choices)}, but is {value!r}.")


class Trainer:
    """Keeps what is costly to build, so that learning again with other examples or another strategy is quick."""

    def __init__(self, sightings: Sightings, settings: Settings, key: str = "auto") -> None:
        self.sightings, self._settings, self._key = sightings, settings, key
        self._candidates = sightings.candidates
        self._inferred: KeyChoice | None = None
        self._path_learner: WeightedLearner | None = None

    def train(self, teaching: Teaching, strategy: str = "auto") -> Trained:
        check_choices(strategy, self._key)
        given, affirmed, denied = self._given(teaching)
        self._tried: dict[int | None, Bootstrapped] = {}
        choice = self._choose_key(given, teaching.columns)
        if strategy == "auto":
            history = self._auto(given, choice.key)
        else:
            learners = published_strategy(strategy, self._candidates, self._settings)
            history = bootstrap(self._candidates, learners, given, choice.key, self._settings.loop)
        scores = dict(history.last.scores)
        parse_from = self._parse_from(scores[SurfaceScorer.name].candidates) if PathScorer.name in scores else 0.0
        if parse_from:  # The last round's surface learner decides what is parsed, as it will in new text.
            del scores[PathScorer.name]
        model = Model(
            columns=teaching.columns,
            schema=self.sightings.schema,
            sources=self.sightings.collection.sources,
            lexicon=self.sightings.collection.lexicon,
            key=choice.key,
            scorers=history.last.scorers,
            combiner=history.last.combiner,
            parse_from=parse_from,
        )
        judgement = model.judge(self.sightings, scores)
        judgement = replace(judgement, verdict=self._overruled(judgement, given), affirmed=affirmed, denied=denied)
        return Trained(judgement=judgement, given=given, history=history, key_reason=choice.reason)

    def _given(self, teaching: Teaching) -> tuple[Given, Bools, Bools]:
        """Return the user's word on facts, and the sightings of the rows that they affirmed and denied."""
        of_rows, facts_of = self.sightings.of_rows, self.sightings.facts_of
        seeds, negatives = of_rows(teaching.seeds), of_rows(teaching.negative_seeds)
        yes, no = (of_rows(row for row, said in teaching.row_answers.items() if said == v) for v in (True, False))
        if not seeds.any():
            reasons = explain_missing(teaching.seeds[:10], self.sightings)
            listed = "".join(f"\n  {' / '.join(row)}: {reason}" for row, reason in reasons.items())
            raise SnowballError(f"No seed was found as {self.sightings.schema} in one sentence.{listed}")
        if both := self.sightings.fact[seeds & negatives].tolist():
            raise SnowballError(f"{self._spell(both[0])} is both a seed and a negative seed. Remove it from one.")
        denied = no | (negatives & ~yes)
        affirmed = (seeds | yes) & ~denied
        if not (true := facts_of(affirmed)).any():
            raise SnowballError("The answers deny every seed. Change the seeds, or those answers.")
        answered = facts_of(yes | no) & ~facts_of(seeds)
        given = Given(true=true, false=facts_of(denied) & ~true, answered=answered, patterns=teaching.pattern_answers)
        return given, affirmed, denied

    def _overruled(self, judgement: Judgement, given: Given) -> Verdict:
        """Judge again without the facts that the user denies, so that their rivals get a hearing."""
        table, key, verdict = self._candidates, judgement.model.key, judgement.verdict
        ruled_out = given.false.copy()
        if key is not None and self._key != "auto":
            ruled_out |= contradicted(table, key, given.true)
        if ruled_out.any():
            scores = {
                name: one._replace(candidates=one.candidates * ~ruled_out[table.fact], facts=one.facts * ~ruled_out)
                for name, one in judgement.scores.items()
            }
            verdict = judgement.model.combiner.combine(scores, table, key)
        return verdict._replace(facts=np.maximum(verdict.facts * ~ruled_out, ALMOST_CERTAIN * given.true))

    def _choose_key(self, given: Given, columns: tuple[str, ...]) -> KeyChoice:
        if self._key == "auto":
            if self._inferred is None:
                self._inferred = choose_key(
                    self._candidates,
                    given.true & ~given.answered,
                    columns,
                    lambda key: self._by_surface(given, key).last.verdict.candidates,
                )
            return self._inferred
        key = KEYS[self._key]
        if key is None:
            return KeyChoice(None, "none, as you said")
        if clash := contradicting(self._candidates, key, given.true & ~given.answered):
            raise SnowballError(
                f"With --key {self._key} each {columns[key]} has one value, but the seeds have both "
                f"{self._spell(clash[0])} and {self._spell(clash[1])}. Remove one, or pass --key none."
            )
        return KeyChoice(key, f"each {columns[key]} has one value, as you said")

    def _auto(self, given: Given, key: int | None) -> Bootstrapped:
        """With a key, and arguments that cannot be confused, the words alone do as well as the words and the parse."""
        types = self.sightings.schema.types
        needs_grammar = (key is None or len(set(types)) < len(types)) and len(types) == 2
        if not (needs_grammar and self._settings.auto.max_parsed and self.sightings.collection.can_parse):
            return self._by_surface(given, key)
        if self._path_learner is None:
            if len(self._candidates) > self._settings.auto.max_parsed:
                surface = self._by_surface(given, key).last.scores[SurfaceScorer.name]
                wanted = worth_parsing(surface, self._parse_from(surface.candidates))
            else:
                wanted = np.ones(len(self._candidates), dtype=bool)
            self._path_learner = WeightedLearner(self.sightings.parsed(wanted), self._blank(PathScorer), self._teacher)
        learners = {SurfaceScorer.name: self._surface_learner, PathScorer.name: self._path_learner}
        return bootstrap(self._candidates, Strategy(learners, self._stack), given, key, self._settings.loop)

    def _by_surface(self, given: Given, key: int | None) -> Bootstrapped:
        if key not in self._tried:
            strategy = Strategy({SurfaceScorer.name: self._surface_learner}, self._stack)
            self._tried[key] = bootstrap(self._candidates, strategy, given, key, self._settings.loop)
        return self._tried[key]

    def _parse_from(self, confidence: Floats) -> float:
        most = self._settings.auto.max_parsed
        return float(np.sort(confidence)[-most]) if len(confidence) > most else 0.0

    @cached_property
    def _stack(self) -> Stack:
        auto = self._settings.auto
        return Stack(promote_at=auto.promote_at, min_confidence=auto.min_confidence, key_is_certain=self._key != "auto")

    @cached_property
    def _teacher(self) -> Teacher:
        return Teacher(self._candidates)

    @cached_property
    def _surface_learner(self) -> WeightedLearner:
        return WeightedLearner(self._candidates, self._blank(SurfaceScorer), self._teacher)

    def _blank(self, scorer: type[WeightedScorer]) -> WeightedScorer:
        lexicon = self.sightings.collection.lexicon
        names = [f"<{label}>" for label in sorted(self.sightings.schema.labels)]
        return scorer(language=(lexicon.language, lexicon.additions), names=names)

    def _spell(self, fact: int) -> str:
        return " / ".join(map(self.sightings.directory.name, self._candidates.facts[fact].tolist()))
