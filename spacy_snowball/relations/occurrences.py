"""Join the shards' tuples into one table of candidates, and remember where each was seen."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ..arrays import Bools, Ints, first_of_each, number_rows
from ..entities.index import Corrections, EntityIndex
from ..entities.mentions import DOCUMENT, END, SENTENCE_END, SENTENCE_START, START
from .corpus import AnnotatedCorpus
from .paths import PathRequest, path_request
from .statements import PATHS, Context, Schema, Statements


class Occurrences:
    """Every place where a candidate stands in the text. Each array has a row for each, in the text's order."""

    def __init__(self, corpus: AnnotatedCorpus, schema: Schema, corrections: Corrections | None = None) -> None:
        self.corpus, self.schema = corpus, schema
        self.index = EntityIndex(corpus.tables, schema.types, corpus.lexicon, corrections)
        numbers: dict[Context, int] = {}
        parts = []
        for n, (table, tuples) in enumerate(zip(corpus.tables, corpus.tuples(schema), strict=True)):
            renumbered = np.array([numbers.setdefault(context, len(numbers)) for context in tuples.contexts], np.int32)
            entities = self.index.entities(table)[tuples.mentions]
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
        if corpus.as_given:
            facts, merged = number_rows(facts[merge_kindred(facts, self.index)])
            self.fact = merged[self.row]
        distinct_pairs, self.statement = number_rows(np.column_stack([self.fact, context]))
        self._first = np.empty(len(distinct_pairs), dtype=int)
        first = first_of_each(self.statement)
        self._first[self.statement[first]] = first
        self.statements = Statements(
            schema=schema,
            lexicon=corpus.lexicon,
            contexts=list(map(Context._make, numbers)),
            facts=facts,
            fact=distinct_pairs[:, 0].copy(),
            context=distinct_pairs[:, 1].copy(),
            document=number_rows(np.column_stack([self.shard, self.document]))[1][self._first],
            containment=self.index.containment(),
        )

    def of_row(self, cells: Sequence[str]) -> Bools:
        """Mark the occurrences of a row, as a user spells it."""
        found = np.ones(len(self.entities), dtype=bool)
        for argument, cell in enumerate(cells):
            found &= np.isin(self.entities[:, argument], list(self.index.find(cell, argument)))
        return found

    def of_rows(self, rows: Iterable[Sequence[str]]) -> Bools:
        return reduce(np.logical_or, map(self.of_row, rows), np.zeros(len(self.row), dtype=bool))

    def facts_of(self, marked: Bools) -> Bools:
        return np.bincount(self.fact[marked], minlength=len(self.statements.facts)) > 0

    def spell(self, fact: int) -> str:
        return " / ".join(map(self.index.name, self.statements.facts[fact].tolist()))

    def fetch(self, needs: Collection[str], wanted: Bools) -> Statements:
        """Return the statements with the inputs that some learners need, for those that are wanted."""
        return replace(self.statements, paths=self._paths(wanted)) if PATHS in needs else self.statements

    def _paths(self, wanted: Bools) -> list[str]:
        chosen = np.sort(self._first[wanted])
        requests: list[list[PathRequest]] = [[] for _ in self.corpus.tables]
        where = []
        columns = (self.shard, self.document, self.sentence, self.spans)
        for shard, document, sentence, spans in zip(*(column[chosen].tolist() for column in columns), strict=True):
            requests[shard].append(path_request(document, sentence, spans[0], spans[1]))
            where.append((shard, requests[shard][-1]))
        answers = self.corpus.paths(requests)
        paths = [""] * len(wanted)
        for statement, (shard, request) in zip(self.statement[chosen].tolist(), where, strict=True):
            paths[statement] = answers[shard][request]
        return paths


MAX_KIN = 50


def merge_kindred(facts: Ints, index: EntityIndex) -> Ints:
    """Return, for each fact, the first one whose names all end alike and contain, or are contained in, its own.

    A surname alone is ambiguous, but two of them in one sentence seldom are. Common nouns have no kin: "heart
    failure" is not any "failure".
    """
    words = {entity: index.keys[entity].split() or [""] for entity in np.unique(facts).tolist()}
    is_name = {entity: index.name(entity)[:1].isupper() for entity in words}
    families: dict[tuple[object, ...], list[tuple[int, list[set[str]]]]] = defaultdict(list)
    kin = np.arange(len(facts))
    for n, fact in enumerate(facts.tolist()):
        family = families[tuple(words[entity][-1] if is_name[entity] else entity for entity in fact)]
        names = [set(words[entity]) for entity in fact]
        for other, other_names in family[:MAX_KIN]:
            if all(mine <= theirs or theirs <= mine for mine, theirs in zip(names, other_names, strict=True)):
                kin[n] = kin[other]
                break
        family.append((n, names))
    return kin
