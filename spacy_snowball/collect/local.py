"""Search the user's own files with SQLite's FTS5."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from ..compute.progress import tracked
from ..corpus.document import Document


def search_documents(documents: Iterable[Document], queries: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Yield the record of each document that some query finds, in the corpus's order."""
    with closing(sqlite3.connect("")) as database:  # A temporary file, which SQLite removes.
        database.execute("CREATE VIRTUAL TABLE words USING fts5(text, content='', columnsize=0)")
        database.execute("CREATE TABLE records (record TEXT)")
        for number, document in enumerate(tracked(documents, "Indexing"), 1):
            database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, document.text))
            database.execute("INSERT INTO records VALUES (?)", (json.dumps(_record(document), default=str),))

        found_by = defaultdict(list)
        for query in queries:
            for (number,) in database.execute("SELECT rowid FROM words WHERE words MATCH ?", (query,)):
                found_by[number].append(query)
        for number in sorted(found_by):
            (record,) = database.execute("SELECT record FROM records WHERE rowid = ?", (number,)).fetchone()
            yield json.loads(record) | {"queries": found_by[number]}


def _record(document: Document) -> dict[str, Any]:
    own: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.spans is not None:
        own["spans"] = [span._asdict() for span in document.spans]
    return own | {key: value for key, value in document.fields.items() if key not in own}
