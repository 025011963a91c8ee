"""Texts with their mentions: a corpus on disk, or a few Docs in memory."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Protocol

from ..compute.cache import digest
from ..compute.shards import ShardedCorpus
from ..corpus.document import Document
from ..language.lexicon import Lexicon
from ..mentions.sources import Sources
from ..mentions.survey import Tagging, survey
from ..mentions.table import MarkedText, MentionTable, tabulate
from .builder import Tuples, build_shard
from .paths import Parse, PathRequest, find_paths, parse_shard
from .schema import Schema

PAIRED_CHARACTERS_A_SECOND = 8_000_000
PATHS_A_SECOND = 1_000


class Collection(Protocol):
    """Everything is by shard."""

    lexicon: Lexicon
    sources: Sources
    tables: Sequence[MentionTable]
    # Whether names are spelled as someone else marked them, and not merged with their variants.
    as_given: bool

    @property
    def can_parse(self) -> bool: ...

    def documents(self, shard: int) -> Sequence[Document]: ...

    def tuples(self, schema: Schema) -> Iterable[Tuples]: ...

    def paths(self, requests: Sequence[Sequence[PathRequest]]) -> Sequence[dict[PathRequest, str]]: ...


class StoredCollection:
    """A corpus in the cache, worked on by any number of processes."""

    def __init__(self, corpus: ShardedCorpus, tagging: Tagging) -> None:
        self.corpus, self.tagging = corpus, tagging
        self.lexicon, self.sources = tagging.lexicon, tagging.sources
        self.tables: Sequence[MentionTable] = survey(corpus, tagging)
        self.as_given = not tagging.finds_names or all(s.with_spans == s.documents for s in corpus.shards)

    @cached_property
    def can_parse(self) -> bool:
        return self.tagging.pipeline.is_stock or "parser" in self.tagging.pipeline.shared().pipe_names

    def documents(self, shard: int) -> Sequence[Document]:
        return self.corpus.read(self.corpus.shards[shard])

    def tuples(self, schema: Schema) -> Iterable[Tuples]:
        def key(n: int) -> str:
            rows, forms = self.tables[n]
            return digest(rows.tobytes(), "\n".join(map("\t".join, forms)).encode(), schema, self.lexicon)

        built = self.corpus.map(
            build_shard,
            lambda n: (self.tables[n], schema, self.lexicon),
            key=key,
            characters_a_second=PAIRED_CHARACTERS_A_SECOND,
            description="Pairing mentions",
        )
        return map(Tuples._make, built)

    def paths(self, requests: Sequence[Sequence[PathRequest]]) -> Sequence[dict[PathRequest, str]]:
        pipeline = self.tagging.pipeline
        return self.corpus.ask(
            parse_shard, requests, pipeline, questions_a_second=PATHS_A_SECOND, description="Parsing"
        )


class HeldCollection:
    """Marked texts in memory, as one shard."""

    def __init__(self, texts: Sequence[MarkedText], lexicon: Lexicon, sources: Sources, parse: Parse | None) -> None:
        self.lexicon, self.sources, self._parse, self.can_parse = lexicon, sources, parse, parse is not None
        self.tables: Sequence[MentionTable] = [tabulate(texts, lexicon)]
        self.as_given = all(text.as_given for text in texts)
        self._documents = [Document(str(n), marked.text) for n, marked in enumerate(texts)]

    def documents(self, shard: int) -> Sequence[Document]:
        return self._documents

    def tuples(self, schema: Schema) -> Iterable[Tuples]:
        return [Tuples._make(build_shard(self._documents, self.tables[0], schema, self.lexicon))]

    def paths(self, requests: Sequence[Sequence[PathRequest]]) -> Sequence[dict[PathRequest, str]]:
        assert self._parse is not None
        return [dict(zip(asked, find_paths(self._documents, asked, self._parse), strict=True)) for asked in requests]
