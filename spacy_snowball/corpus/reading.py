"""Turn paths into documents."""

import json
import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

from .document import Document, Entity


def read_corpus(
    sources: Sequence[str | Path], *, text_field: str | None = None, span_group: str | None = None
) -> Iterator[Document]:
    for source in sources:
        with (lzma.open if str(source).endswith(".xz") else open)(source, "rt", encoding="utf8") as file:
            for line in file:
                record = json.loads(line)
                spans = record.pop("spans", None)
                if spans is not None:
                    spans = tuple(Entity(span["start"], span["end"], span["label"]) for span in spans)
                yield Document(str(record.pop("id")), record.pop("text"), spans, record)
