"""`extract`: apply a saved model to another corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..config import ExtractOptions, Resources, Threshold
from ..corpus.reading import read_corpus
from ..entities.detect import Tagging
from ..entities.mentions import QUANTITIES
from ..entities.values import VALUE_LABELS
from ..errors import SnowballError
from ..execution.shards import stored_corpus
from ..output.folder import check_output, replacing
from ..output.table import write_result
from ..pipeline.saved import ROLES_FACTORY, SavedComponent, SavedModel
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
    corpus: Sequence[str], output: Path, options: ExtractOptions, resources: Resources
) -> dict[Path, Result]:
    """Apply `resources.model`. Write a role model's fills, or each relation's table, and return them by folder."""
    check_output(output, writes_model=False)
    saved = SavedModel(resources.model)

    def threshold(part: SavedComponent) -> float | None:
        return Threshold.among(part.config).min_confidence if options.min_confidence is None else options.min_confidence

    if reader := open_reader(options, resources) if options.reader or options.reads else None:
        if saved.named([ROLES_FACTORY]) or not all(part.learned.meaning for part in saved.relations().values()):
            raise SnowballError("This model was learned without a --meaning, so a reader has nothing to check.")
        reader.check()

    if saved.named([ROLES_FACTORY]):
        part, *_ = saved.components([ROLES_FACTORY], RoleModel).values()
        parsed = parse_corpus(
            read_corpus(corpus, text_field=options.text_field), saved.pipeline(resources.gpu_id), resources
        )
        result = fill_roles(part.learned, parsed, threshold(part), {})
        with replacing(output) as scratch:
            write_fills(scratch, result, part.learned.patterns)
        return {output: result}

    parts, pipeline, found = saved.relations(), saved.pipeline(resources.gpu_id), {}
    span_group = next(filter(None, (part.learned.sources.span_group for part in parts.values())), None)

    def tagging(model: Model) -> Tagging:
        by_tagger = model.schema.labels & (QUANTITIES - VALUE_LABELS if model.sources.values else QUANTITIES)
        everything = options.tag_everything or bool(by_tagger)
        return Tagging(pipeline=pipeline, lexicon=model.lexicon, sources=model.sources, everything=everything)

    documents = read_corpus(corpus, text_field=options.text_field, span_group=span_group)
    with stored_corpus(tagging(next(iter(parts.values())).learned).prepared(documents), resources) as stored:
        for name, part in parts.items():
            model: Model = part.learned
            if model.sources.entities and not (stored.is_marked or saved.has_recogniser):
                raise SnowballError(
                    f"This model was learned from your own spans ({model.schema}), and needs the recogniser that "
                    "made them. Give a corpus with spans, or add that recogniser to the pipeline."
                )
            occurrences = Occurrences(CachedCorpus(stored, tagging(model)), model.schema)
            result = _table(part, occurrences, threshold(part), reader, options.reads)
            folder = output if len(parts) == 1 else output / name.removeprefix("snowball_")
            found[folder] = result, model.schema.types
    if output not in found:
        with replacing(output):  # With nothing: this clears an earlier table, and marks the folder as ours.
            pass
    for folder, (result, types) in found.items():
        with replacing(folder) as scratch:
            write_result(scratch, result, types, options.relationships)
    return {folder: result for folder, (result, _) in found.items()}


def _table(
    part: SavedComponent, occurrences: Occurrences, least: float | None, reader: Reader | None, reads: int | None
) -> Result:
    model, label = part.learned, part.config["label"]
    if not len(occurrences.row):
        return result_of(model, occurrences, [], label)
    extraction = apply_model(model, occurrences)
    if reader is None:
        return result_of(model, occurrences, extraction.rows(least), label)
    reading = Reading(occurrences, model.meaning, reader, reads)
    result = result_of(model, occurrences, check_with(reading, extraction, least).rows(least), label)
    return replace(result, notes={**result.notes, "Reader": reading.describe()})
