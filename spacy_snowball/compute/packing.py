"""Cut a stream of documents into batches, and turn a batch into bytes and back."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

import srsly

from ..corpus.document import Document, Entity

# A batch has between these multiples of the wanted size, unless one document is larger.
SMALLEST, LARGEST = 0.5, 3


def batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    """Cut where a document's own content says so, so that adding one leaves the other batches as they were."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        lot = zlib.crc32(document.text.encode(errors="replace")) / 2**32
        chance_of_a_cut = len(document.text) / ((1 - SMALLEST) * characters)
        if size >= LARGEST * characters or (size >= SMALLEST * characters and lot < chance_of_a_cut):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def pack(documents: Sequence[Document]) -> bytes:
    return srsly.msgpack_dumps([(doc.id, doc.text, doc.spans, dict(doc.fields)) for doc in documents])


def unpack(packed: bytes) -> list[Document]:
    return [
        Document(doc_id, text, None if spans is None else tuple(map(Entity._make, spans)), fields)
        for doc_id, text, spans, fields in srsly.msgpack_loads(packed)
    ]
