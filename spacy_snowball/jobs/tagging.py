"""Decide how much of a corpus the tagger must see, and say what was done."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..bootstrap.seeds import in_text, untagged_column
from ..candidates.collection import StoredCollection
from ..candidates.schema import Schema
from ..compute.pipelines import Pipeline
from ..compute.shards import ShardedCorpus
from ..corpus.notes import logger
from ..errors import SnowballError
from ..language.lexicon import lexicon
from ..mentions.labels import QUANTITIES
from ..mentions.survey import Tagging
from .request import Request


def tag(corpus: ShardedCorpus, request: Request, pipeline: Pipeline) -> StoredCollection:
    """Take the short cut through the capitals, unless the arguments turn out not to be names."""
    labels = Schema.parse(request.types).labels if request.types else frozenset()
    tagging = Tagging(
        pipeline=pipeline,
        lexicon=lexicon(pipeline.language, request.language_additions),
        sources=request.sources.for_labels(labels) if labels else request.sources,
        everything=request.tag_everything or bool(labels & QUANTITIES),
    )
    collection = StoredCollection(corpus, tagging)
    if tagging.sources.span_group and not any(len(table.rows) for table in collection.tables):
        raise SnowballError(
            f"Neither the corpus nor {pipeline.name} puts anything in doc.spans[{tagging.sources.span_group!r}]. "
            "Check the group's name, or pass the pipeline that fills it as --model."
        )
    if collection.as_given or tagging.everything or labels:
        return collection
    untagged = untagged_column(request.seeds.rows, collection)
    if untagged and _has_quantity(in_text(untagged, collection), pipeline):
        logger.warning(f"{untagged[0]!r} is not a name, so all the text is tagged. That takes longer.")
        return StoredCollection(corpus, replace(tagging, everything=True))
    return collection


def _has_quantity(cells: Collection[str], pipeline: Pipeline) -> bool:
    """Does the tagger take any of these for a date, an amount or the like? Only then can tagging everything help."""
    docs = pipeline.annotate((f"It was {cell}." for cell in sorted(cells)), ["ner"])
    return bool({entity.label_ for doc in docs for entity in doc.ents} & QUANTITIES)


def describe(collection: StoredCollection) -> dict[str, str]:
    shards, tagging = collection.corpus.shards, collection.tagging
    documents, marked = sum(shard.documents for shard in shards), sum(shard.with_spans for shard in shards)
    tagger = Path(tagging.pipeline.name).name
    if not tagging.sources.entities:
        entities = "not needed"
    elif marked == documents:
        entities = "your own spans; on raw text the model needs the recogniser that made them"
    elif tagging.finds_names:
        seen = "all the text" if tagging.everything else "a few mentions of each"
        entities = f"names, typed by {tagger} from {seen}"
    else:
        entities = f"as {tagger} tags all the text"
    return {"Corpus": f"{documents:,} documents", "Entities": entities}
