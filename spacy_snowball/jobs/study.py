"""A corpus made ready for one relation: tagged, paired, and able to learn again and again."""

from dataclasses import replace

from ..bootstrap.seeds import check_rows, explain_missing, labels_of, require_schema
from ..bootstrap.settings import Settings
from ..bootstrap.training import Teaching, Trained, Trainer
from ..candidates.collection import StoredCollection
from ..candidates.schema import Schema
from ..candidates.sightings import Sightings
from ..compute.shards import ShardedCorpus
from ..corpus.examples import Examples
from ..corpus.notes import logger
from ..mentions.directory import Corrections
from ..results.answers import ANSWERS, Answers
from ..results.outcome import MissingSeed, Outcome, default_label
from ..results.tabulation import patterns_of, rounds_of, rows_of
from .request import Request
from .resources import Resources
from .tagging import describe, tag


class Study:
    """`request` is the user's, with what only the corpus could settle filled in: the header, the types, the tagging."""

    def __init__(
        self, corpus: ShardedCorpus, request: Request, resources: Resources, answers: Answers | None = None
    ) -> None:
        self.corpus, self.resources, self.answers = corpus, resources, answers
        self.settings = Settings.from_sections(request.settings)
        self.collection = tag(corpus, request, resources.pipeline())
        types = request.types or _types_in_file(request.seeds, self.collection)
        self.schema = require_schema(request.seeds.rows, self.collection, Schema.parse(types) if types else None)
        seeds = _with_header_settled(request.seeds, self.collection, self.schema)
        self.request = replace(
            request,
            seeds=seeds,
            label=request.label or default_label(seeds.columns),
            types=types,
            tag_everything=self.collection.tagging.everything,
        )
        self._built: tuple[Corrections, Trainer] | None = None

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
        sightings = self.sightings
        missing = explain_missing(self.request.seeds.rows, sightings)
        notes = describe(self.collection) | {
            "Types": f"{self.schema}, in {len(sightings.candidates):,} candidate statements",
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

    def _trainer(self, teaching: Teaching) -> Trainer:
        """Only an answer about two names changes the candidates, and so calls for a new trainer."""
        if self._built is None or self._built[0] != teaching.name_answers:
            sightings = Sightings(self.collection, self.schema, teaching.name_answers)
            self._built = teaching.name_answers, Trainer(sightings, self.settings, self.request.key)
        return self._built[1]

    def _answered(self, kind: str) -> dict[tuple[str, ...], bool]:
        verdicts = self.answers.verdicts(kind) if self.answers else {}
        return {subject: verdict == "yes" for subject, verdict in verdicts.items()}


def _types_in_file(seeds: Examples, collection: StoredCollection) -> str | None:
    """Return the labels that a peer's seed file names, unless they are another tagger's: its LOC is spaCy's GPE."""
    if not seeds.types:
        return None
    labels = labels_of((cell for row in seeds.rows for cell in row), collection)
    fit = all(any(label in labels[row[n]] for row in seeds.rows) for n, label in enumerate(seeds.types))
    return ",".join(seeds.types) if fit else None


def _with_header_settled(seeds: Examples, collection: StoredCollection, schema: Schema) -> Examples:
    """Take a doubtful header for a row if it names an entity. Any header is noun phrases, so that proves nothing."""
    if not seeds.header_may_be_a_row:
        return seeds
    labels = labels_of(seeds.columns, collection)
    fits = [not labels[cell].keys().isdisjoint(own) for cell, own in zip(seeds.columns, schema.types, strict=True)]
    is_row = all(fits) and not schema.only_noun_phrases
    if any(fits) and not is_row:
        logger.warning(f"{' / '.join(seeds.columns)} was taken for a header. If it is a seed, put one above it.")
    return seeds.with_header_as_row() if is_row else seeds
