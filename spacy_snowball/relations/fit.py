"""From a corpus with mentions and the user's examples to a model. The commands and the components both learn here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, best_in_group
from ..config import KEY_COLUMNS, STRATEGIES
from ..entities.index import Corrections
from ..errors import SnowballError
from ..output.answers import Answer, yes_or_no
from .bootstrap import FitResult, bootstrap
from .combine import Predictions
from .constraints import compatible, contradicted, strongest_rival
from .corpus import AnnotatedCorpus
from .extraction import Extraction, apply_model, likelihood
from .learners.base import Learner, Scores, Thresholds
from .model import Model
from .occurrences import Occurrences
from .statements import Statements
from .strategy import Strategy, learner_class
from .supervision import RunConfig, Supervision, settle_seeds, vouched_names

# The confidence of a seed in another spelling.
ALMOST_CERTAIN = 0.99


class Trainer:
    """Keeps what is costly to build, so that learning again with more answers or another strategy is quick."""

    def __init__(self, corpus: AnnotatedCorpus, config: RunConfig) -> None:
        seeds, self.schema = settle_seeds(config, corpus)
        if config.symmetric:
            self.schema = self.schema.either_way_round()
        if not corpus.is_marked and (names := vouched_names(seeds.rows, self.schema, corpus)):
            corpus = corpus.with_names(names)
        self.corpus, self.config = corpus, config.model_copy(update={"seeds": seeds})
        self._corrections: Corrections | None = None

    def pair(self, corrections: Corrections) -> Occurrences:
        """Return the candidates. Only an answer about two names changes them."""
        if corrections != self._corrections:
            self.occurrences = Occurrences(self.corpus, self.schema, corrections)
            self._learners: dict[str, Learner] = {}
            self._inferred: KeyChoice | None = None
            self._corrections = corrections
        return self.occurrences

    def fit(self, answers: Sequence[Answer] = (), strategy_name: str | None = None) -> Extraction:
        strategy = Strategy(strategy_name or self.config.strategy, self.config.settings)
        occurrences = self.pair(yes_or_no(answers, "same"))
        self._supervision = Supervision.of(occurrences, self.config, answers)
        self._fits: dict[tuple[object, ...], FitResult] = {}
        key, reason = self._choose_key()
        fit = self._bootstrap(strategy, key)
        by_words = {section: one for section, one in fit.scores.items() if not self._learners[section].needs}
        # The last round's learners of words decide what is parsed, as they will in new text.
        parse_from = self._parse_from(strategy, by_words) if len(by_words) < len(fit.scores) else 0.0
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
            parse_from=parse_from,
        )
        extraction = apply_model(model, occurrences, by_words if parse_from else fit.scores)
        fit = replace(fit, notes={"Key": reason, **fit.notes})
        return replace(extraction, predictions=self._overruled(extraction), fit=fit)

    def _bootstrap(self, strategy: Strategy, key: int | None, words_only: bool = False) -> FitResult:
        combiner, statements = strategy.combiner.settings, self.occurrences.statements
        classes = {section: learner_class(part.name) for section, part in strategy.learners.items()}
        may_fetch = combiner.max_parsed and not words_only
        usable = {
            s: one for s, one in classes.items() if not one.needs or (may_fetch and self.corpus.provides(one.needs))
        }
        classes = {s: one for s, one in usable.items() if one.is_useful(self.schema, key)} or usable
        if not classes:
            raise SnowballError(
                f"The strategy {strategy.name!r} needs a pipeline with a parser, and max_parsed above 0."
            )
        if (tried := (strategy.name, key, *classes)) not in self._fits:
            for section, learner in classes.items():
                if section not in self._learners:
                    inputs = self._fetch(learner.needs, strategy, key) if learner.needs else statements
                    self._learners[section] = learner(inputs, strategy.learners[section].settings)
            learners = {section: self._learners[section] for section in classes}
            thresholds = {section: Thresholds.among(dict(one.settings)) for section, one in learners.items()}
            combiner = combiner.start(thresholds, key_is_certain=self.config.key != "auto")
            self._fits[tried] = bootstrap(statements, learners, combiner, self._supervision, key, strategy.loop)
        return self._fits[tried]

    def _fetch(self, needs: frozenset[str], strategy: Strategy, key: int | None) -> Statements:
        """Fetch inputs for all statements or, if they are too many, for those whose words look likeliest."""
        statements = self.occurrences.statements
        reads_words = not all(learner_class(part.name).needs for part in strategy.learners.values())
        is_large = len(statements) > strategy.combiner.settings.max_parsed
        scores = self._bootstrap(strategy, key, words_only=True).scores if is_large and reads_words else {}
        return self.occurrences.fetch(needs, likelihood(scores, statements) >= self._parse_from(strategy, scores))

    def _parse_from(self, strategy: Strategy, by_words: Mapping[str, Scores]) -> float:
        confidence, most = likelihood(by_words, self.occurrences.statements), strategy.combiner.settings.max_parsed
        return float(np.sort(confidence)[-most]) if len(confidence) > most else 0.0

    def _overruled(self, extraction: Extraction) -> Predictions:
        """Combine again without the facts that the user denies, so that their rivals get a hearing."""
        statements, model, predictions = self.occurrences.statements, extraction.model, extraction.predictions
        true, ruled_out = self._supervision.true, self._supervision.false.copy()
        if model.key is not None and self.config.key != "auto":
            ruled_out |= contradicted(statements, model.key, true)
        if ruled_out.any():
            scores = {section: one.without(ruled_out, statements) for section, one in extraction.scores.items()}
            predictions = model.combiner.combine(scores, statements, model.key)
        return predictions._replace(facts=np.maximum(predictions.facts * ~ruled_out, ALMOST_CERTAIN * true))

    def _choose_key(self) -> "KeyChoice":
        statements, columns = self.occurrences.statements, self.config.seeds.columns
        seeds = self._supervision.true & ~self._supervision.answered
        if self.schema.symmetric:
            return KeyChoice(None, "none, as the relation is symmetric")
        if self.config.key == "auto":
            default = Strategy(STRATEGIES[0], self.config.settings)  # So every strategy gets the same key.
            self._inferred = self._inferred or choose_key(
                statements, seeds, columns, lambda key: self._bootstrap(default, key, True).predictions.statements
            )
            return self._inferred
        if (key := KEY_COLUMNS[self.config.key]) is None:
            return KeyChoice(None, "none, as you said")
        if clash := contradicting(statements, key, seeds):
            raise SnowballError(
                f"With --key {self.config.key} each {columns[key]} has one value, but the seeds have both "
                f"{' and '.join(map(self.occurrences.spell, clash))}. Remove one, or pass --key none."
            )
        return KeyChoice(key, f"each {columns[key]} has one value, as you said")


def require_progress(extraction: Extraction, min_confidence: float | None, new_rows: bool) -> None:
    """Refuse a model that accepts nothing or, if `new_rows` are wanted, nothing but the user's own rows."""
    assert extraction.fit
    model, occurrences, known = extraction.model, extraction.occurrences, extraction.fit.supervision
    counted = ~(known.false | (known.true & new_rows))
    unaided = replace(extraction, predictions=extraction.fit.predictions, fit=None)
    if counted[occurrences.fact[unaided.accepted(min_confidence)]].any():
        return
    least, found = model.threshold(min_confidence), "Those find no further row."
    if best := unaided.predictions.facts[counted].max(initial=0):
        found = f"The best row has confidence {best:.2f}, under the --min-confidence of {least:.2f}."
    key = " If one argument has only one value, name it with --key." if model.key is None else ""
    raise SnowballError(
        f"Nothing was learned. The {known.true.sum()} seeds that were found stand in "
        f"{known.true[occurrences.statements.fact].sum()} sentences and gave {extraction.fit.rounds[-1].patterns} "
        f"patterns. {found} Add text, or seeds that the text states often and plainly.{key}"
    )


# The surest statements are compared, as long as they give this many names a second opinion.
SURE, ENOUGH_NAMES, FEWEST_NAMES = 0.55, 40, 25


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
        if compared >= FEWEST_NAMES and agreeing >= MIN_AGREEMENT * compared:
            return KeyChoice(key, f"{column}, as {finding}; a second value is kept only if as clearly stated")
        findings.append(f"for {column}, {finding if compared >= FEWEST_NAMES else 'too few recur to tell'}")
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
