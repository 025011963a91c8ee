"""Texts with their mentions: a few Docs in memory, or a corpus in the cache."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self

from ..corpus.records import Document
from ..entities.detect import Tagging, find_mentions
from ..entities.known import with_known_names
from ..entities.mentions import MarkedText, MentionSources, MentionTable, tabulate
from ..execution.cache import digest, stage_key
from ..execution.shards import ShardedCorpus
from ..lang.lexicon import Lexicon
from ..progress import tracked
from .candidates import Tuples, build_shard
from .paths import Parse, PathRequest, find_paths, parse_shard
from .statements import PATHS, Schema

PAIRED_CHARACTERS_A_SECOND = 8_000_000
PATHS_A_SECOND = 1_000


class AnnotatedCorpus:
    """Marked texts in memory, as one shard."""

    def __init__(
        self, texts: Sequence[MarkedText], lexicon: Lexicon, sources: MentionSources, parse: Parse | None
    ) -> None:
        self.lexicon, self.sources, self._parse = lexicon, sources, parse
        self.tables: Sequence[MentionTable] = [tabulate(texts, lexicon)]
        # Whether names are spelled as someone else marked them, and not merged with their variants.
        self.as_given = all(text.as_given for text in texts)
        self.is_marked = False  # by the user, who then has had their word on every name
        self._documents = [Document(str(n), marked.text) for n, marked in enumerate(texts)]

    def provides(self, needs: Collection[str]) -> bool:
        """Can it give a learner these inputs?"""
        return PATHS not in needs or self._parse is not None

    def describe(self) -> dict[str, str]:
        return {"Corpus": f"{len(self._documents):,} documents"}

    def documents(self, shard: int) -> Sequence[Document]:
        return self._documents

    def with_names(self, labels: Mapping[str, str]) -> Self:
        """Return a copy in which some names have these labels, whatever the tagger made of them."""
        amended = copy(self)
        amended.tables = [
            with_known_names(table, partial(self.documents, n), labels, self.lexicon)
            for n, table in enumerate(self.tables)
        ]
        return amended

    def tuples(self, schema: Schema) -> Iterable[Tuples]:
        return [Tuples._make(build_shard(self._documents, self.tables[0], schema, self.lexicon))]

    def map_batches(self, function: Callable[..., Any], batches: Sequence[Any], *arguments: object) -> Iterable[Any]:
        return (function(batch, *arguments) for batch in batches)

    def computed(self, function: Callable[..., Any], *arguments: object, key: Callable[[], object]) -> Any:
        """Return the result of a stage that sees the whole corpus. `key()` stands for its arguments."""
        return function(*arguments)

    def paths(self, requests: Sequence[Sequence[PathRequest]]) -> Sequence[dict[PathRequest, str]]:
        assert self._parse is not None
        return [
            dict(zip(asked, find_paths(self._documents, asked, self.lexicon, self._parse), strict=True))
            for asked in requests
        ]


class CachedCorpus(AnnotatedCorpus):
    """A corpus in the cache, worked on by any number of processes."""

    def __init__(self, stored: ShardedCorpus, tagging: Tagging) -> None:
        self.stored, self.tagging = stored, tagging
        self.lexicon, self.sources = tagging.lexicon, tagging.sources
        self.tables = find_mentions(stored, tagging)
        self.as_given = not tagging.finds_names or stored.is_marked
        self.is_marked = stored.is_marked

    def provides(self, needs: Collection[str]) -> bool:
        pipeline = self.tagging.pipeline
        return PATHS not in needs or pipeline.is_stock or "parser" in pipeline.shared().pipe_names

    def describe(self) -> dict[str, str]:
        tagging, tagger = self.tagging, Path(self.tagging.pipeline.name).name
        if not tagging.sources.entities:
            entities = "not needed"
        elif self.stored.is_marked:
            entities = "your own spans; on raw text the model needs the recogniser that made them"
        elif tagging.finds_names:
            entities = (
                f"names, typed by {tagger} from {'all the text' if tagging.everything else 'a few mentions of each'}"
            )
        else:
            entities = f"as {tagger} tags all the text"
        return {
            "Corpus": f"{sum(shard.documents - shard.continuations for shard in self.stored.shards):,} documents",
            "Entities": entities,
        }

    def documents(self, shard: int) -> Sequence[Document]:
        return self.stored.read(self.stored.shards[shard])

    def tuples(self, schema: Schema) -> Iterable[Tuples]:
        def key(n: int) -> str:
            rows, forms, _ = self.tables[n]
            return digest(rows.tobytes(), "\n".join(map("\t".join, forms)).encode(), schema, self.lexicon)

        built = self.stored.map(
            build_shard,
            lambda n: (self.tables[n], schema, self.lexicon),
            key=key,
            characters_a_second=PAIRED_CHARACTERS_A_SECOND,
            description="Pairing mentions",
        )
        return map(Tuples._make, built)

    def map_batches(self, function: Callable[..., Any], batches: Sequence[Any], *arguments: object) -> Iterable[Any]:
        results = self.stored.workers.map(function, ((batch, *arguments) for batch in batches), seconds=len(batches))
        return tracked(results, "Listing patterns", len(batches))

    def computed(self, function: Callable[..., Any], *arguments: object, key: Callable[[], object]) -> Any:
        cache, entry = self.stored.cache, stage_key(function, key())
        if (result := cache.get(entry)) is None:
            cache.put(entry, result := function(*arguments))
        return result

    def paths(self, requests: Sequence[Sequence[PathRequest]]) -> Sequence[dict[PathRequest, str]]:
        pipeline = self.tagging.pipeline
        return self.stored.ask(
            parse_shard, requests, pipeline, self.lexicon, questions_a_second=PATHS_A_SECOND, description="Parsing"
        )
