"""The `collect` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..collect.settings import Filters, Limits

FILTERS, LIMITS = Filters(), Limits()


def collect(
    output: Annotated[Path, Option(help="The .jsonl file to write.")],
    files: Annotated[list[str] | None, Argument(help="Files, folders or globs to search.")] = None,
    actors: Annotated[Path | None, Option(help="A file of terms, one a line.")] = None,
    actions: Annotated[Path | None, Option(help="A file of terms; each is paired with each actor.")] = None,
    urls: Annotated[Path | None, Option(help="A file of URLs to fetch, one a line.")] = None,
    searxng: Annotated[str | None, Option(help="The URL of a SearXNG instance to search the web with.")] = None,
    text_field: Annotated[str | None, Option(help="The field or column of the files that holds the text.")] = None,
    site: Annotated[list[str] | None, Option(help="Keep only this site and its subdomains. Repeatable.")] = None,
    exclude_url: Annotated[list[str] | None, Option(help="Drop URLs that contain this word. Repeatable.")] = None,
    language: Annotated[str | None, Option(help="Keep only this language, such as en.")] = None,
    min_bytes: Annotated[int, Option(help="Drop shorter texts.")] = FILTERS.min_bytes,
    max_bytes: Annotated[int, Option(help="Drop longer texts.")] = FILTERS.max_bytes,
    max_documents: Annotated[int | None, Option(min=1, help="Stop once this many are kept.")] = None,
    result_pages: Annotated[int, Option(help="Pages of search results for each query.")] = LIMITS.result_pages,
    delay: Annotated[float, Option(help="Seconds between requests to one host.")] = LIMITS.delay,
    timeout: Annotated[float, Option(help="Seconds for one whole answer.")] = LIMITS.timeout,
    retries: Annotated[int, Option(help="Further tries after a fault that may pass.")] = LIMITS.retries,
    max_download: Annotated[int, Option(help="Bytes to read of one page.")] = LIMITS.max_download,
) -> None:
    """Gather a corpus from local files, a list of URLs or a web search."""
    from ..collect.gathering import Sources, gather
    from ..collect.queries import cross
    from ..corpus.tables import read_terms

    actor_terms, action_terms, addresses = (read_terms(path) if path else [] for path in (actors, actions, urls))
    queries = cross(actor_terms, action_terms)
    summary = gather(
        Sources(queries=queries, files=files or (), text_field=text_field, urls=addresses, searxng=searxng),
        output,
        Filters(
            sites=tuple(site or ()),
            url_words=tuple(exclude_url or ()),
            language=language,
            min_bytes=min_bytes,
            max_bytes=max_bytes,
        ),
        Limits(delay=delay, timeout=timeout, retries=retries, max_download=max_download, result_pages=result_pages),
        max_documents,
    )
    typer.echo(f"Kept {summary.kept:,} of {summary.kept + summary.dropped.counts.total():,} documents in {output}.")
    for line in summary.dropped.lines():
        typer.echo(f"  {line}")
