"""A corpus made ready for one relation: tagged, paired, and able to learn again and again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..bootstrap.seeds import check_rows, explain_missing, in_text, labels_of, require_schema, untagged_column
from ..bootstrap.settings import Settings
from ..bootstrap.training import Teaching, Trained, Trainer
from ..candidates.collection import StoredCollection
from ..candidates.schema import Schema
from ..candidates.sightings import Sightings
from ..compute.cache import Cache
from ..compute.shards import ShardedCorpus
from ..corpus.notes import logger
from ..errors import SnowballError
from ..language.lexicon import lexicon
from ..mentions.directory import Corrections
from ..mentions.labels import QUANTITIES
from ..mentions.survey import Tagging
from ..results.answers import ANSWERS, Answers
from ..results.outcome import MissingSeed, Outcome
from ..results.tabulation import patterns_of, rounds_of, rows_of
from .request import Request, SavedRun
from .resources import Resources


class Study:
    """`request` is the user's, with what only the corpus could settle filled in: the header, the types, the tagging."""

    def __init__(
        self, corpus: ShardedCorpus, request: Request, resources: Resources, answers: Answers | None = None
    ) -> None:
        self.corpus, self.resources = corpus, resources
        self.answers = answers
        self._built: tuple[Corrections, Trainer] | None = None
        self.settings = Settings.from_sections(request.settings)
        self.collection = self._tag(request)
        seeds = request.seeds
        if seeds.header_may_be_a_row and all(labels_of(seeds.columns, self.collection).values()):
            seeds = seeds.with_header_as_row()
        types = request.types
        # A seed file may name labels, such as PER, that are another tagger's.
        if seeds.types and {form.label for table in self.collection.tables for form in table.forms} >= set(seeds.types):
            types = types or ",".join(seeds.types)
        self.schema = require_schema(seeds.rows, self.collection, Schema.parse(types) if types else None)
        self.request = replace(request, seeds=seeds, types=types, tag_everything=self.collection.tagging.everything)

    @property
    def sightings(self) -> Sightings:
        return self._trainer(self.teaching()).sightings

    def teaching(self) -> Teaching:
        columns = self.request.seeds.columns
        return Teaching(
            columns=columns,
            seeds=self.request.seeds.rows,
            negative_seeds=check_rows(self.request.negative_seeds, len(columns)),
            row_answers=self._answered("row"),
            pattern_answers={text: is_right for (text,), is_right in self._answered("pattern").items()},
            name_answers={(one, other): same for (one, other), same in self._answered("same").items()},
        )

    def train(self, strategy: str | None = None, teaching: Teaching | None = None) -> Trained:
        teaching = teaching or self.teaching()
        return self._trainer(teaching).train(teaching, strategy or self.request.strategy)

    def outcome(self, trained: Trained) -> Outcome:
        missing = explain_missing(self.request.seeds.rows, self.sightings)
        notes = describe(self.collection) | {
            "Types": f"{self.schema}, in {len(self.sightings.candidates):,} candidate statements",
            "Key": trained.key_reason,
            "Stopped": trained.history.stopped,
        }
        return Outcome(
            label=self.request.label,
            columns=self.request.seeds.columns,
            rows=rows_of(trained.judgement, self.request.min_confidence, trained),
            patterns=patterns_of(trained.judgement.model),
            rounds=rounds_of(trained),
            missing_seeds=[MissingSeed(cells=cells, reason=reason) for cells, reason in missing.items()],
            notes=notes | ({"Answers": f"{len(self.answers)} from {ANSWERS}"} if self.answers else {}),
        )

    def saved(self) -> SavedRun:
        model = self.resources.model
        model = str(Path(model).absolute()) if Path(model).is_dir() else model
        cache = str(self.corpus.cache.folder.absolute())
        return SavedRun(request=self.request, model=model, cache=cache, shards=self.corpus.shards)

    def _trainer(self, teaching: Teaching) -> Trainer:
        """Only an answer about two names changes the candidates, and so calls for a new trainer."""
        if self._built is None or self._built[0] != teaching.name_answers:
            sightings = Sightings(self.collection, self.schema, teaching.name_answers)
            self._built = teaching.name_answers, Trainer(sightings, self.settings, self.request.key)
        return self._built[1]

    def _answered(self, kind: str) -> dict[tuple[str, ...], bool]:
        verdicts = self.answers.verdicts(kind) if self.answers else {}
        return {subject: verdict == "yes" for subject, verdict in verdicts.items()}

    def _tag(self, request: Request) -> StoredCollection:
        """Take the short cut through the capitals, unless the arguments turn out not to be names."""
        pipeline = self.resources.pipeline()
        labels = Schema.parse(request.types).labels if request.types else frozenset()
        tagging = Tagging(
            pipeline=pipeline,
            lexicon=lexicon(pipeline.language, request.language_additions),
            sources=request.sources.for_labels(labels) if labels else request.sources,
            everything=request.tag_everything or bool(labels & QUANTITIES),
        )
        collection = StoredCollection(self.corpus, tagging)
        if collection.as_given or tagging.everything or labels:
            return collection
        untagged = untagged_column(request.seeds.rows, collection)
        if untagged and tagged_in_sample(in_text(untagged, collection), collection):
            logger.warning(f"{untagged[0]!r} is not a name, so all the text is tagged. That takes longer.")
            return StoredCollection(self.corpus, replace(tagging, everything=True))
        return collection


def tagged_in_sample(names: set[str], collection: StoredCollection) -> bool:
    """Does the tagger take any of these for a date, an amount or the like? Only then can tagging everything help."""
    docs = collection.tagging.pipeline.annotate((f"It was {name}." for name in sorted(names)), ["ner"])
    return any([entity.label_ in QUANTITIES for doc in docs for entity in doc.ents])  # noqa: C419


def describe(collection: StoredCollection) -> dict[str, str]:
    shards, tagging = collection.corpus.shards, collection.tagging
    documents, marked = sum(shard.documents for shard in shards), sum(shard.with_spans for shard in shards)
    if not tagging.sources.entities:
        entities = "not needed"
    elif marked == documents:
        entities = "your own spans; on raw text the model needs the recogniser that made them"
    elif tagging.finds_names:
        seen = "all the text" if tagging.everything else "a few mentions of each"
        entities = f"names, typed by {tagging.pipeline.name} from {seen}"
    else:
        entities = f"as {tagging.pipeline.name} tags all the text"
    return {"Corpus": f"{documents:,} documents", "Entities": entities}


@contextmanager
def reopened(folder: Path, *, cache: Path | None = None, jobs: int | None = None) -> Iterator[Study]:
    """Take up the run in an output folder: from the cache if that still has its text, or else from its corpus."""
    saved = SavedRun.read(folder)
    request = saved.request
    resources = Resources(model=saved.model, jobs=jobs)
    if cache or Path(saved.cache).is_dir():
        resources = replace(resources, cache=cache or saved.cache)
    answers = Answers(folder / ANSWERS, len(request.seeds.columns))
    with resources.workers() as workers:
        stored = Cache(Path(resources.cache))
        if all(stored.get(shard.key) is not None for shard in saved.shards):
            corpus = ShardedCorpus(saved.shards, stored, workers)
        elif "-" in request.corpus:
            raise SnowballError(
                f"The corpus came from standard input, and {stored.folder} no longer has it. Learn again."
            )
        else:
            corpus = ShardedCorpus.store(request.documents(), stored, workers)
        yield Study(corpus, request, resources, answers)
