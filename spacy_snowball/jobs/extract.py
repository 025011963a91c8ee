"""`extract`: apply a saved model to another corpus."""

import json
from dataclasses import replace
from pathlib import Path

from ..bootstrap.model import Model
from ..candidates.collection import StoredCollection
from ..candidates.sightings import Sightings
from ..compute.pipelines import Pipeline
from ..compute.shards import ShardedCorpus
from ..corpus.reading import read_corpus
from ..errors import SnowballError, checked_confidence
from ..mentions.labels import QUANTITIES
from ..mentions.survey import Tagging
from ..mentions.tagger import PARSING
from ..results.folder import check_output, replacing
from ..results.outcome import Outcome
from ..results.tabulation import patterns_of, rows_of
from .learn import Paths, as_list
from .models import components, model_folder, read_relations
from .resources import Resources
from .saving import write_outcome
from .study import describe


def extract_relations(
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
    """Write each relation's table. Where there are several, each has a folder of its own."""
    check_output(output, writes_model=False)
    min_confidence = checked_confidence(min_confidence)
    folder = model_folder(model)
    relations = read_relations(folder)
    span_group = next((one.sources.span_group for _, one in relations.values() if one.sources.span_group), None)
    documents = read_corpus(as_list(corpus), text_field=text_field, span_group=span_group)
    outcomes = {}
    with resources.corpus(documents) as stored, replacing(output) as scratch:
        for name, (config, learned) in relations.items():
            everything = tag_everything or bool(learned.schema.labels & QUANTITIES)
            pipeline = _pipeline(folder, learned, stored, resources.gpu_id)
            tagging = Tagging(
                pipeline=pipeline, lexicon=learned.lexicon, sources=learned.sources, everything=everything
            )
            collection = StoredCollection(stored, tagging)
            sightings = Sightings(collection, learned.schema)
            least = config["min_confidence"] if min_confidence is None else min_confidence
            outcome = Outcome(
                label=config["label"],
                columns=learned.columns,
                rows=rows_of(learned.judge(sightings), least) if len(sightings.candidate) else [],
                patterns=patterns_of(learned),
                notes=describe(collection)
                | {"Types": f"{learned.schema}, in {len(sightings.candidates):,} candidates"},
            )
            target = scratch if len(relations) == 1 else scratch / name.removeprefix("snowball_")
            target.mkdir(exist_ok=True)
            write_outcome(target, outcome, learned, relationships)
            outcomes[output / target.relative_to(scratch)] = outcome
    return outcomes


def _finds_no_entities(factory: str) -> bool:
    return factory.startswith("snowball_") or factory in (*PARSING, "tok2vec", "transformer", "senter", "lemmatizer")


def _pipeline(folder: Path, model: Model, corpus: ShardedCorpus, gpu_id: int) -> Pipeline:
    """Return the model's own pipeline, or the one that it was built on if that is installed: its tags may be cached."""
    factories = {config.get("factory", "") for config in components(folder).values()}
    is_raw = any(shard.with_spans < shard.documents for shard in corpus.shards)
    built_on = json.loads((folder / "meta.json").read_bytes()).get("snowball", {})
    if is_raw and built_on.get("needs_recogniser") and all(map(_finds_no_entities, factories)):
        raise SnowballError(
            f"This model was learned from your own spans ({model.schema}), and needs the recogniser that made them. "
            "Give a corpus with spans, or add that recogniser to the pipeline."
        )
    try:
        if (
            not built_on["needs_recogniser"] * is_raw
            and (base := Pipeline.find(built_on["name"], gpu_id)).fingerprint == built_on["fingerprint"]
        ):
            return base
    except (KeyError, SnowballError):
        pass
    return replace(Pipeline.find(str(folder), gpu_id), is_stock="snowball_names" in factories)
