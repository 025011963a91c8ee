"""Join the shards' tuples into one table of candidates, and remember where each was seen."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import count

import numpy as np

from ..arrays import Bools, Ints, group_max, number_rows
from ..entities.index import Corrections, EntityIndex
from ..entities.mentions import DOCUMENT, END, FORM, SENTENCE_END, SENTENCE_START, START
from ..entities.normalize import COMMON_SHARE
from .corpus import AnnotatedCorpus
from .paths import PathRequest, path_request
from .statements import PATHS, Contexts, Schema, Statements


class Occurrences:
    """Every place where a candidate stands in the text. Each array has a row for each, in the text's order."""

    def __init__(self, corpus: AnnotatedCorpus, schema: Schema, corrections: Corrections | None = None) -> None:
        self.corpus, self.schema = corpus, schema
        self.index = EntityIndex(corpus.tables, schema.types, corpus.lexicon, corrections)
        contexts, (context, digest, *columns) = _joined(corpus, schema, self.index)
        # `mentions` are rows of the shard's table, and `entities` may be fuller or shorter names than the fact's.
        self.shard, self.mentions, self.entities, self.refers, self.document, self.sentence, self.spans = columns

        facts, self.row = number_rows(self.entities)
        kin = merge_kindred(facts, np.bincount(self.row), self.index, only_people=not corpus.as_given)
        facts, merged = number_rows(facts[kin])
        self.fact = merged[self.row]
        if not corpus.as_given:
            self.row = self.fact
        distinct_pairs, self.statement = number_rows(np.column_stack([self.fact, context]))
        by_lot = np.lexsort((self.spans[:, 0, 0], digest, self.statement))
        # (statements,): the occurrence that stands for each
        self.first = by_lot[np.searchsorted(self.statement[by_lot], np.arange(len(distinct_pairs)))]
        self.statements = Statements(
            schema=schema,
            lexicon=corpus.lexicon,
            contexts=contexts,
            facts=facts,
            fact=distinct_pairs[:, 0].copy(),
            context=distinct_pairs[:, 1].copy(),
            document=np.unique(digest[self.first], return_inverse=True)[1],
            containment=self.index.containment(),
            names=self.index.keys,
        )

    def rows_named(self, cells: Sequence[str]) -> set[int]:
        """Return the rows that a user means by some cells."""
        entities, rows = self._by_entities
        found: set[int] = set()
        for ordered in (cells, cells[::-1])[: 1 + self.schema.symmetric]:
            first, *others = (self.index.find(cell, argument) for argument, cell in enumerate(ordered))
            for entity in first:
                start, end = np.searchsorted(entities[0], np.array([entity, entity + 1], entities.dtype))
                fits = [
                    np.isin(column[start:end], list(named)) for column, named in zip(entities[1:], others, strict=True)
                ]
                found.update(rows[start:end][np.all(fits, axis=0)].tolist())
        return found

    @cached_property
    def _by_entities(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.entities[:, 0], kind="stable")
        return self.entities[order].T.copy(), self.row[order]

    def of_rows(self, rows: Iterable[Sequence[str]]) -> Bools:
        """Mark the occurrences of some rows, as a user spells them."""
        return np.isin(self.row, [number for cells in rows for number in self.rows_named(cells)])

    def named(self, occurrence: int) -> list[int]:
        """Return the entities by which an occurrence's row goes."""
        return (
            self.entities[occurrence] if self.corpus.as_given else self.statements.facts[self.fact[occurrence]]
        ).tolist()

    def facts_of(self, marked: Bools) -> Bools:
        return np.bincount(self.fact[marked], minlength=len(self.statements.facts)) > 0

    def spell(self, fact: int) -> str:
        return " / ".join(map(self.index.name, self.statements.facts[fact].tolist()))

    def fetch(self, needs: Collection[str], wanted: Bools) -> Statements:
        """Return the statements with the inputs that some learners need, for those that are wanted."""
        return replace(self.statements, paths=self._paths(wanted)) if PATHS in needs else self.statements

    def _paths(self, wanted: Bools) -> list[str]:
        chosen = np.sort(self.first[wanted])
        requests: list[list[PathRequest]] = [[] for _ in self.corpus.tables]
        where = []

        @lru_cache(maxsize=1)
        def names(shard: int, document: int, sentence_start: int) -> list[list[int]]:
            rows, forms, _ = self.corpus.tables[shard]
            own = rows[bisect_left(rows[:, DOCUMENT], document) : bisect_right(rows[:, DOCUMENT], document)]
            own = own[own[:, SENTENCE_START] == sentence_start]
            return [[start, end] for start, end, form in own[:, [START, END, FORM]].tolist() if forms[form].is_name]

        columns = (self.shard, self.document, self.sentence, self.spans)
        for shard, document, sentence, spans in zip(*(column[chosen].tolist() for column in columns), strict=True):
            pair = sorted(spans) if self.schema.symmetric else spans[:2]
            requests[shard].append(path_request(document, sentence, pair, names(shard, document, sentence[0])))
            where.append((shard, requests[shard][-1]))
        answers = self.corpus.paths(requests)
        paths = [""] * len(wanted)
        for statement, (shard, request) in zip(self.statement[chosen].tolist(), where, strict=True):
            paths[statement] = answers[shard][request]
        return paths


