"""Turn paths into documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import SnowballError
from . import json_files, pages, peers, workbooks
from .delimited import find_header, split_rows
from .docbins import read_docbin
from .document import Document
from .files import MAX_DOCUMENT_CHARACTERS, join_lines, peek, read_lines, suffix_of
from .notes import Notes
from .records import Layout, NoTextColumnError, encodable, json_documents, table_documents
from .sources import find_files

TEXT_SUFFIXES = (".txt", ".text", ".md", ".rst")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
SUFFIXES = {*TEXT_SUFFIXES, *TABLE_SUFFIXES, *json_files.SUFFIXES, *pages.SUFFIXES, *workbooks.SUFFIXES, ".spacy"}


def read_corpus(
    sources: Sequence[str | Path], *, text_field: str | None = None, span_group: str | None = None
) -> Iterator[Document]:
    """Stream the documents of files, folders, globs and standard input ("-"), each with an id of its own.

    Whatever is left out is counted, and logged as a warning at the end.
    """
    sources = [sources] if isinstance(sources, str | Path) else sources
    layout = Layout(text_field or "text", span_group)
    notes = Notes()
    uses: dict[str, int] = {}
    for path in find_files(sources, {*SUFFIXES, ""}, notes):
        document = None
        for document in _read_file(path, layout, notes):
            if len(document.text) > MAX_DOCUMENT_CHARACTERS:
                raise SnowballError(
                    f"The document {document.id!r} in {path} is longer than the limit of "
                    f"{MAX_DOCUMENT_CHARACTERS:,} characters. Split it into several documents."
                )
            if not document.text or document.text.isspace():
                notes.add("Documents left out, as they have no text", document.id)
            else:
                yield _with_own_id(document, uses, notes)
        if document is None:
            notes.add("Files that hold no document", path)
    if not uses:
        problem = f"There is no text in {', '.join(map(str, sources)) or 'the corpus'}."
        raise SnowballError(" ".join([problem, *notes.lines(), f"The formats are {', '.join(sorted(SUFFIXES))}."]))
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
    if suffix in workbooks.SUFFIXES:
        return _read_workbook(path, layout, notes)
    head, lines = peek(read_lines(path))
    if not head:
        return iter(())
    unnamed = suffix not in SUFFIXES
    if suffix in json_files.SUFFIXES or (unnamed and json_files.looks_like_json(head)):
        return json_documents(path, json_files.read_json(path, lines), layout)
    if suffix in pages.SUFFIXES or (unnamed and pages.looks_like_html(head)):
        if len(html := join_lines(lines, MAX_DOCUMENT_CHARACTERS)) <= MAX_DOCUMENT_CHARACTERS:
            html = pages.main_text(html)
        return iter([Document(str(path), html)])
    if suffix in TABLE_SUFFIXES or (unnamed and find_header(head[:1], layout.text_field)):
        return table_documents(path, split_rows(path, lines, layout.text_field), layout)
    if peers.looks_tagged(head):
        return peers.read_tagged(path, lines)
    return iter([Document(str(path), join_lines(lines, MAX_DOCUMENT_CHARACTERS))])


def _read_workbook(path: Path, layout: Layout, notes: Notes) -> Iterator[Document]:
    sheets = list(workbooks.read_sheets(path))
    errors = []
    for sheet, rows in sheets:
        try:
            yield from table_documents(f"{path}:{sheet}", rows, layout)
        except NoTextColumnError as error:
            errors.append(error)
            notes.add(f"Sheets left out, as they have no column {layout.text_field!r}", f"{path}:{sheet}")
    if errors and len(errors) == len(sheets):
        raise errors[0]
