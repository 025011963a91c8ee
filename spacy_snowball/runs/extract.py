"""`extract`: apply a saved model to another corpus."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..config import ExtractOptions, Resources, Threshold
from ..corpus.memory import Texts, documents_of, files_of
from ..entities.detect import Tagging
from ..entities.mentions import QUANTITIES
from ..entities.values import VALUE_LABELS
from ..errors import SnowballError
from ..execution.shards import stored_corpus
from ..output.folder import check_output, replacing
from ..output.outcome import Outcome
from ..output.table import write_result
from ..pipeline.saved import ROLES_FACTORY, SavedComponent, SavedModel
from ..progress import logger
from ..reader import open_reader
from ..reader.base import Reader
from ..relations.corpus import CachedCorpus
from ..relations.extraction import apply_model, check_with, result_of
from ..relations.model import Model
from ..relations.occurrences import Occurrences
from ..relations.reading import Reading
from ..result import Result
from ..roles.fills import fill_roles, write_fills
from ..roles.model import RoleModel
from ..roles.parsing import parse_corpus


def extract_to_folders(
    corpus: Sequence[str] | Texts, output: Path, options: ExtractOptions, resources: Resources
) -> dict[Path, Outcome]:
    """Apply `resources.model`. Write a role model's fills, or each relation's table, and return them by folder."""
    check_output(output, writes_model=False)
    outcomes = extract_all(corpus, options, resources)
    if len(outcomes) > 1:
        with replacing(output):  # With nothing: this clears an earlier table, and marks the folder as ours.
            pass
    found = {output / name if len(outcomes) > 1 else output: outcome for name, outcome in outcomes.items()}
    for folder, outcome in found.items():
        outcome.save(folder)
    return found


def extract_all(corpus: Sequence[str] | Texts, options: ExtractOptions, resources: Resources) -> dict[str, Outcome]:
    """Return what each of the model's components finds, by its name."""
    saved = SavedModel(resources.model)
    has_roles = saved.named([ROLES_FACTORY])
    if reader := open_reader(options, resources) if options.reader or options.reads else None:
        if has_roles or not all(part.learned.meaning for part in saved.relations().values()):
            raise SnowballError("This model was learned without a --meaning, so a reader has nothing to check.")
        reader.check()
    return (
        {"roles": _fills(saved, corpus, options, resources)}
        if has_roles
        else _tables(saved, corpus, options, resources, reader)
    )


def _fills(saved: SavedModel, corpus: Sequence[str] | Texts, options: ExtractOptions, resources: Resources) -> Outcome:
    part, *_ = saved.components([ROLES_FACTORY], RoleModel).values()
    documents = documents_of(corpus, text_field=options.text_field)
    parsed = parse_corpus(documents, saved.pipeline(resources.gpu_id), resources, files_of(corpus))
    result = fill_roles(part.learned, parsed, _threshold(part, options), {})
    return Outcome.of(
        result, partial(write_fills, result=result, roles=part.learned.patterns), saved.load, has_model=False
    )


def _tables(
    saved: SavedModel,
    corpus: Sequence[str] | Texts,
    options: ExtractOptions,
    resources: Resources,
    reader: Reader | None,
) -> dict[str, Outcome]:
    parts, pipeline, found = saved.relations(), saved.pipeline(resources.gpu_id), {}
    span_group = next(filter(None, (part.learned.sources.span_group for part in parts.values())), None)

    def tagging(model: Model) -> Tagging:
        by_tagger = model.schema.labels & (QUANTITIES - VALUE_LABELS if model.sources.values else QUANTITIES)
        everything = options.tag_everything or bool(by_tagger)
        return Tagging(pipeline=pipeline, lexicon=model.lexicon, sources=model.sources, everything=everything)

    documents = documents_of(corpus, text_field=options.text_field, span_group=span_group)
    documents = tagging(next(iter(parts.values())).learned).prepared(documents)
    with stored_corpus(documents, resources, files=files_of(corpus)) as stored:
        for name, part in parts.items():
            model: Model = part.learned
            if model.sources.entities and not (stored.is_marked or saved.has_recogniser):
                raise SnowballError(
                    f"This model was learned from your own spans ({model.schema}), and needs the recogniser that "
                    "made them. Give a corpus with spans, or add that recogniser to the pipeline."
                )
            result = _table(part, Occurrences(CachedCorpus(stored, tagging(model)), model.schema), options, reader)
            write = partial(write_result, result=result, types=model.schema.types, relationships=options.relationships)
            found[name.removeprefix("snowball_")] = Outcome.of(result, write, saved.load, has_model=False)
    return found


def _table(part: SavedComponent, occurrences: Occurrences, options: ExtractOptions, reader: Reader | None) -> Result:
    model, label, least = part.learned, part.config["label"], _threshold(part, options)
    labels = {form.label for table in occurrences.corpus.tables for form in table.forms}
    if unseen := [own for own in model.schema.types if labels.isdisjoint(own)]:
        logger.warning(
            f"The model needs entities labelled {'|'.join(unseen[0])}, but the text has only {sorted(labels)}."
        )
    if not len(occurrences.row):
        return result_of(model, occurrences, [], label)
    extraction = apply_model(model, occurrences)
    if reader is None:
        return extraction.result(label, least)
    reading = Reading(occurrences, model.meaning, reader, options.reads)
    result = check_with(reading, extraction, least).result(label, least)
    return replace(result, notes={**result.notes, "Reader": reading.describe()})


def _threshold(part: SavedComponent, options: ExtractOptions) -> float | None:
    return Threshold.among(part.config).min_confidence if options.min_confidence is None else options.min_confidence
