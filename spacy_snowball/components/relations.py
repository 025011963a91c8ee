"""`snowball_relations`: the whole job, as one component."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from ..bootstrap.model import Model
from ..bootstrap.seeds import check_rows, explain_missing, require_schema
from ..bootstrap.settings import Settings
from ..bootstrap.training import Teaching, Trainer, check_choices
from ..candidates.schema import Schema
from ..candidates.sightings import Sightings
from ..corpus.examples import default_columns
from ..corpus.notes import logger
from ..errors import SnowballError, checked_confidence
from ..language.lexicon import lexicon
from ..learners.weighted import PathScorer
from ..mentions.sources import Sources
from ..results.outcome import UNNAMED, PatternSummary
from ..results.tabulation import patterns_of
from .learning import LearningPipe, fitting
from .reading import arguments, collect
from .records import Relation, register_extensions, set_relations


class SnowballRelations(LearningPipe[Model]):
    """Add the relations that a learned model finds to `doc._.relations`."""

    kind = Model

    def __init__(
        self,
        nlp: Language,
        name: str,
        strategy: str,
        label: str,
        key: str,
        types: str | None,
        span_group: str,
        min_confidence: float | None,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        check_choices(strategy, key)
        register_extensions()
        self.nlp, self.name, self.label, self.scorer = nlp, name, label or UNNAMED, scorer
        self.min_confidence = checked_confidence(min_confidence)
        self._strategy, self._key, self._span_group = strategy, key, span_group
        self._schema = Schema.parse(types) if types else None

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,)

    @property
    def patterns(self) -> list[PatternSummary]:
        """What was learned, best first."""
        return patterns_of(self.learned) if self.learned else []

    def fit(
        self,
        docs: Iterable[Doc],
        seeds: Iterable[Sequence[str]],
        *,
        negative_seeds: Iterable[Sequence[str]] = (),
        terms: Mapping[str, Iterable[str]] | None = None,
        settings: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> Self:
        """Learn from Docs that have entities. `settings` are by section, as in a config file."""
        rows = check_rows(seeds)
        columns = default_columns(len(rows[0]))
        denied = check_rows(negative_seeds, len(columns))
        lists = tuple((label, tuple(listed)) for label, listed in (terms or {}).items())
        sources = Sources(span_group=self._span_group, terms=lists)
        sources = sources.for_labels(self._schema.labels) if self._schema else sources
        with fitting():
            collection = collect(docs, self.nlp, lexicon(self.nlp.lang or "xx"), sources, self.name)
        if not collection.documents(0):
            raise SnowballError("There are no Docs to learn from. A stream such as nlp.pipe(texts) can be read once.")
        sightings = Sightings(collection, require_schema(rows, collection, self._schema))
        trainer = Trainer(sightings, Settings.from_sections(settings or {}), self._key)
        trained = trainer.train(Teaching(columns=columns, seeds=rows, negative_seeds=denied), self._strategy)
        trained.require_progress(self.min_confidence, new_rows=False)
        for row, reason in explain_missing(rows, sightings).items():
            logger.warning(f"Seed not found: {' / '.join(row)}: {reason}")
        self.learned = trained.judgement.model
        return self

    def annotate(self, doc: Doc, learned: Model) -> None:
        set_relations(doc, self._judged(doc, learned), self.name)

    def _judged(self, doc: Doc, model: Model) -> Iterator[Relation]:
        """Yield every candidate, accepted or not."""
        collection = collect([doc], self.nlp, model.lexicon, model.sources, self.name)
        if PathScorer.name in model.scorers and not collection.can_parse:
            raise SnowballError(
                f"{self.name!r} learned patterns of grammar, so it needs the pipeline's 'parser'. Enable that, or "
                "learn again with the setting max_parsed = 0 in [auto]."
            )
        sightings = Sightings(collection, model.schema)
        if not len(sightings.candidate):
            return
        judgement = model.judge(sightings)
        accepted = judgement.accepted(self.min_confidence).tolist()
        for args, candidate, is_accepted in zip(arguments(doc, sightings), sightings.candidate, accepted, strict=True):
            yield Relation(
                args=args,
                label=self.label,
                confidence=float(judgement.verdict.candidates[candidate]),
                scores=judgement.scores_of(candidate),
                pattern=judgement.pattern(candidate),
                accepted=is_accepted,
            )
