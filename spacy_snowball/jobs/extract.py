"""`extract`: apply a saved model to another corpus."""

from pathlib import Path

from ..bootstrap.model import Model
from ..candidates.collection import StoredCollection
from ..candidates.sightings import Sightings
from ..corpus.reading import read_corpus
from ..errors import SnowballError, checked_confidence
from ..mentions.labels import QUANTITIES
from ..mentions.survey import Tagging
from ..results.folder import check_output, replacing
from ..results.outcome import Outcome, default_label
from ..results.outputs import write_outcome
from ..results.tabulation import patterns_of, rows_of
from . import fills
from .models import SavedModel
from .request import Paths, as_list
from .resources import Resources
from .tagging import describe


def extract(
    model: str | Path,
    corpus: Paths,
    output: Path,
    resources: Resources,
    *,
    min_confidence: float | None = None,
    text_field: str | None = None,
    tag_everything: bool = False,
    relationships: bool = False,
) -> dict[Path, Outcome]:
    """Write a role model's fills, or each relation's table, and return them by folder."""
    check_output(output, writes_model=False)
    saved, min_confidence = SavedModel(model), checked_confidence(min_confidence)
    if saved.named([fills.FACTORY]):
        documents = read_corpus(as_list(corpus), text_field=text_field)
        return {output: fills.extract_roles(saved, documents, output, resources, min_confidence)}

    relations, pipeline = saved.relations(), saved.pipeline(resources.gpu_id)
    span_group = next(filter(None, (learned.sources.span_group for learned in relations.values())), None)
    found = {}
    with resources.corpus(read_corpus(as_list(corpus), text_field=text_field, span_group=span_group)) as stored:
        is_raw = any(shard.with_spans < shard.documents for shard in stored.shards)
        for name, learned in relations.items():
            if is_raw and learned.sources.entities and not saved.has_recogniser:
                raise SnowballError(
                    f"This model was learned from your own spans ({learned.schema}), and needs the recogniser that "
                    "made them. Give a corpus with spans, or add that recogniser to the pipeline."
                )
            everything = tag_everything or bool(learned.schema.labels & QUANTITIES)
            tagging = Tagging(
                pipeline=pipeline, lexicon=learned.lexicon, sources=learned.sources, everything=everything
            )
            config = saved.configs[name]
            least = checked_confidence(config["min_confidence"]) if min_confidence is None else min_confidence
            folder = output if len(relations) == 1 else output / name.removeprefix("snowball_")
            found[folder] = _apply(learned, StoredCollection(stored, tagging), config["label"], least), learned.schema

    if output not in found:
        with replacing(output):  # With nothing: this clears an earlier table, and marks the folder as ours.
            pass
    for folder, (outcome, schema) in found.items():
        with replacing(folder) as scratch:
            write_outcome(scratch, outcome, schema, relationships)
    return {folder: outcome for folder, (outcome, _) in found.items()}


def _apply(model: Model, collection: StoredCollection, label: str, min_confidence: float | None) -> Outcome:
    sightings = Sightings(collection, model.schema)
    return Outcome(
        label=label or default_label(model.columns),
        columns=model.columns,
        rows=rows_of(model.judge(sightings), min_confidence) if len(sightings.candidate) else [],
        patterns=patterns_of(model),
        notes=describe(collection)
        | {"Types": f"{model.schema}, in {len(sightings.candidates):,} candidate statements"},
    )
