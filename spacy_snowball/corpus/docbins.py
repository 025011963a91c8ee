"""Read spaCy's .spacy files."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from ..errors import SnowballError
from .document import Document
from .files import check_expansion, read_bytes
from .records import Layout, to_document

CHUNK_BYTES = 1 << 16


def read_docbin(path: Path, span_group: str | None) -> Iterator[Document]:
    """Yield the Docs' texts with their entities or one of their span groups; `cats` and `user_data` become fields."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    data = read_bytes(path)
    try:
        _check_size(path, data)
        docbin = DocBin().from_bytes(data)
    except SnowballError:
        raise
    except (zlib.error, ValueError, KeyError, TypeError):
        raise SnowballError(f"{path} is damaged, or is no DocBin. Write it again with DocBin.to_disk.") from None

    groups: set[str] = set()
    for number, doc in enumerate(docbin.get_docs(Vocab()), 1):
        groups.update(doc.spans)
        record = {key: value for key, value in (doc.cats | doc.user_data).items() if isinstance(key, str)}
        record |= {"text": doc.text, "spans": None}
        if span_group is not None:
            # Groups often leave their spans unlabelled.
            spans = doc.spans.get(span_group, ())
            record["spans"] = [(span.start_char, span.end_char, span.label_ or span_group) for span in spans if span]
        elif doc.has_annotation("ENT_IOB"):
            record["spans"] = [(span.start_char, span.end_char, span.label_) for span in doc.ents]
        yield to_document(record, f"{path}:{number}", Layout())
    if span_group is not None and span_group not in groups:
        raise SnowballError(
            f"No Doc in {path} has the span group {span_group!r}; its groups are {sorted(groups)}. "
            "Give one of those to --span-group, or leave the option out to use the entities."
        )


def _check_size(path: Path, data: bytes) -> None:
    decompressor, size = zlib.decompressobj(), 0
    for start in range(0, len(data), CHUNK_BYTES):
        size += len(decompressor.decompress(data[start : start + CHUNK_BYTES]))
        check_expansion(path, size)
