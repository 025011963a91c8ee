"""Join the shards' tuples into one table of candidates, and remember where each was seen."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ..arrays import Bools, first_of_each, number_rows
from ..mentions.directory import Directory
from ..mentions.table import DOCUMENT, END, SENTENCE_END, SENTENCE_START, START
from ..mentions.variants import Corrections
from .collection import Collection
from .context import Context
from .kinship import merge_kindred
from .paths import PathRequest, path_request
from .schema import Schema
from .table import Candidates


class Sightings:
    """Every place where a candidate stands in the text. Each array has a row for each, in the text's order."""

    def __init__(self, collection: Collection, schema: Schema, corrections: Corrections | None = None) -> None:
        self.collection, self.schema = collection, schema
        self.directory = Directory(collection.tables, schema.types, collection.lexicon, corrections)
        numbers: dict[Context, int] = {}
        parts = []
        for n, (table, tuples) in enumerate(zip(collection.tables, collection.tuples(schema), strict=True)):
            renumbered = np.array([numbers.setdefault(context, len(numbers)) for context in tuples.contexts], np.int32)
            entities = self.directory.entities(table)[tuples.mentions]
            distinct = (np.diff(np.sort(entities, axis=1), axis=1) != 0).all(axis=1)
            columns = (np.full(len(entities), n), tuples.mentions, table.rows[tuples.mentions], entities)
            parts.append([column[distinct] for column in (*columns, renumbered[tuples.context])])
        # `mentions` are rows of the shard's table, and `entities` may be fuller or shorter names than the fact's.
        self.shard, self.mentions, rows, self.entities, context = map(np.concatenate, zip(*parts, strict=True))
        self.document = rows[:, 0, DOCUMENT]  # in its shard
        self.sentence = rows[:, 0, [SENTENCE_START, SENTENCE_END]]
        self.spans = rows[:, :, [START, END]]

        facts, self.row = number_rows(self.entities)
        self.fact = self.row
        if collection.as_given:
            facts, merged = number_rows(facts[merge_kindred(facts, self.directory)])
            self.fact = merged[self.row]
        statements, self.candidate = number_rows(np.column_stack([self.fact, context]))
        self._first = np.empty(len(statements), dtype=int)
        first = first_of_each(self.candidate)
        self._first[self.candidate[first]] = first
        self.candidates = Candidates(
            contexts=list(map(Context._make, numbers)),
            facts=facts,
            fact=statements[:, 0].copy(),
            context=statements[:, 1].copy(),
            document=number_rows(np.column_stack([self.shard, self.document]))[1][self._first],
            containment=self.directory.containment(),
        )

    def of_row(self, cells: Sequence[str]) -> Bools:
        """Mark the sightings of a row, as a user spells it."""
        found = np.ones(len(self.entities), dtype=bool)
        for argument, cell in enumerate(cells):
            found &= np.isin(self.entities[:, argument], list(self.directory.find(cell, argument)))
        return found

    def of_rows(self, rows: Iterable[Sequence[str]]) -> Bools:
        return reduce(np.logical_or, map(self.of_row, rows), np.zeros(len(self.row), dtype=bool))

    def facts_of(self, marked: Bools) -> Bools:
        return np.bincount(self.fact[marked], minlength=len(self.candidates.facts)) > 0

    def parsed(self, wanted: Bools) -> Candidates:
        """Return the candidates, with the dependency paths of those that are wanted."""
        chosen = np.sort(self._first[wanted])
        requests: list[list[PathRequest]] = [[] for _ in self.collection.tables]
        where = []
        columns = (self.shard, self.document, self.sentence, self.spans)
        for shard, document, sentence, spans in zip(*(column[chosen].tolist() for column in columns), strict=True):
            requests[shard].append(path_request(document, sentence, spans[0], spans[1]))
            where.append((shard, requests[shard][-1]))
        answers = self.collection.paths(requests)
        paths = [""] * len(wanted)
        for candidate, (shard, request) in zip(self.candidate[chosen].tolist(), where, strict=True):
            paths[candidate] = answers[shard][request]
        return replace(self.candidates, paths=paths)
