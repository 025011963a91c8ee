"""From a corpus with mentions and the user's examples to a model. The commands and the components both learn here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, group_max
from ..config import DEFAULT_READS, KEY_COLUMNS, STRATEGIES
from ..entities.index import Corrections
from ..errors import SnowballError
from ..execution.workers import one_blas_thread
from ..logistic import sigmoid
from ..output.answers import Answer, yes_or_no
from ..reader.base import Reader
from .arguments import settle_seeds, vouched_names
from .auto.learner import PatternLearner
from .auto.patterns import fetch_patterns
from .bootstrap import FitResult, bootstrap
from .combine import Predictions
from .constraints import contradicted
from .corpus import AnnotatedCorpus
from .extraction import Extraction
from .keys import KeyChoice, choose_key, contradicting
from .learners.base import Learner, Thresholds
from .meaning import Meaning
from .model import Model
from .occurrences import Occurrences
from .reading import Reading
from .request import RunConfig
from .statements import PATHS, PATTERNS, Statements
from .strategy import Strategy, learner_class
from .supervision import Supervision

# The confidence of a seed in another spelling.
ALMOST_CERTAIN = 0.99
# A seed is clear if the others give it this confidence. Below so many clear ones the user gets advice.
SUPPORTED, ENOUGH_SEEDS, NAMED_SEEDS = 0.5, 4, 10


class Trainer:
    """Keeps what is costly to build, so that learning again with more answers or another strategy is quick."""

    def __init__(self, corpus: AnnotatedCorpus, config: RunConfig, reader: Reader | None = None) -> None:
        seeds, self.schema = settle_seeds(config, corpus)
        if config.symmetric:
            self.schema = self.schema.either_way_round()
        if not corpus.is_marked and (names := vouched_names(seeds.rows, self.schema, corpus)):
            corpus = corpus.with_names(names)
        self.corpus, self.config = corpus, config.model_copy(update={"seeds": seeds})
        self._reader = reader
        self._corrections: Corrections | None = None

    def pair(self, corrections: Corrections) -> Occurrences:
        """Return the candidates. Only an answer about two names changes them."""
        if corrections != self._corrections:
            self.occurrences = Occurrences(self.corpus, self.schema, corrections)
            self._learners: dict[str, Learner] = {}
            self._fits: dict[tuple[str, int | None], FitResult] = {}
            self._key: KeyChoice | None = None
            self._reading: Reading | None = None
            self._corrections = corrections
        return self.occurrences

    @one_blas_thread()
    def fit(self, answers: Sequence[Answer] = (), strategy_name: str | None = None) -> Extraction:
        """The result depends on the answers alone, and not on what was fitted before."""
        strategy = Strategy(strategy_name or self.config.strategy, self.config.settings)
        occurrences = self.pair(yes_or_no(answers, "same"))
        supervision = Supervision.of(occurrences, self.config, answers)
        if self._reader and not self._reading:
            self._reading = self._read(self._reader)
        self._key = self._key or self._choose_key()
        key, reason = self._key
        fit = self._bootstrap(strategy, key, supervision) if answers else self._unaided(strategy.name, key)
        model = Model(
            columns=self.config.seeds.columns,
            schema=self.schema,
            sources=self.corpus.sources,
            lexicon=self.corpus.lexicon,
            key=key,
            learners={section: strategy.learners[section].name for section in fit.scorers},
            scorers=fit.scorers,
            combiner_name=strategy.combiner.name,
            combiner=fit.combiner,
            meaning=self._reading.meaning if self._reading and not self._reading.is_set_aside else None,
        )
        notes = {"Reader": self._reading.describe()} if self._reading else advice(fit, occurrences)
        fit = replace(fit, notes={"Key": reason, **fit.notes, **notes})
        return Extraction(model, occurrences, fit.scores, self._overruled(fit, key), fit)

    def unmatched(self, answers: Iterable[Answer], model: Model) -> list[Answer]:
        """Return the answers that are about nothing in this corpus, or of a kind that the strategy cannot take."""
        index, learners = self.occurrences.index, [self._learners[section] for section in model.learners]

        def matches(answer: Answer) -> bool:
            if answer.kind == "pattern":
                return any(learner.has_pattern(answer.subject[0]) for learner in learners)
            if answer.kind == "same":
                return all(map(index.knows, answer.subject))
            return answer.kind == "row" and bool(self.occurrences.rows_named(answer.subject))

        return [answer for answer in answers if not matches(answer)]

    def _read(self, reader: Reader) -> Reading:
        """Give the statements their verdicts. Only an answer that joins or parts names changes what is read."""
        config, occurrences = self.config, self.occurrences
        if not len(occurrences.statements):
            raise SnowballError(f"No sentence has names of the types {self.schema}. See --types.")
        meaning = Meaning(sentences=config.meaning, columns=config.seeds.columns)
        reading = Reading(occurrences, meaning, reader, config.reads or DEFAULT_READS)
        (learner, *_) = self._learners_of(Strategy(STRATEGIES[0], config.settings)).values()
        assert isinstance(learner, PatternLearner)
        learner.study(Supervision.of(occurrences, config, ()).true, reading)
        if not reading.is_set_aside:
            occurrences.statements = replace(occurrences.statements, verdicts=reading.verdicts)
        return reading

    def _unaided(self, strategy: str, key: int | None) -> FitResult:
        """Learn from the seeds, with no answers."""
        if (strategy, key) not in self._fits:
            supervision = Supervision.of(self.occurrences, self.config, ())
            self._fits[strategy, key] = self._bootstrap(Strategy(strategy, self.config.settings), key, supervision)
        return self._fits[strategy, key]

    def _learners_of(self, strategy: Strategy) -> dict[str, Learner]:
        for section, part in strategy.learners.items():
            if section not in self._learners:
                learner, max_parsed = learner_class(part.name), strategy.combiner.settings.max_parsed
                self._learners[section] = learner(self._inputs(learner, section, max_parsed), part.settings)
        return {section: self._learners[section] for section in strategy.learners}

    def _bootstrap(self, strategy: Strategy, key: int | None, supervision: Supervision) -> FitResult:
        combiner, learners = strategy.combiner.settings, self._learners_of(strategy)
        thresholds = {section: Thresholds.among(dict(one.settings)) for section, one in learners.items()}
        combiner = combiner.start(thresholds, key_is_certain=self.config.key != "auto")
        return bootstrap(self.occurrences.statements, learners, combiner, supervision, key, strategy.loop)

    def _inputs(self, learner: type[Learner], section: str, max_parsed: int) -> Statements:
        size = len(self.occurrences.statements)
        if not self.corpus.provides(learner.needs):
            raise SnowballError(f"The learner {section!r} needs a pipeline with a parser.")
        is_affordable = size <= max_parsed and len(self.schema.types) == 2 and self.corpus.provides(learner.wishes)
        inputs = learner.needs | (learner.wishes if is_affordable else learner.wishes - {PATHS})
        statements = self.occurrences.fetch(inputs, np.ones(size, dtype=bool))
        if PATTERNS in inputs:
            return replace(statements, patterns=fetch_patterns(statements, self.corpus))
        return statements

    def _overruled(self, fit: FitResult, key: int | None) -> Predictions:
        """Combine again without the facts that the user denies, so that their rivals get a hearing."""
        statements, predictions = self.occurrences.statements, fit.predictions
        true, ruled_out = fit.supervision.true, fit.supervision.false.copy()
        if key is not None and self.config.key != "auto":
            ruled_out |= contradicted(statements, key, true)
        if ruled_out.any():
            scores = {section: one.without(ruled_out, statements) for section, one in fit.scores.items()}
            predictions = fit.combiner.combine(scores, statements, key)
        return predictions._replace(facts=np.maximum(predictions.facts * ~ruled_out, ALMOST_CERTAIN * true))

    def _choose_key(self) -> KeyChoice:
        statements, columns = self.occurrences.statements, self.config.seeds.columns
        seeds = Supervision.of(self.occurrences, self.config, ()).true
        if self.schema.symmetric:
            return KeyChoice(None, "none, as the relation is symmetric")
        if self.config.key == "auto":  # By the default strategy, so that every strategy gets the same key.
            return choose_key(
                statements, seeds, columns, lambda key: self._unaided(STRATEGIES[0], key).predictions.statements
            )
        if (key := KEY_COLUMNS[self.config.key]) is None:
            return KeyChoice(None, "none, as you said")
        if clash := contradicting(statements, key, seeds):
            raise SnowballError(
                f"With --key {self.config.key} each {columns[key]} has one value, but the seeds have both "
                f"{' and '.join(map(self.occurrences.spell, clash))}. Remove one, or pass --key none."
            )
        return KeyChoice(key, f"each {columns[key]} has one value, as you said")


def clear_seeds(fit: FitResult, occurrences: Occurrences) -> Bools | None:
    """Mark the seeds that the other seeds would have found, if the learner can tell."""
    held_out = next((one.held_out for one in fit.scores.values() if one.held_out is not None), None)
    if held_out is None:
        return None
    found = group_max(sigmoid(held_out), occurrences.statements.fact, len(fit.supervision.true)) >= SUPPORTED
    return found & fit.supervision.true & ~fit.supervision.answered


def advice(fit: FitResult, occurrences: Occurrences) -> dict[str, str]:
    """Say how much the seeds taught and, if that was little, what would help."""
    if (clear := clear_seeds(fit, occurrences)) is None:
        return {}
    total = np.count_nonzero(fit.supervision.true & ~fit.supervision.answered)
    note = f"{clear.sum():,} of the {total:,} that were found are worded like the others"
    if 0 < clear.sum() < total <= NAMED_SEEDS:
        note += f": {'; '.join(map(occurrences.spell, np.flatnonzero(clear).tolist()))}"
    if clear.sum() < min(total, ENOUGH_SEEDS):
        note += ". A --meaning, more seeds that the text states plainly, or `review` would find more rows"
    return {"Seeds": note}


def require_progress(extraction: Extraction, min_confidence: float | None, new_rows: bool) -> None:
    """Refuse a model that accepts nothing or, if `new_rows` are wanted, nothing but the user's own rows."""
    assert extraction.fit
    model, occurrences, known = extraction.model, extraction.occurrences, extraction.fit.supervision
    counted = ~(known.false | (known.true & new_rows))
    unaided = replace(extraction, predictions=extraction.fit.predictions, fit=None)
    if counted[occurrences.fact[unaided.accepted(min_confidence)]].any():
        return
    # The seeds may be an earlier table, which has all the rows already.
    if (clear := clear_seeds(extraction.fit, occurrences)) is not None and clear.sum() >= ENOUGH_SEEDS:
        return
    least, found = model.threshold(min_confidence), "Those find no further row."
    if best := unaided.predictions.facts[counted].max(initial=0):
        found = f"The best row has confidence {best:.2f}, under the --min-confidence of {least:.2f}."
    if model.meaning:
        raise SnowballError(
            f"Nothing was learned. {extraction.fit.notes['Reader']}. {found} "
            "Word the meaning as the text would, or add text."
        )
    key = " If one argument has only one value, name it with --key." if model.key is None else ""
    raise SnowballError(
        f"Nothing was learned. The {known.true.sum()} seeds that were found stand in "
        f"{known.true[occurrences.statements.fact].sum()} sentences and gave {extraction.fit.rounds[-1].patterns} "
        f"patterns. {found} Add text, or seeds that the text states often and plainly.{key}"
    )
