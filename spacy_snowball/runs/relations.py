"""`learn`: from a corpus and seeds to a table, a report and a pipeline."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ..config import ComponentConfig, LearnOptions, Resources
from ..corpus.examples import Seeds, read_seeds
from ..corpus.files import read_lines
from ..corpus.memory import Texts
from ..entities.detect import Tagging
from ..entities.mentions import QUANTITIES
from ..entities.values import VALUE_LABELS
from ..errors import SnowballError
from ..execution.pipelines import Pipeline, locate_pipeline
from ..execution.shards import Shard, ShardedCorpus
from ..lang.lexicon import lexicon
from ..output.answers import Answer
from ..output.folder import ANSWERS, MODEL, check_output, claim, replacing
from ..output.outcome import Outcome
from ..output.table import write_result
from ..pipeline.saved import SavedComponent, SavedModel, assemble, save_pipeline
from ..progress import SHOWN, logger
from ..reader import open_reader
from ..relations.arguments import sources_for, untagged_column
from ..relations.corpus import CachedCorpus
from ..relations.extraction import Extraction
from ..relations.fit import Trainer, require_progress
from ..relations.missing import EXPLAINED, in_text, refuse_swapped, with_missing_seeds
from ..relations.request import RunConfig
from ..relations.statements import PATHS, Schema
from ..relations.strategy import Strategy, read_config
from ..result import default_label
from .base import Run
from .record import Provenance, read_record
from .texts import stored_texts

if TYPE_CHECKING:
    from spacy.language import Language

FACTORY = "snowball_relations"
# A relation's name is also that of a folder and of a component.
_NAME, _TAKEN = re.compile(r"\w[\w-]*"), ("model", "names")


def read_run_config(corpus: Sequence[str], seeds: Seeds | None, options: LearnOptions) -> RunConfig:
    """Read the small files and check the choices, before any long work."""
    read = read_seeds(seeds, options.negative_seeds, options.terms)
    settings = read_config(options.config) if options.config else {}
    Strategy(options.strategy, settings)
    additions = "".join(read_lines(options.language_file)) if options.language_file else ""
    if "${" in f"{options.label} {additions}":
        raise SnowballError("Remove '${' from the label or the language file: spaCy would take it for a variable.")
    read |= {"corpus": corpus, "settings": settings, "language_additions": additions}
    config = RunConfig.among(dict(options) | read).checked()
    if options.relationships and (width := len(config.seeds.columns)) > 2:
        raise SnowballError(f"--relationships can write only pairs, but the seeds have {width} columns.")
    return config


class RelationRun(Run[RunConfig, Extraction]):
    record = "run.json"

    def __init__(
        self, stored: ShardedCorpus, config: RunConfig, folder: Path, resources: Resources, provenance: Provenance
    ) -> None:
        super().__init__(folder, resources, provenance, len(config.seeds.columns))
        if self.answers:
            _require_same_order(folder / self.record, config.seeds.columns)
        self.corpus = _annotate(stored, config, Pipeline.find(resources.model, resources.gpu_id))
        self.trainer = Trainer(self.corpus, config, open_reader(config, resources) if config.meaning else None)
        label = config.label or default_label(self.trainer.config.seeds.columns)
        settled = {"label": label, "tag_everything": self.corpus.tagging.everything}
        self.config = self.trainer.config.model_copy(update=settled)

    def fit(self, answers: Sequence[Answer]) -> Extraction:
        return self.trainer.fit(answers)

    def learn(self) -> Extraction:
        fitted = self.fit(list(self.answers))
        refuse_swapped(self.config, fitted.occurrences)
        require_progress(fitted, self.config.min_confidence, new_rows=not self.answers)
        return fitted

    def outcome(self, fitted: Extraction) -> Outcome:
        config, model = self.config, fitted.model
        result = with_missing_seeds(fitted.result(config.label, config.min_confidence), config, fitted.occurrences)
        if self.answers:
            result = replace(result, notes={**result.notes, "Answers": self._describe_answers(fitted)})
        parts = {FACTORY: SavedComponent(FACTORY, ComponentConfig.among(dict(config)).model_dump(), model)}

        def write(folder: Path) -> None:
            write_result(folder, result, model.schema.types, config.relationships)
            save_pipeline(self._assemble(parts), folder / MODEL, self.corpus.tagging.pipeline)
            self._write_record(folder, shards=list(map(astuple, self.corpus.stored.shards)))

        return Outcome.of(result, write, partial(self._assemble, parts))

    def _describe_answers(self, fitted: Extraction) -> str:
        idle = self.trainer.unmatched(self.answers, fitted.model)
        note = f"{len(self.answers) - len(idle):,} from {ANSWERS}"
        if idle:
            examples = "; ".join(" / ".join(answer.subject) for answer in idle[:SHOWN])
            logger.warning(problem := f"{len(idle):,} of the answers match nothing in this run, such as {examples}")
            note += f". {problem}"
        return note

    def save_joint_model(self, parent: Path) -> None:
        """Put the relations of one run, each of which has its own folder, into one pipeline."""
        parts = {f"snowball_{name}": SavedModel(parent / name).relations()[FACTORY] for name in self.config.siblings}
        with replacing(parent) as scratch:
            save_pipeline(self._assemble(parts), scratch / MODEL, self.corpus.tagging.pipeline)

    def update_joint_model(self) -> None:
        """Do so unless the folders have been moved since, or their parent reused for another run."""
        parent, names = self.folder.absolute().parent, self.config.siblings
        is_whole = names and all((folder / MODEL).is_dir() for folder in (parent, *map(parent.joinpath, names)))
        if is_whole and list(SavedModel(parent).relations()) == [f"snowball_{name}" for name in names]:
            self.save_joint_model(parent)

    def _assemble(self, parts: Mapping[str, SavedComponent]) -> "Language":
        """Of a stock pipeline, keep only what is of use: its recogniser is of none if the user marked the entities."""
        base, is_marked = self.corpus.tagging.pipeline, self.corpus.stored.is_marked
        labels = ", ".join(part.config["label"] for part in parts.values())
        types = " and ".join(str(part.learned.schema) for part in parts.values())
        uses_entities = any(part.learned.sources.entities for part in parts.values())
        uses_parser = any(PATHS in part.learned.needs or part.learned.sources.noun_phrases for part in parts.values())
        unused = ["ner"] if base.is_stock and (is_marked or not uses_entities) else []
        if unused and not uses_parser:
            base = Pipeline.find(f"blank:{base.language}")
        if not self.corpus.as_given:
            names = SavedComponent("snowball_names", {"language_additions": self.config.language_additions})
            parts = {names.factory: names, **parts}
        caveat = f" It needs your own recogniser, for {types}." if is_marked and uses_entities else ""
        return assemble(base, parts, name=labels, description=f"Finds {labels}.{caveat}", without=unused)


def _require_same_order(record: Path, columns: Sequence[str]) -> None:
    """An answer does not name its columns, so it would come to mean its reverse."""
    try:
        earlier = read_record(record, RunConfig).config.seeds.columns
    except SnowballError:
        return
    old, new = ([name.casefold() for name in names] for names in (earlier, columns))
    if old != new and sorted(old) == sorted(new):
        raise SnowballError(
            f"The answers in {record.with_name(ANSWERS)} are for the columns {', '.join(earlier)}, in that order. "
            "Put the seeds' columns in the same order, or choose another --output."
        )


def _annotate(stored: ShardedCorpus, config: RunConfig, pipeline: Pipeline) -> CachedCorpus:
    """Take the short cut through the capitals and digits, unless some argument turns out to have neither."""
    labels = Schema.parse(config.types).labels if config.types else frozenset()
    language = lexicon(pipeline.language, config.language_additions)
    everything = config.tag_everything or not labels.isdisjoint(QUANTITIES - VALUE_LABELS)
    tagging = Tagging(pipeline=pipeline, lexicon=language, sources=sources_for(config, language), everything=everything)
    corpus = CachedCorpus(stored, tagging)
    if config.span_group and not any(len(table.rows) for table in corpus.tables):
        raise SnowballError(
            f"Neither the corpus nor {pipeline.name} puts anything in doc.spans[{config.span_group!r}]. "
            "Check the group's name, or pass the pipeline that fills it as --model."
        )
    if corpus.as_given or tagging.everything or labels:
        return corpus
    untagged = untagged_column(config.seeds.rows, corpus)
    docs = pipeline.annotate((f"It was {cell}." for cell in sorted(in_text(untagged[:EXPLAINED], corpus))), ["ner"])
    if untagged and {entity.label_ for doc in docs for entity in doc.ents} & QUANTITIES:
        logger.warning(f"{untagged[0]!r} is not a name, so all the text is tagged. That takes longer.")
        return CachedCorpus(stored, replace(tagging, sources=replace(tagging.sources, values=False), everything=True))
    return corpus


@contextmanager
def opened(
    config: RunConfig,
    folder: Path,
    resources: Resources,
    provenance: Provenance | None = None,
    shards: Sequence[Shard] = (),
    texts: Texts | None = None,
) -> Iterator[RelationRun]:
    """Read and tag the corpus, unless the cache still has its `shards`."""
    provenance = provenance or Provenance()
    locate_pipeline(resources.model)  # A missing one is better reported before the corpus is read.
    if config.meaning and not shards:
        open_reader(config, resources).check()
    with stored_texts(config, resources, provenance, shards, texts) as stored:
        yield RelationRun(stored, config, folder, resources, provenance)


def reopened(
    folder: Path, cache: str | Path | None = None, jobs: int | None = None
) -> AbstractContextManager[RelationRun]:
    config, resources, provenance, shards = read_record(folder / RelationRun.record, RunConfig, cache, jobs)
    return opened(config, folder, resources, provenance, shards)


def learn_relation(config: RunConfig, output: Path | None, resources: Resources, texts: Texts | None = None) -> Outcome:
    """`texts` stand in for the config's files. Without an `output`, there are no answers and nothing is written."""
    if output:
        check_output(output)
    with TemporaryDirectory() as empty, opened(config, output or Path(empty), resources, texts=texts) as run:
        outcome = run.outcome(run.learn())
        del run.trainer  # The outcome keeps the run, and has no use for its matrices.
    if output:
        outcome.save(output)
    return outcome


def learn_relations(
    configs: Mapping[str, RunConfig], output: Path, resources: Resources, exclusive: bool
) -> dict[Path, Outcome]:
    """Learn each relation into a folder of its name. If `exclusive`, each one's seeds are the others' negatives."""
    for name in configs:
        if not _NAME.fullmatch(name) or name.lower() in _TAKEN:
            raise SnowballError(f"A relation cannot be called {name!r}. Name it with --seeds NAME=FILE.")
        check_output(output / name)
    check_output(output)
    learned, provenance, first = [], Provenance(), next(iter(configs.values()))
    with stored_texts(first, resources, provenance) as stored:
        for name, config in configs.items():
            others = [row for other in configs.values() if other is not config for row in other.seeds.rows]
            denied = [row for row in others if exclusive and len(row) == len(config.seeds.columns)]
            update = {"negative_seeds": [*config.negative_seeds, *denied], "siblings": list(configs)}
            try:
                run = RelationRun(stored, config.model_copy(update=update), output / name, resources, provenance)
                learned.append((run, run.learn()))
            except SnowballError as error:
                raise SnowballError(f"{name}: {error}") from error
        claim(output)
        results = {run.folder: run.save(fitted) for run, fitted in learned}
        run.save_joint_model(output)
    return results
