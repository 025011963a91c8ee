"""Search, fetch, filter and write a corpus."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..corpus.reading import read_corpus
from ..errors import SnowballError, require_extra
from ..progress import Notes
from .journal import Journal, check_overwrite, journal_path, write_records
from .queries import search_documents
from .screen import Screen
from .settings import Filters, Limits
from .transport import Dropped, Url
from .web import Searxng, fetch_records, find_urls


@dataclass(frozen=True, slots=True, kw_only=True)
class Sources:
    """Where to look. The `queries` go to the `files` and to `searxng`; the `urls` are fetched as they are."""

    queries: Sequence[str] = ()
    files: Sequence[str | Path] = ()
    text_field: str | None = None
    urls: Sequence[str] = ()
    searxng: str | None = None

    def __post_init__(self) -> None:
        if not (self.files or self.searxng or self.urls):
            raise SnowballError("There is nowhere to look. Give files or folders to search, --searxng or --urls.")
        if (self.files or self.searxng) and not self.queries:
            raise SnowballError("There is nothing to search for. Give terms with --actors, --actions or both.")
        if self.queries and not (self.files or self.searxng):
            raise SnowballError("The pages of --urls are not searched. Leave the terms out, or add files or --searxng.")


@dataclass(frozen=True, slots=True)
class Summary:
    """How many documents were written, and how many were dropped for each reason."""

    kept: int
    dropped: Notes


def gather(
    sources: Sources,
    output: Path,
    filters: Filters = Filters(),  # noqa: B008
    limits: Limits = Limits(),  # noqa: B008
    max_documents: int | None = None,
) -> Summary:
    """Write the documents that pass the filters as JSON Lines. A later call with the same output resumes."""
    if output.suffix != ".jsonl":
        raise SnowballError(f"The output is JSON Lines, so its name must end in .jsonl, but it is {output}.")
    if any(output.resolve().is_relative_to(Path(file).resolve()) for file in sources.files):
        raise SnowballError(f"{output} is among the files to search. Give an --output outside them.")
    if sources.urls or sources.searxng:
        require_extra("collect", "Collecting from the web", "httpx2", "protego", "w3lib")
    screen, dropped = Screen(filters), Notes()
    listed = [Url.typed(url) for url in sources.urls]
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with closing(Journal(journal_path(output))) as journal:
            check_overwrite(output, journal)
            engine = Searxng(sources.searxng, filters, limits, journal) if sources.searxng else None
            found = find_urls(list(map(str, listed)), engine, sources.queries)
            records = fetch_records(found, [*listed, *screen.sites], screen, limits, journal, dropped)
            if sources.files:
                documents = read_corpus(sources.files, text_field=sources.text_field)
                records = chain(search_documents(documents, sources.queries), records)
            kept = write_records(islice(_screened(records, screen, dropped), max_documents), output, journal)
    except (OSError, sqlite3.Error) as error:
        raise SnowballError(
            f"Cannot write {output} or its journal, {journal_path(output).name} ({error}). "
            "Check the free space and the permissions; a damaged journal can be deleted."
        ) from None
    if not kept:
        causes = " ".join(dropped.lines()) or "No query found anything. Try other terms."
        raise SnowballError(f"Nothing was collected. {causes}")
    return Summary(kept, dropped)


def _screened(records: Iterable[dict[str, Any]], screen: Screen, dropped: Notes) -> Iterator[dict[str, Any]]:
    for record in records:
        try:
            screen.check_record(record)
        except Dropped as error:
            dropped.add(str(error), record["id"])
        else:
            yield record
