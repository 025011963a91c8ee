"""Turn URLs into records of main text."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..compute.progress import tracked
from ..corpus.notes import Notes
from ..corpus.pages import main_text
from ..corpus.records import encodable
from .dropped import Dropped, Unusable
from .fetcher import Fetcher
from .journal import Journal
from .screen import Screen
from .searxng import Searxng
from .settings import Limits
from .transport import Response
from .urls import Url

HTML_TYPES = ("text/html", "application/xhtml+xml")


def find_urls(listed: Sequence[str], engine: Searxng | None, queries: Sequence[str]) -> dict[str, list[str]]:
    """Return each distinct URL with the queries that found it."""
    found: dict[str, list[str]] = {_spelling(url): [] for url in listed}
    if engine is not None:
        for query in tracked(queries, "Searching", len(queries)):
            for url in dict.fromkeys(map(_spelling, engine.search(query))):
                found.setdefault(url, []).append(query)
    return found


def fetch_records(
    found: dict[str, list[str]], named: Sequence[Url], screen: Screen, limits: Limits, journal: Journal, dropped: Notes
) -> Iterator[dict[str, Any]]:
    """Yield a record for each page, fetching only those that the journal lacks."""
    fetcher = Fetcher(limits, named)
    for address, queries in tracked(found.items(), "Fetching", len(found)):
        try:
            screen.check_url(url := Url.parse(address))
            if (page := journal.get(f"page {url}")) is None:
                journal.put(f"page {url}", page := _fetch(url, fetcher, screen))
            if "reason" in page:
                raise Unusable(page["reason"])
            yield {"id": page["url"], "text": page["text"], "url": page["url"], "queries": queries}
        except Dropped as error:
            dropped.add(str(error), ascii(address)[1:-1])  # A search result may hold terminal codes.


def _spelling(url: str) -> str:
    try:
        return str(Url.parse(url))
    except Dropped:
        return url


def _fetch(url: Url, fetcher: Fetcher, screen: Screen) -> dict[str, str]:
    try:
        url, response = fetcher.page(url, screen.check_url)
        return {"url": str(url), "text": _text(response)}
    except Unusable as error:
        return {"reason": str(error)}


def _text(response: Response) -> str:
    kind = response.headers.get_content_type() if "Content-Type" in response.headers else "text/html"
    if kind not in (*HTML_TYPES, "text/plain"):
        raise Unusable("neither HTML nor text")
    content: str | bytes = response.body
    # Without a charset that Python knows, trafilatura finds a page's own.
    with suppress(LookupError, ValueError):
        content = encodable(response.body.decode(response.headers.get_content_charset("unknown"), errors="replace"))
    if kind in HTML_TYPES:
        return main_text(content)
    return content if isinstance(content, str) else content.decode("utf-8-sig", errors="replace")
