"""Ask a SearXNG instance for the URLs that match a query."""

import json
from collections.abc import Iterator
from urllib.parse import urlencode

from ..corpus.records import encodable
from ..errors import SnowballError
from .dropped import Dropped
from .fetcher import Fetcher
from .journal import Journal
from .settings import Filters, Limits
from .urls import Url


class Searxng:
    """The user named the instance to be searched, so its robots.txt, which is meant for crawlers, is not asked."""

    def __init__(self, address: str, filters: Filters, limits: Limits, journal: Journal) -> None:
        url = Url.typed(address)
        self.address = str(url).partition("?")[0].rstrip("/").removesuffix("/search")
        self.filters = filters
        self.limits = limits
        self.journal = journal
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
        return urls

    def _ask(self, url: str) -> tuple[list[str], bool]:
        """Return the URLs, and whether they are worth remembering: an instance that is throttled finds nothing."""
        try:
            _, response = self.fetcher.follow(Url.parse(url), self.limits.max_download)
        except Dropped as error:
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
        return urls, bool(urls) or not answer.get("unresponsive_engines")
