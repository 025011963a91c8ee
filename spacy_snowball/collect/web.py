"""Find pages through SearXNG, and turn them into records of main text."""

import json
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlencode

from ..corpus.pages import main_text
from ..corpus.records import encodable
from ..errors import SnowballError
from ..progress import Notes, logger, tracked
from .fetcher import Fetcher
from .journal import Journal
from .queries import queries_in
from .screen import Screen
from .settings import Filters, Limits
from .transport import Dropped, Response, Unusable, Url


class Searxng:
    """The user named the instance to be searched, so its robots.txt, which is meant for crawlers, is not asked."""

    def __init__(self, address: str, filters: Filters, limits: Limits, journal: Journal) -> None:
        url = Url.typed(address)
        self.address = str(url).partition("?")[0].rstrip("/").removesuffix("/search")
        self.filters = filters
        self.limits = limits
        self.journal = journal
        self.incomplete: set[str] = set()  # queries that some of its engines did not answer
        # Its own fetcher, so that no result can lead back into the instance's private address.
        self.fetcher = Fetcher(limits, named=[url])

    def search(self, query: str) -> Iterator[str]:
        for suffix in [f" site:{Url.typed(site).host}" for site in self.filters.sites] or [""]:
            seen: set[str] = set()
            for page in range(1, self.limits.result_pages + 1):
                urls = self._results(query + suffix, page)
                if seen.issuperset(urls):
                    break
                seen.update(urls)
                yield from urls

    def _results(self, query: str, page: int) -> list[str]:
        parameters = {"q": query, "format": "json", "pageno": page, "language": self.filters.language or "all"}
        url = f"{self.address}/search?{urlencode(parameters)}"
        if (urls := self.journal.get(f"search {url}")) is None:
            urls, complete = self._ask(url)
            if complete:
                self.journal.put(f"search {url}", urls)
            else:
                self.incomplete.add(query)
        return urls

    def _ask(self, url: str) -> tuple[list[str], bool]:
        """Return the URLs, and whether they are worth remembering: a throttled instance gives only some, or none."""
        try:
            _, response = self.fetcher.follow(Url.parse(url), self.limits.max_download)
        except Dropped as error:
            if str(error) == "HTTP 429":
                raise SnowballError(
                    f"SearXNG at {self.address} limits requests (HTTP 429): its limiter allows four an hour in JSON. "
                    "Add your address to pass_ip in its limiter.toml, or use an instance of your own. "
                    "The same command resumes where this one stopped."
                ) from None
            raise SnowballError(
                f"SearXNG at {self.address} did not answer ({error}). Check the address and its http:// or https://, "
                "or raise --delay. The same command resumes where this one stopped."
            ) from None
        if response.status == 403:
            raise SnowballError(
                f"SearXNG at {self.address} has JSON switched off (HTTP 403). "
                "Add json to search.formats in its settings.yml, or use another instance."
            )
        try:
            answer = json.loads(response.body)
            urls = [encodable(result["url"]) for result in answer["results"] if isinstance(result.get("url"), str)]
        except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
            raise SnowballError(
                f"{self.address} gave no search results in JSON (HTTP {response.status}, {response.body[:60]!r}). "
                "Check that it is a SearXNG instance."
            ) from None
        return urls, not answer.get("unresponsive_engines")


HTML_TYPES = ("text/html", "application/xhtml+xml")


def find_urls(listed: Sequence[str], engine: Searxng | None, queries: Sequence[str]) -> dict[str, list[str]]:
    """Return each distinct URL with the queries that found it."""
    found: dict[str, list[str]] = {_spelling(url): [] for url in listed}
    if engine is not None:
        for query in tracked(queries, "Searching", len(queries)):
            for url in dict.fromkeys(map(_spelling, engine.search(query))):
                found.setdefault(url, []).append(query)
        if engine.incomplete:
            logger.warning(
                f"Some of SearXNG's engines did not answer {len(engine.incomplete):,} of the queries, probably as they "
                "throttle it. Run the same command later, and it asks those again."
            )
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
            # An engine takes quotes as a hint. A page that the user listed is wanted whatever it says.
            if queries and not (queries := queries_in(page["text"], queries)) and url not in named:
                raise Dropped("lacks the phrases")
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
    from w3lib.encoding import html_to_unicode

    content_type = response.headers.get("Content-Type", "text/html")
    if (kind := content_type.partition(";")[0].strip().lower()) not in (*HTML_TYPES, "text/plain"):
        raise Unusable("neither HTML nor text")
    _, content = html_to_unicode(content_type, response.body)
    return encodable(main_text(content) if kind in HTML_TYPES else content)
