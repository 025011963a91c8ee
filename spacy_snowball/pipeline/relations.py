"""`snowball_relations`, the whole job as one component; and its stages, `snowball_candidates`, `_vs` and `_smt`."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..config import DEFAULT_CACHE, ComponentConfig, ReaderOptions, Resources, Sections
from ..corpus.examples import Seeds, as_examples, read_seeds
from ..corpus.reading import read_corpus
from ..entities.mentions import MentionSources
from ..errors import SnowballError
from ..lang.lexicon import lexicon
from ..output.folder import MODEL
from ..output.outcome import Outcome
from ..output.table import write_result
from ..progress import logger
from ..reader import open_reader
from ..relations.arguments import sources_for
from ..relations.extraction import apply_model
from ..relations.fit import Trainer, require_progress
from ..relations.missing import refuse_swapped, with_missing_seeds
from ..relations.model import Model
from ..relations.occurrences import Occurrences
from ..relations.request import RunConfig
from ..relations.statements import Schema
from ..relations.strategy import Strategy
from ..result import UNNAMED, PatternSummary, Result
from .base import LearningPipe, argument_spans, fitting, read_docs
from .records import Relation, add_opinion, register_extensions, set_relations

DOCS_TO_TELL = 100


class SnowballRelations(LearningPipe[Model]):
    """Add the relations that a learned model finds to `doc._.relations`."""

    kind = Model

    def __init__(self, nlp: Language, name: str, config: ComponentConfig, scorer: Callable | None) -> None:
        Strategy(config.strategy, config.settings)
        register_extensions()
        self.nlp, self.name, self.config, self.scorer = nlp, name, config, scorer
        self.label, self.min_confidence = config.label or UNNAMED, config.min_confidence
        self._docs_seen, self._labels_seen = 0, set[str]()
        if config.types:
            Schema.parse(config.types)

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label,)

    @property
    def patterns(self) -> list[PatternSummary]:
        """What was learned, best first."""
        return [one for one in self.learned.patterns() if one.support] if self.learned else []

    def initialize(
        self,
        get_examples: Callable | None = None,
        *,
        nlp: Language | None = None,
        corpus: str | list[str] | None = None,
        seeds: str | list[list[str]] | None = None,
        negative_seeds: str | list[list[str]] | None = None,
        terms: dict[str, str] | None = None,
        text_field: str | None = None,
        reader: str | None = None,
        reader_model: str | None = None,
        reads: int | None = None,
    ) -> None:
        """Learn from the files in `[initialize.components.NAME]`, if it names any. They are as for `learn`."""
        if corpus is None and seeds is None:
            return
        if corpus is None or (seeds is None and not self.config.meaning):
            raise SnowballError(f"Give both `corpus` and `seeds` in [initialize.components.{self.name}].")
        given = read_seeds(seeds, negative_seeds, terms or {}) | dict(ReaderOptions.among(locals()))
        with self._initializing() as annotate:
            self._fit(annotate(read_corpus(corpus, text_field=text_field)), given, DEFAULT_CACHE)

    def fit(
        self,
        docs: Iterable[Doc],
        seeds: Seeds | None = None,
        *,
        columns: Sequence[str] | None = None,
        meaning: str | Sequence[str] = (),
        negative_seeds: Seeds | None = None,
        terms: Mapping[str, Iterable[str]] | None = None,
        settings: Sections | None = None,
        reader: str | Path | None = None,
        reader_model: str | None = None,
        reads: int | None = None,
        cache: str | Path = DEFAULT_CACHE,
    ) -> Outcome:
        """Learn from Docs that have entities. `settings` are by section, as in a config file."""
        lists = [(label, tuple(listed)) for label, listed in (terms or {}).items()]
        chosen = {name: value for name, value in (("settings", settings), ("meaning", meaning)) if value}
        given = (
            read_seeds(as_examples(seeds, columns), negative_seeds, {})
            | {"terms": lists}
            | dict(ReaderOptions.among(locals()))
        )
        result = self._fit(docs, given | chosen, cache)
        if self.name in self.nlp.component_names:  # The saved config says how the model was learned.
            self.config = ComponentConfig.among(dict(self.config) | chosen)
            self.nlp.get_pipe_config(self.name).update(self.config.model_dump(include=set(chosen)))
        return Outcome.of(result, partial(self._write, result), lambda: self.nlp)

    def _write(self, result: Result, folder: Path) -> None:
        write_result(folder, result, (), relationships=False)
        # spaCy would save every word of the corpus. The components add their own labels again as they load.
        self.nlp.to_disk(folder / MODEL, exclude=["strings"])
        StringStore().to_disk(folder / MODEL / "vocab" / "strings.json")

    def _fit(self, docs: Iterable[Doc], given: Mapping[str, Any], cache: str | Path) -> Result:
        config = RunConfig(**{**dict(self.config), **given}).checked()
        if reader := open_reader(config, Resources(cache=Path(cache))) if config.meaning else None:
            reader.check()
        language = lexicon(self.nlp.lang or "xx", config.language_additions)
        with fitting():
            corpus = read_docs(docs, self.nlp, language, sources_for(config, language), self.name)
        if not corpus.documents(0):
            raise SnowballError("There are no Docs to learn from. A stream such as nlp.pipe(texts) can be read once.")
        fitted = Trainer(corpus, config, reader).fit()
        refuse_swapped(config, fitted.occurrences)
        require_progress(fitted, self.min_confidence, new_rows=False)
        result = with_missing_seeds(fitted.result(self.config.label, self.min_confidence), config, fitted.occurrences)
        for seed in result.missing_seeds:
            logger.warning(f"Seed not found: {' / '.join(seed.cells)}: {seed.reason}")
        self.learned = fitted.model
        return result

    def annotate(self, doc: Doc, learned: Model) -> None:
        set_relations(doc, self._candidates(doc, learned), self.name)

    def _watch_labels(self, labels: set[str], schema: Schema) -> None:
        self._docs_seen += 1
        self._labels_seen |= labels
        if self._docs_seen == DOCS_TO_TELL and (
            unseen := [own for own in schema.types if self._labels_seen.isdisjoint(own)]
        ):
            warnings.warn(
                f"{self.name!r} needs entities labelled {'|'.join(unseen[0])}, but {DOCS_TO_TELL} Docs have had only "
                f"{sorted(self._labels_seen)}. Use the recogniser that it learned with, or learn again.",
                stacklevel=1,
            )

    def _candidates(self, doc: Doc, model: Model) -> Iterator[Relation]:
        """Yield every candidate, accepted or not."""
        corpus = read_docs([doc], self.nlp, model.lexicon, model.sources, self.name)
        if not corpus.provides(model.needs):
            raise SnowballError(
                f"{self.name!r} learned patterns of grammar, so it needs the pipeline's 'parser'. Enable that, or "
                "learn again with the setting max_parsed = 0 in [auto]."
            )
        self._watch_labels({form.label for form in corpus.tables[0].forms}, model.schema)
        occurrences = Occurrences(corpus, model.schema)
        if not len(occurrences.row):
            return
        extraction = apply_model(model, occurrences)
        accepted = extraction.accepted(self.min_confidence).tolist()
        for n, (args, statement) in enumerate(
            zip(argument_spans(doc, occurrences), occurrences.statement, strict=True)
        ):
            yield Relation(
                args=args,
                label=self.label,
                confidence=float(extraction.confidence[n]),
                scores=extraction.scores_of(statement),
                pattern=extraction.pattern(statement),
                accepted=accepted[n],
            )


class SnowballCandidates(Pipe):
    """Mark every tuple of the given `types` in `doc._.relation_candidates`; by default, every pair of entities."""

    def __init__(self, nlp: Language, name: str, types: str | None, span_group: str) -> None:
        register_extensions()
        self.nlp, self.name = nlp, name
        self._schema = Schema.parse(types) if types else None
        self._sources = MentionSources(span_group=span_group).for_labels(self._schema.labels if self._schema else ())

    def __call__(self, doc: Doc) -> Doc:
        corpus = read_docs([doc], self.nlp, lexicon(self.nlp.lang or "xx"), self._sources, self.name)
        labels = tuple(sorted({form.label for form in corpus.tables[0].forms}))
        found = argument_spans(doc, Occurrences(corpus, self._schema or Schema((labels, labels)))) if labels else ()
        set_relations(doc, (Relation(args=args, confidence=0.0, accepted=False) for args in found), self.name)
        return doc


class SnowballLearner(SnowballRelations):
    """Attach one learner's confidence to the candidates that an earlier component marked."""

    def annotate(self, doc: Doc, learned: Model) -> None:
        was_marked = [add_opinion(doc, judged) for judged in self._candidates(doc, learned)]
        if was_marked and not any(was_marked) and "snowball_candidates" not in self.nlp.pipe_factories.values():
            raise SnowballError(
                f"{self.name!r} scores candidates, but nothing marks them. "
                f"Add that stage first: nlp.add_pipe('snowball_candidates', before={self.name!r})."
            )
