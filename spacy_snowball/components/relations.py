"""`snowball_relations`: the whole job, as one component."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from ..bootstrap.model import Model
from ..bootstrap.seeds import check_rows, require_schema
from ..bootstrap.settings import Settings
from ..bootstrap.training import Teaching, Trainer, check_choices
from ..candidates.schema import Schema
from ..candidates.sightings import Sightings
from ..errors import SnowballError, checked_confidence
from ..language.lexicon import lexicon
from ..mentions.sources import Sources
from ..results.outcome import PatternSummary
from ..results.tabulation import patterns_of
from .reading import arguments, collect
from .records import Relation, register_extensions, set_relations
from .stored import StoredPipe


class SnowballRelations(StoredPipe):
    """Add the relations that a learned model finds to `doc._.relations`."""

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
        self.nlp, self.name, self.label, self.scorer = nlp, name, label or "RELATION", scorer
        self.min_confidence = checked_confidence(min_confidence)
        self._strategy, self._key, self._span_group = strategy, key, span_group
        self._schema = Schema.parse(types) if types else None
        # Not `model`: spaCy would take that for a Thinc model.
        self.learned: Model | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,)

    @property
    def patterns(self) -> list[PatternSummary]:
        """What was learned, best first."""
        return patterns_of(self._require_model())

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
        columns = tuple(f"arg{n + 1}" for n in range(len(rows[0])))
        denied = check_rows(negative_seeds, len(columns))
        lists = tuple((label, tuple(listed)) for label, listed in (terms or {}).items())
        sources = Sources(span_group=self._span_group, terms=lists)
        sources = sources.for_labels(self._schema.labels) if self._schema else sources
        previous, self.learned = self.learned, None  # `docs` may be streaming through this very component.
        try:
            collection = collect(docs, self.nlp, lexicon(self.nlp.lang or "xx"), sources, self.name)
        finally:
            self.learned = previous
        sightings = Sightings(collection, require_schema(rows, collection, self._schema))
        trainer = Trainer(sightings, Settings.from_sections(settings or {}), self._key)
        trained = trainer.train(Teaching(columns=columns, seeds=rows, negative_seeds=denied), self._strategy)
        trained.require_progress(self.min_confidence, new_rows=False)
        self.learned = trained.judgement.model
        return self

    def __call__(self, doc: Doc) -> Doc:
        # Before `fit`, Docs pass through, so that `fit(nlp.pipe(texts), ...)` works.
        if self.learned is not None:
            set_relations(doc, self.predict(doc), self.name)
        return doc

    def predict(self, doc: Doc) -> Iterator[Relation]:
        """Yield every candidate, judged."""
        model = self._require_model()
        sightings = Sightings(collect([doc], self.nlp, model.lexicon, model.sources, self.name), model.schema)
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

    def get_state(self) -> Any:
        return self.learned and self.learned.to_data()

    def set_state(self, state: Any) -> None:
        self.learned = state and Model.from_data(state)

    def _require_model(self) -> Model:
        if self.learned is None:
            raise SnowballError(f"{self.name!r} has learned nothing yet. Call its fit(docs, seeds) first.")
        return self.learned
