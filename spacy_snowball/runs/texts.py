"""Put a run's documents in the cache. Files that were read before, and have not changed, are not read again."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple

from ..config import Resources
from ..corpus.memory import Texts, documents_of, files_of
from ..corpus.reading import corpus_files
from ..corpus.records import Document
from ..entities.detect import Tagging
from ..execution.cache import Cache, stage, stage_key, stamps
from ..execution.pipelines import Pipeline
from ..execution.shards import Shard, ShardedCorpus, stored_corpus
from ..lang.lexicon import lexicon
from ..progress import Notes, logger
from ..relations.arguments import sources_for
from ..relations.request import RunConfig
from .record import Provenance, read_again


@contextmanager
def stored_texts(
    config: RunConfig,
    resources: Resources,
    provenance: Provenance,
    shards: Sequence[Shard] = (),
    texts: Texts | None = None,
) -> Iterator[ShardedCorpus]:
    """`shards` are those of a run that is taken up again, and `texts` stand in for the config's files."""
    pipeline = Pipeline.find(resources.model, resources.gpu_id)
    language = lexicon(pipeline.language, config.language_additions)
    tagging = Tagging(pipeline=pipeline, lexicon=language, sources=sources_for(config, language))
    documents = _documents(config, tagging, provenance, bool(shards), texts)
    key = None if shards or texts or provenance.typed else _key(config, tagging)
    earlier, checksum, warnings = (key and Cache(resources.cache).get(key)) or ((), None, ())
    shards = shards or [Shard(*shard) for shard in earlier]
    files = files_of(texts or config.corpus)
    with _warnings() as logged, stored_corpus(documents, resources, shards, files=files) as stored:
        if key and stored.shards is shards:
            provenance.checksum = checksum
            for warning in warnings:
                logger.warning(warning)
        elif key and logger.isEnabledFor(logging.WARNING) and key == _key(config, tagging):
            stored.cache.put(key, (list(map(astuple, stored.shards)), provenance.checksum, logged))
        yield stored


@stage(version=1)
def _documents(
    config: RunConfig, tagging: Tagging, provenance: Provenance, again: bool, texts: Texts | None
) -> Iterator[Document]:
    """The version stands for the way that every format is read."""
    sources = read_again(config.corpus) if again else config.corpus
    documents = documents_of(texts or sources, text_field=config.text_field, span_group=config.span_group or None)
    yield from tagging.prepared(provenance.watch(documents))


def _key(config: RunConfig, tagging: Tagging) -> str | None:
    """Return nothing for a pipe, which can be read only once, or for a file that reading will report."""
    files = corpus_files(config.corpus, left_out := Notes())
    if "-" in config.corpus or not stamps(files):
        return None
    contents = []
    try:
        for path in files:
            with path.open("rb") as file:
                contents.append((path, hashlib.file_digest(file, "sha256").digest()))
    except OSError:
        return None
    choices = config.text_field, config.span_group, tagging.is_selective, tagging.lexicon
    return stage_key(_documents, contents, left_out.lines(), choices)


@contextmanager
def _warnings() -> Iterator[list[str]]:
    messages: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        messages.append(record.getMessage())
        return True

    logger.addFilter(keep)
    try:
        yield messages
    finally:
        logger.removeFilter(keep)
