"""Hold a corpus on disk in shards, and map cached functions over them."""

import errno
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import srsly

from ..config import Resources
from ..corpus.records import Document, Entity
from ..errors import SnowballError
from ..lang.text import checksum
from ..progress import tracked
from .cache import Cache, Memo, Query, digest, stage_key, stamps
from .workers import Workers, seldom_collected

SHARD_CHARACTERS = 1_000_000
# No job gets through new text faster than this, on one core.
FASTEST_CHARACTERS_A_SECOND = 2_000_000


@dataclass(frozen=True, slots=True)
class Shard:
    """Some consecutive documents, stored under a digest of their content."""

    key: str
    documents: int
    characters: int
    with_spans: int  # documents whose entities the user marked
    continuations: int = 0  # passages that go on with a long document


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
        shards, new_characters = [], 0
        for batch in tracked(batches(documents, characters), "Reading"):
            packed = pack(batch)
            with_spans = sum(doc.spans is not None for doc in batch)
            continuations = sum(doc.offset > 0 for doc in batch)
            shard = Shard(digest(packed), len(batch), sum(len(doc.text) for doc in batch), with_spans, continuations)
            if cache.get(shard.key) is None:
                cache.put(shard.key, packed)
                new_characters += shard.characters
                workers.expect(new_characters / FASTEST_CHARACTERS_A_SECOND)
            shards.append(shard)
        return cls(shards, cache, workers)

    @property
    def is_marked(self) -> bool:
        """Does every document bring its own spans?"""
        return all(shard.with_spans == shard.documents for shard in self.shards)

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
        keys = [stage_key(function, shard.key, key(n)) for n, shard in enumerate(self.shards)]
        missing = {n: shard for n, shard in enumerate(self.shards) if keys[n] not in self.cache}

        def task(n: int) -> tuple[Any, ...]:
            return function, self._packed(self.shards[n]), *arguments(n)

        seconds = sum(shard.characters for shard in missing.values()) / characters_a_second
        fresh = self.workers.map(_on_shard, map(task, missing), seconds)
        for n in tracked(range(len(keys)), description):
            result = None if n in missing else self.cache.get(keys[n])
            if result is None:
                result = next(fresh) if n in missing else _on_shard(*task(n))
                self.cache.put(keys[n], result)
            yield srsly.msgpack_loads(result, use_list=False)

    def ask(
        self,
        function: Callable[..., Sequence[Any]],
        questions: Sequence[Sequence[Query]],
        *arguments: object,
        questions_a_second: float,
        description: str,
    ) -> list[dict[Any, Any]]:
        """Return each shard's answers by question, from `function(documents, questions, *arguments)`.

        Answers are cached one by one, so a later run pays only for the questions and documents that are new.
        """
        texts = {n: self._text_digests(self.shards[n]) for n, asked in enumerate(questions) if asked}
        memo = Memo(self.cache, stage_key(function, arguments), texts)
        new = {n: asked for n in texts if (asked := memo.unanswered(n, questions[n]))}
        tasks = ((function, self._packed(self.shards[n]), asked, *arguments) for n, asked in new.items())
        fresh = self.workers.map(_on_shard, tasks, sum(map(len, new.values())) / questions_a_second)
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
def _on_shard(function: Callable[..., Any], packed: bytes, *arguments: Any) -> bytes:
    return srsly.msgpack_dumps(function(unpack(packed), *arguments))


# A batch has between these multiples of the wanted size, unless one document is larger.
SMALLEST, LARGEST = 0.5, 3


def batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """Cut where a document's own content says so, so that adding one leaves the other batches as they were."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        lot = checksum(document.text) / 2**32
        chance_of_a_cut = len(document.text) / ((1 - SMALLEST) * characters)
        if size >= LARGEST * characters or (size >= SMALLEST * characters and lot < chance_of_a_cut):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def pack(documents: Sequence[Document]) -> bytes:
    return srsly.msgpack_dumps(
        [(doc.id, doc.text, doc.spans, dict(doc.fields), doc.offset, doc.ids) for doc in documents]
    )


def unpack(packed: bytes) -> list[Document]:
    return [
        Document(doc_id, text, None if spans is None else tuple(map(Entity._make, spans)), *rest)
        for doc_id, text, spans, *rest in srsly.msgpack_loads(packed)
    ]


@contextmanager
def stored_corpus(
    documents: Iterable[Document],
    resources: Resources,
    shards: Sequence[Shard] = (),
    characters: int | None = None,
    files: Iterable[Path] = (),
) -> Iterator[ShardedCorpus]:
    """Cache the documents, unless their `shards` are still there. Workers are at hand until the block ends.

    `files` are those that the documents come from, if they do.
    """
    # Processes would only queue for one GPU, each with its own copy of the model.
    jobs = resources.jobs or (1 if resources.gpu_id >= 0 else None)
    try:
        with Workers(jobs, resources.scheduler) as workers:
            cache, start = Cache(resources.cache), time.time()
            if shards and all(cache.get(shard.key) is not None for shard in shards):
                yield ShardedCorpus(shards, cache, workers)
            else:
                originals = stamps(files)
                stored = ShardedCorpus.store(documents, cache, workers, characters or SHARD_CHARACTERS)
                cache.note_copy([shard.key for shard in stored.shards], originals)
                yield stored
            cache.prune(start)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise SnowballError(
            f"Could not write to the cache in {resources.cache}: {error.strerror}. Any earlier output is as it was. "
            "Free some space, or choose another --cache."
        ) from error
