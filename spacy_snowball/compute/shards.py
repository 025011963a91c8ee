"""Hold a corpus on disk in shards, and map cached functions over them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import srsly

from ..corpus.document import Document
from ..errors import SnowballError
from .cache import Cache, digest
from .garbage import seldom_collected
from .memo import Memo, Question
from .packing import batches, pack, unpack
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
    _digests: dict[Shard, list[str]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def store(
        cls, documents: Iterable[Document], cache: Cache, workers: Workers, characters: int = SHARD_CHARACTERS
    ) -> "ShardedCorpus":
        """Stream the documents into shards of about `characters` each."""
        shards = []
        for batch in tracked(batches(documents, characters), "Reading"):
            packed = pack(batch)
            with_spans = sum(doc.spans is not None for doc in batch)
            shard = Shard(digest(packed), len(batch), sum(len(doc.text) for doc in batch), with_spans)
            if cache.get(shard.key) is None:
                cache.put(shard.key, packed)
            shards.append(shard)
        return cls(shards, cache, workers)

    def read(self, shard: Shard) -> list[Document]:
        return unpack(self._packed(shard))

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
        questions: Sequence[Sequence[Question]],
        *arguments: object,
        questions_a_second: float,
        description: str,
    ) -> list[dict[Any, Any]]:
        """Return each shard's answers by question, from `function(documents, questions, *arguments)`.

        Answers are cached one by one, so a later run pays only for the questions and documents that are new.
        """
        texts = {n: self._text_digests(self.shards[n]) for n, asked in enumerate(questions) if asked}
        memo = Memo(self.cache, digest(function.__qualname__, arguments), texts)
        new = {n: asked for n in texts if (asked := memo.unanswered(n, questions[n]))}
        tasks = ((function, self._packed(self.shards[n]), (asked, *arguments)) for n, asked in new.items())
        fresh = self.workers.map(_apply, tasks, sum(map(len, new.values())) / questions_a_second)
        for n, result in tracked(zip(new, fresh, strict=True), description, len(new)):
            memo.add(n, new[n], srsly.msgpack_loads(result, use_list=False))
        return [{question: memo.answer(n, question) for question in asked} for n, asked in enumerate(questions)]

    def _text_digests(self, shard: Shard) -> list[str]:
        if shard not in self._digests:
            self._digests[shard] = [digest(document.text.encode()) for document in self.read(shard)]
        return self._digests[shard]

    def _packed(self, shard: Shard) -> bytes:
        if (packed := self.cache.get(shard.key)) is None:
            raise SnowballError(f"The cache in {self.cache.folder} was emptied during this run. Run again.")
        return packed


@seldom_collected()
def _apply(function: Callable[..., Any], packed: bytes, arguments: tuple[Any, ...]) -> bytes:
    return srsly.msgpack_dumps(function(unpack(packed), *arguments))
