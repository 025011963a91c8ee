"""What a job reads with and runs on. None of it changes what is learned, except the pipeline."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..compute.cache import DEFAULT_CACHE, Cache
from ..compute.pipelines import DEFAULT_MODEL, Pipeline
from ..compute.shards import SHARD_CHARACTERS, ShardedCorpus
from ..compute.workers import Workers
from ..corpus.document import Document
from ..errors import SnowballError


@dataclass(frozen=True, slots=True, kw_only=True)
class Resources:
    """`jobs` defaults to every core; `scheduler` is the address of a Dask cluster to use instead."""

    model: str = DEFAULT_MODEL
    cache: str | Path = DEFAULT_CACHE
    jobs: int | None = None
    scheduler: str | None = None
    gpu_id: int = -1

    def pipeline(self) -> Pipeline:
        return Pipeline.find(self.model, self.gpu_id)

    def workers(self) -> Workers:
        # Processes would only queue for one GPU, each with its own copy of the model.
        return Workers(self.jobs if self.jobs is not None or self.gpu_id < 0 else 1, self.scheduler)

    @contextmanager
    def corpus(self, documents: Iterable[Document], characters: int = SHARD_CHARACTERS) -> Iterator[ShardedCorpus]:
        """Store the documents in the cache, with workers at hand until the block ends."""
        try:
            with self.workers() as workers:
                yield ShardedCorpus.store(documents, Cache(Path(self.cache)), workers, characters)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise SnowballError(
                f"Could not write to the cache in {self.cache}: {error.strerror}. Any earlier output is as it was. "
                "Free some space, or choose another --cache."
            ) from error
