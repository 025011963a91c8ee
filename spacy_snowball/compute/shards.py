"""Hold a corpus on disk in shards, and map cached functions over them."""

import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import srsly

from ..corpus.document import Document, Entity
from ..errors import SnowballError
from .cache import Cache, digest
from .progress import tracked
from .workers import Workers

SHARD_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Shard:
    """Some consecutive documents, stored under a digest of their content."""

    key: str
    documents: int
    characters: int
    with_spans: int  # documents whose entities the user marked


@dataclass(frozen=True, slots=True)
class ShardedCorpus:
    """A corpus whose texts stay on disk."""

    shards: Sequence[Shard]
    cache: Cache
    workers: Workers

    @classmethod
    def store(
        cls, documents: Iterable[Document], cache: Cache, workers: Workers, characters: int = SHARD_CHARACTERS
    ) -> "ShardedCorpus":
        """Stream the documents into shards of about `characters` each."""
        shards = []
        for batch in tracked(_batches(documents, characters), "Reading"):
            packed = srsly.msgpack_dumps([(doc.id, doc.text, doc.spans, dict(doc.fields)) for doc in batch])
            with_spans = sum(doc.spans is not None for doc in batch)
            shard = Shard(digest(packed), len(batch), sum(len(doc.text) for doc in batch), with_spans)
            if cache.get(shard.key) is None:
                cache.put(shard.key, packed)
            shards.append(shard)
        return cls(shards, cache, workers)

    def read(self, shard: Shard) -> list[Document]:
        return _unpack(self._packed(shard))

    def map(
        self,
        function: Callable[..., Any],
        arguments: Callable[[int], tuple[Any, ...]],
        *,
        key: Callable[[int], object],
        characters_a_second: float,
        description: str,
    ) -> Iterator[Any]:
        """Yield `function(documents, *arguments(n))` for each shard n, computing only what the cache lacks.

        `function` is pure, stands at the top of a module and returns plain data; `key(n)` stands for its arguments.
        """
        keys = [digest(function.__qualname__, shard.key, key(n)) for n, shard in enumerate(self.shards)]
        missing = {n: shard for n, shard in enumerate(self.shards) if keys[n] not in self.cache}
        tasks = ((function, self._packed(shard), arguments(n)) for n, shard in missing.items())
        seconds = sum(shard.characters for shard in missing.values()) / characters_a_second
        fresh = self.workers.map(_apply, tasks, seconds)
        for n in tracked(range(len(keys)), description):
            result = None if n in missing else self.cache.get(keys[n])
            if result is None:
                result = next(fresh) if n in missing else _apply(function, self._packed(self.shards[n]), arguments(n))
                self.cache.put(keys[n], result)
            yield srsly.msgpack_loads(result, use_list=False)

    def ask(
        self,
        function: Callable[..., Sequence[Any]],
        questions: Sequence[Sequence[Hashable]],
        *arguments: object,
        questions_a_second: float,
        description: str,
    ) -> list[dict[Any, Any]]:
        """Return each shard's answers by question, from `function(documents, questions, *arguments)`.

        Answers are cached one by one, so a later run pays only for the questions that are new.
        """
        keys = [digest(function.__qualname__, shard.key, arguments) for shard in self.shards]
        answers = [dict(self.cache.get(key) or ()) if asked else {} for key, asked in zip(keys, questions, strict=True)]
        unanswered = {n: [q for q in dict.fromkeys(asked) if q not in answers[n]] for n, asked in enumerate(questions)}
        unanswered = {n: asked for n, asked in unanswered.items() if asked}
        tasks = ((function, self._packed(self.shards[n]), (asked, *arguments)) for n, asked in unanswered.items())
        fresh = self.workers.map(_apply, tasks, sum(map(len, unanswered.values())) / questions_a_second)
        for n, result in tracked(zip(unanswered, fresh, strict=True), description, len(unanswered)):
            answers[n].update(zip(unanswered[n], srsly.msgpack_loads(result, use_list=False), strict=True))
            self.cache.put(keys[n], list(answers[n].items()))
        return answers

    def _packed(self, shard: Shard) -> bytes:
        if (packed := self.cache.get(shard.key)) is None:
            raise SnowballError(f"The cache in {self.cache.folder} was emptied during this run. Run again.")
        return packed


def _apply(function: Callable[..., Any], packed: bytes, arguments: tuple[Any, ...]) -> bytes:
    return srsly.msgpack_dumps(function(_unpack(packed), *arguments))


def _unpack(packed: bytes) -> list[Document]:
    return [
        Document(doc_id, text, None if spans is None else tuple(map(Entity._make, spans)), fields)
        for doc_id, text, spans, fields in srsly.msgpack_loads(packed)
    ]


def _batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """Cut where a document's own content says so, so that adding one leaves the other shards as they were."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        lot = zlib.crc32(document.text.encode(errors="replace")) / 2**32
        if size >= 3 * characters or (size >= characters / 2 and lot < 2 * len(document.text) / characters):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
