"""Cross actors with actions, and search the user's own files for the pairs with SQLite's FTS5."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import product
from typing import Any

from ..corpus.records import Document
from ..errors import SnowballError
from ..progress import tracked


def cross(actors: Sequence[str], actions: Sequence[str]) -> list[str]:
    """Return a query for each pair, such as '"Red Cross" "flew in"'. One list alone gives a query for each term."""
    lists = [list(dict.fromkeys(map(_phrase, terms))) for terms in (actors, actions) if terms]
    return [" ".join(phrases) for phrases in product(*lists)] if lists else []


def _phrase(term: str) -> str:
    """Quote a term so that both FTS5 and a search engine take all of it as words, and none as an operator."""
    if not any(map(str.isalnum, term)):
        raise SnowballError(f"The term {term!r} has no letter or digit to search for. Remove it.")
    return '"' + " ".join(term.replace('"', " ").replace("\0", " ").split()) + '"'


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


def queries_in(text: str, queries: Sequence[str]) -> list[str]:
    """Return the queries whose phrases a text has."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(text)")
        database.execute("INSERT INTO words VALUES (?)", (text,))
        return [query for query in queries if database.execute("SELECT 1 FROM words(?)", (query,)).fetchone()]


def _record(document: Document) -> dict[str, Any]:
    own: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.spans is not None:
        spans = document.linked_spans if document.ids else document.spans
        own["spans"] = [dict(zip(("start", "end", "label", "kb_id"), span, strict=False)) for span in spans]
    return own | {key: value for key, value in document.fields.items() if key not in own}
