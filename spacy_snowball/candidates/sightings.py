"""Join the shards' tuples into one table of candidates, and remember where each was seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints, number_rows
from ..compute.cache import digest
from ..compute.shards import ShardedCorpus
from ..language.lexicon import Lexicon
from ..mentions.directory import Directory
from ..mentions.table import MentionTable
from .builder import Tuples, build_shard
from .context import Context
from .kinship import merge_kindred
from .schema import Schema
from .table import Candidates

CHARACTERS_A_SECOND = 5_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Sightings:
    """Every place where a candidate stands in the text. All arrays have one row for each."""

    candidates: Candidates
    candidate: Ints
    shard: Ints
    mentions: Ints  # (sightings, arguments): rows of the shard's `MentionTable`
    entities: Ints  # (sightings, arguments): as named here, which may be fuller or shorter than in the fact


def build_corpus(
    corpus: ShardedCorpus, tables: Sequence[MentionTable], schema: Schema, lexicon: Lexicon
) -> Iterable[Tuples]:
    built = corpus.map(
        build_shard,
        lambda n: (tables[n], schema, lexicon),
        key=lambda n: digest(tables[n].rows.tobytes(), "\n".join(map("\t".join, tables[n].forms)).encode(), schema, lexicon),
        characters_a_second=CHARACTERS_A_SECOND,
        description="Pairing mentions",
    )
    return map(Tuples._make, built)


def gather(tables: Sequence[MentionTable], shards: Iterable[Tuples], directory: Directory, kindred: bool) -> Sightings:
    """With `kindred`, facts whose names are shorter or fuller forms of each other share their evidence."""
    numbers: dict[Context, int] = {}
    parts = []
    for n, (table, tuples) in enumerate(zip(tables, shards, strict=True)):
        renumbered = np.array([numbers.setdefault(context, len(numbers)) for context in tuples.contexts], np.int32)
        entities = directory.entities(table)[tuples.mentions]
        distinct = (np.diff(np.sort(entities, axis=1), axis=1) != 0).all(axis=1)
        columns = (np.full(len(entities), n, np.int32), tuples.mentions, entities, renumbered[tuples.context])
        parts.append([column[distinct] for column in columns])
    shard, mentions, entities, context = map(np.concatenate, zip(*parts, strict=True))
    facts, fact = number_rows(entities)
    if kindred:
        facts, merged = number_rows(facts[merge_kindred(facts, directory)])
        fact = merged[fact]
    statements, candidate = number_rows(np.column_stack([fact, context]))
    candidates = Candidates(
        contexts=list(map(Context._make, numbers)),
        facts=facts,
        fact=statements[:, 0].copy(),
        context=statements[:, 1].copy(),
        containment=directory.containment(),
    )
    return Sightings(candidates=candidates, candidate=candidate, shard=shard, mentions=mentions, entities=entities)
