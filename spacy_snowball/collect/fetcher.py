"""Fetch politely: obey robots.txt, pace the requests to each host, and retry what may pass."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from email.utils import parsedate_to_datetime

from . import transport
from .settings import Limits
from .transport import Dropped, Response, Unavailable, Unusable, Url


class Robots:
    """What a site asks of us."""

    def __init__(self, text: str = "") -> None:
        from protego import Protego

        self._rules = Protego.parse(re.sub(rf"(?i)({transport.AGENT})/\S*", r"\1", text))  # whatever version it names
        self.delay = self._rules.crawl_delay(transport.AGENT) or 0.0

    def allows(self, target: str) -> bool:
        return self._rules.can_fetch(f"http://host{target}", transport.AGENT)


REDIRECTS = (301, 302, 303, 307, 308)
PASSING_FAULTS = (408, 429, *range(500, 600))
MAX_REDIRECTS = 5
MAX_WAIT = 60.0
MAX_ROBOTS_BYTES = 512_000


class Fetcher:
    """Only the `named` sites may have private addresses."""

    def __init__(self, limits: Limits, named: Iterable[Url]) -> None:
        self.limits = limits
        self.named = {url.site for url in named}
        self.robots: dict[str, Robots | Dropped] = {}
        self.last_request: defaultdict[str, float] = defaultdict(lambda: -float("inf"))
        self.not_before: defaultdict[str, float] = defaultdict(float)

    def page(self, url: Url, check: Callable[[Url], None]) -> tuple[Url, Response]:
        """Return the last URL and its answer. `check` and robots.txt have their say on every hop."""

        def permit(hop: Url) -> None:
            check(hop)
            if not self._robots(hop).allows(hop.target):
                raise Dropped("forbidden by robots.txt")

        url, response = self.follow(url, self.limits.max_download, permit)
        if response.status != 200:
            raise Unusable(f"HTTP {response.status}")
        if len(response.body) > self.limits.max_download:
            raise Dropped("download too large")
        return url, response

    def follow(self, url: Url, max_bytes: int, permit: Callable[[Url], None] | None = None) -> tuple[Url, Response]:
        """Follow redirects, and return the last URL and its answer."""
        for _ in range(MAX_REDIRECTS + 1):
            if permit:
                permit(url)
            response = self._get(url, max_bytes)
            if response.status not in REDIRECTS or "Location" not in response.headers:
                return url, response
            url = Url.parse(response.headers["Location"], base=str(url))
        raise Unusable("too many redirects")

    def _robots(self, url: Url) -> Robots:
        """A site with no robots.txt allows everything; one whose robots.txt cannot be had allows nothing."""
        if url.origin not in self.robots:
            try:
                _, response = self.follow(Url.parse(f"{url.origin}/robots.txt"), MAX_ROBOTS_BYTES)
                text = response.body.decode("utf-8-sig", errors="replace") if response.status == 200 else ""
                self.robots[url.origin] = Robots(text)
            except Unusable:
                self.robots[url.origin] = Robots()
            except Unavailable as error:
                self.robots[url.origin] = Unavailable(f"{error} for robots.txt")
            except Dropped as error:
                self.robots[url.origin] = error
        if isinstance(robots := self.robots[url.origin], Dropped):
            raise robots.with_traceback(None)
        return robots

    def _get(self, url: Url, max_bytes: int) -> Response:
        for attempt in range(self.limits.retries + 1):
            self._wait(url, self.limits.delay * 2**attempt)
            try:
                named = url.site in self.named
                response = transport.get(url, named=named, timeout=self.limits.timeout, max_bytes=max_bytes)
            except Unavailable as error:
                reason = str(error)
            else:
                if response.status not in PASSING_FAULTS:
                    return response
                reason = f"HTTP {response.status}"
                self.not_before[url.site] = time.monotonic() + _seconds(response.headers.get("Retry-After", ""))
            finally:
                self.last_request[url.host] = time.monotonic()
        raise Unavailable(reason)

    def _wait(self, url: Url, delay: float) -> None:
        robots = self.robots.get(url.origin)
        last, now = self.last_request[url.host], time.monotonic()
        asked = max(self.not_before[url.site], last + (robots.delay if isinstance(robots, Robots) else 0))
        if asked - now > max(MAX_WAIT, delay):
            raise Unavailable(f"site asks for a wait of over {MAX_WAIT:.0f} s")
        time.sleep(max(0, asked - now, last + delay - now))


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0
