"""Apply the filters, cheapest first."""

from typing import Any
from urllib.parse import unquote

from .dropped import Dropped
from .duplicates import Duplicates
from .language import LanguageTest
from .settings import Filters
from .urls import Url


class Screen:
    """Each check raises Dropped, with the reason."""

    def __init__(self, filters: Filters) -> None:
        self.filters = filters
        self.sites = [Url.typed(site) for site in filters.sites]
        self.language = LanguageTest(filters.language) if filters.language else None
        self.duplicates = Duplicates()

    def check_url(self, url: Url) -> None:
        if self.sites and not any(_lies_in(url, site) for site in self.sites):
            raise Dropped("other site")
        self._check_words(str(url))

    def check_record(self, record: dict[str, Any]) -> None:
        address = str(record.get("url") or record["id"])
        if self.sites:
            self.check_url(Url.parse(address))
        self._check_words(address)
        size = len(record["text"].encode())
        if size < max(self.filters.min_bytes, 1):
            raise Dropped("text too short")
        if size > self.filters.max_bytes:
            raise Dropped("text too long")
        if self.language and not self.language.passes(record["text"]):
            raise Dropped("other language")
        self.duplicates.admit(record["text"])

    def _check_words(self, address: str) -> None:
        if any(word.casefold() in unquote(address).casefold() for word in self.filters.url_words if word):
            raise Dropped("excluded word in URL")


def _lies_in(url: Url, site: Url) -> bool:
    return f".{url.site}".endswith(f".{site.site}") and url.target.startswith(site.target)
