"""Turn paths into documents."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import SnowballError
from ..progress import Notes
from . import pages, peers
from .documents import READERS, read_documents
from .files import (
    MAX_DOCUMENT_CHARACTERS,
    check_expansion,
    find_files,
    join_lines,
    peek,
    read_bytes,
    read_lines,
    suffix_of,
)
from .records import (
    JSON_SUFFIXES,
    Document,
    Layout,
    NoTextColumnError,
    encodable,
    id_of,
    json_documents,
    looks_like_json,
    read_json,
    table_documents,
    to_document,
)
from .sheets import WORKBOOK_SUFFIXES, find_header, read_sheets, split_rows

MARKDOWN_SUFFIXES = (".md", ".markdown")
TEXT_SUFFIXES = (".txt", ".text", ".rst", *MARKDOWN_SUFFIXES)
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
SUFFIXES = {*TEXT_SUFFIXES, *TABLE_SUFFIXES, *JSON_SUFFIXES, *pages.SUFFIXES, *WORKBOOK_SUFFIXES, *READERS, ".spacy"}


def read_corpus(
    sources: str | Path | Sequence[str | Path], *, text_field: str | None = None, span_group: str | None = None
) -> Iterator[Document]:
    """Stream the documents of files, folders, globs and standard input ("-"), each with an id of its own.

    Whatever is left out is counted, and logged as a warning at the end.
    """
    sources = [sources] if isinstance(sources, str | Path) else sources
    layout = Layout(text_field or "text", span_group)
    notes = Notes()

    def found() -> Iterator[tuple[object, Document]]:
        for path in corpus_files(sources, notes):
            document = None
            for document in _read_file(path, layout, notes):
                yield path, document
            if document is None:
                notes.add("Files that hold no document", path)

    problem = f"There is no text in {', '.join(map(str, sources)) or 'the corpus'}."
    return checked(found(), notes, problem, f"The formats are {', '.join(sorted(SUFFIXES))}.")


def corpus_files(sources: Iterable[str | Path], notes: Notes) -> list[Path]:
    return find_files(sources, {*SUFFIXES, ""}, notes)


def checked(
    documents: Iterable[tuple[object, Document]], notes: Notes, problem: str, *advice: str
) -> Iterator[Document]:
    """Yield the documents that have text. Each comes with its source, and `problem` is the message if there is none."""
    uses: dict[str, int] = {}
    for source, document in documents:
        if len(document.text) > MAX_DOCUMENT_CHARACTERS:
            raise SnowballError(
                f"The document {document.id!r} in {source} is longer than the limit of "
                f"{MAX_DOCUMENT_CHARACTERS:,} characters. Split it into several documents."
            )
        if not document.text or document.text.isspace():
            notes.add("Documents left out, as they have no text", document.id)
        else:
            yield _with_own_id(document, uses, notes)
    if not uses:
        raise SnowballError(" ".join([problem, *notes.lines(), *advice]))
    notes.log()


def _with_own_id(document: Document, uses: dict[str, int], notes: Notes) -> Document:
    doc_id = wanted = encodable(document.id)
    while doc_id in uses:
        uses[wanted] += 1
        doc_id = f"{wanted}#{uses[wanted]}"
    uses[doc_id] = 1
    if doc_id != wanted:
        notes.add("Documents renamed, as an earlier one has their id", doc_id)
    return document if doc_id == document.id else replace(document, id=doc_id)


def _read_file(path: Path, layout: Layout, notes: Notes) -> Iterator[Document]:
    suffix = suffix_of(path)
    if suffix == ".spacy":
        return read_docbin(path, layout.span_group)
    if suffix in READERS:
        return read_documents(path, layout)
    if suffix in WORKBOOK_SUFFIXES:
        return _read_workbook(path, layout, notes)
    head, lines = peek(read_lines(path))
    if not head:
        return iter(())
    unnamed = suffix not in SUFFIXES
    if suffix in JSON_SUFFIXES or (unnamed and looks_like_json(head)):
        return json_documents(path, read_json(path, lines), layout)
    if suffix in pages.SUFFIXES or (unnamed and pages.looks_like_html(head)):
        if len(html := join_lines(lines, MAX_DOCUMENT_CHARACTERS)) <= MAX_DOCUMENT_CHARACTERS:
            html = pages.main_text(html)
        return iter([Document(str(path), html)])
    header = find_header(head[:1], layout.text_field) if unnamed else None
    if header and re.search("[,;] ", header):
        raise SnowballError(
            f"{path} may be prose, or a table with the header {header.strip()[:80]!r}. Save it as .txt or as .csv."
        )
    if suffix in TABLE_SUFFIXES or header:
        return table_documents(path, split_rows(path, lines, layout.text_field), layout)
    if suffix in MARKDOWN_SUFFIXES:
        return iter([Document(str(path), pages.markdown_text(join_lines(lines, MAX_DOCUMENT_CHARACTERS)))])
    if peers.looks_tagged(head):
        return peers.read_tagged(path, lines)
    return iter([Document(str(path), join_lines(lines, MAX_DOCUMENT_CHARACTERS))])


def _read_workbook(path: Path, layout: Layout, notes: Notes) -> Iterator[Document]:
    sheets = list(read_sheets(path))
    errors = []
    for sheet, rows in sheets:
        try:
            yield from table_documents(f"{path}:{sheet}", rows, layout)
        except NoTextColumnError as error:
            errors.append(error)
            notes.add(f"Sheets left out, as they have no column {layout.text_field!r}", f"{path}:{sheet}")
    if errors and len(errors) == len(sheets):
        raise errors[0]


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
        yield to_document(record_of(doc, span_group), f"{path}:{number}", Layout())
    if span_group is not None and span_group not in groups:
        raise SnowballError(
            f"No Doc in {path} has the span group {span_group!r}; its groups are {sorted(groups)}. "
            "Give one of those to --span-group, or leave the option out to use the entities."
        )


def record_of(doc: Any, span_group: str | None) -> dict[str, Any]:
    record = {key: value for key, value in (doc.cats | doc.user_data).items() if isinstance(key, str)}
    record |= {"text": doc.text, "spans": None}
    if span_group is not None:
        # Groups often leave their spans unlabelled.
        record["spans"] = [_span_record(span, span_group) for span in doc.spans.get(span_group, ()) if span]
    elif doc.has_annotation("ENT_IOB"):
        record["spans"] = [_span_record(span, "") for span in doc.ents]
    return record


def _span_record(span: Any, default_label: str) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char, "label": span.label_ or default_label, "kb_id": id_of(span)}


def _check_size(path: Path, data: bytes) -> None:
    decompressor, size = zlib.decompressobj(), 0
    for start in range(0, len(data), CHUNK_BYTES):
        size += len(decompressor.decompress(data[start : start + CHUNK_BYTES]))
        check_expansion(path, size)