def _joined(corpus: AnnotatedCorpus, schema: Schema, index: EntityIndex) -> tuple[Contexts, list[np.ndarray]]:
    """Return the distinct contexts, and each occurrence's context, its text's checksum, and its other columns."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    parts = []
    for n, (table, tuples) in enumerate(zip(corpus.tables, corpus.tuples(schema), strict=True)):
        renumbered = np.fromiter(map(numbers.__getitem__, tuples.contexts), np.int32)
        mentions, entities = tuples.mentions, index.entities(table)
        if schema.symmetric:
            mentions = np.take_along_axis(mentions, entities[mentions].argsort(axis=1), axis=1)
        distinct = (np.diff(np.sort(entities[mentions], axis=1), axis=1) != 0).all(axis=1)
        rows = table.rows[mentions := mentions[distinct]]
        refers = np.array([not form.spelling for form in table.forms], bool)[rows[:, :, FORM]].any(axis=1)
        document = rows[:, 0, DOCUMENT].copy()  # in its shard
        origin = renumbered[tuples.context[distinct]], table.digests[document], np.full(len(rows), n, np.int32)
        places = document, rows[:, 0, [SENTENCE_START, SENTENCE_END]], rows[:, :, [START, END]]
        parts.append((*origin, mentions, entities[mentions], refers, *places))
    # Nothing is numbered or chosen by its place in the corpus, so the documents' order changes nothing.
    contexts = sorted(numbers)
    rank = np.argsort(np.fromiter(map(numbers.__getitem__, contexts), np.int32))
    context, *columns = map(np.concatenate, zip(*parts, strict=True))
    return Contexts(contexts), [rank[context], *columns]


MAX_KIN = 50


def merge_kindred(facts: Ints, uses: Ints, index: EntityIndex, only_people: bool) -> Ints:
    """Return, for each fact, the fullest one whose names all end alike and contain, or are contained in, its own.

    A surname alone is ambiguous, but two of them in one sentence seldom are. Common nouns have no kin: "heart
    failure" is not any "failure". A fuller name with far fewer `uses` is more likely a slip, and gives way.
    """
    used = np.unique(facts).tolist()
    names = index.people.intersection(used) if only_people else [n for n in used if index.name(n)[:1].isupper()]
    words = {entity: index.keys[entity].split() or [""] for entity in sorted(names)}
    family_of, surnames = np.arange(len(index.keys)), dict[str, int]()
    family_of[list(words)] = [surnames.setdefault(name[-1], entity) for entity, name in words.items()]
    _, family = number_rows(family_of[facts])
    related = np.flatnonzero(np.bincount(family)[family] > 1).tolist()
    named = {n: [set(words.get(entity, ())) for entity in facts[n].tolist()] for n in related}
    kin, fuller = np.arange(len(facts)), defaultdict[int, list[int]](list)
    related.sort(key=lambda n: -sum(map(len, named[n])))
    for n in related:
        for other in fuller[family[n]][:MAX_KIN]:
            if all(mine <= theirs or theirs <= mine for mine, theirs in zip(named[n], named[other], strict=True)):
                kin[n] = kin[other]
                break
        fuller[family[n]].append(n)
    is_common = uses >= COMMON_SHARE * group_max(uses.astype(float), kin, len(kin))[kin]
    heads = {kin[n]: n for n in reversed(related) if is_common[n]}
    kin[related] = [heads[kin[n]] for n in related]
    return kin
