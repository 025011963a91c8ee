"""Parse web addresses, and make one GET request to a host that may be reached, within a deadline and a size."""

import ipaddress
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from .. import __version__
from ..errors import SnowballError


class Dropped(Exception):
    """The message is the reason, under which it is counted."""


class Unavailable(Dropped):
    """The page cannot be had now, but may be later."""


class Unusable(Dropped):
    """The server's answer is final, so a later run need not ask again."""


DEFAULT_PORTS = {"http": 80, "https": 443}
HOST = re.compile(r"[a-z0-9_.:-]+")


@dataclass(frozen=True, slots=True)
class Url:
    """An http or https URL in one spelling. `target` is its path and query."""

    scheme: str
    host: str
    port: int
    target: str

    @classmethod
    def parse(cls, text: str, base: str = "") -> "Url":
        try:
            parts = urlsplit(urljoin(base, text.strip()))
            host = (parts.hostname or "").encode("idna").decode().rstrip(".")
            target = escape(parts.path or "/") + (f"?{escape(parts.query)}" if parts.query else "")
            if parts.scheme in DEFAULT_PORTS and HOST.fullmatch(host):
                return cls(parts.scheme, host, parts.port or DEFAULT_PORTS[parts.scheme], target)
        except ValueError:
            pass
        raise Dropped("not an http or https URL")

    @classmethod
    def typed(cls, text: str) -> "Url":
        """Parse what the user gave as a site or a server, where the scheme may be left out."""
        try:
            return cls.parse(text if "://" in text else f"https://{text}")
        except Dropped:
            raise SnowballError(f"{text!r} is not a web address. Write it as in https://example.org.") from None

    @property
    def site(self) -> str:
        """The host, with the port if that is not the scheme's own."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.site}"

    def __str__(self) -> str:
        return self.origin + self.target


def escape(path: str) -> str:
    """Percent-encode what a request line cannot hold, and leave what is encoded already."""
    return quote(path, safe="%/:?@!$&'()*+,;=")


def resolve(url: Url, named: bool) -> list[str]:
    """Return the addresses to connect to: only public ones, unless the user named the site.

    The caller connects to these very addresses, so a name cannot resolve differently after the check.
    """
    addresses = [str(info[4][0]) for info in socket.getaddrinfo(url.host, url.port, type=socket.SOCK_STREAM)]
    if allowed := [address for address in addresses if named or is_public(address)]:
        return allowed
    raise Dropped("private address that was not named")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    # The reserved block and 6to4 hold the IPv6 forms of IPv4 addresses.
    if isinstance(ip, ipaddress.IPv6Address) and (ip.is_site_local or ip.sixtofour):
        return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


AGENT = "spacy-snowball"
# SearXNG's limiter refuses a request that lacks any of these.
HEADERS = {
    "User-Agent": f"{AGENT}/{__version__}",
    "Accept": "text/html,application/xhtml+xml,text/plain,application/json,*/*;q=0.1",
    "Accept-Encoding": "gzip",
    "Accept-Language": "*",
}


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]  # in any letter case
    body: bytes


def get(url: Url, *, named: bool, timeout: float, max_bytes: int) -> Response:
    """Follow no redirect. The body is cut soon after `max_bytes`, so the caller can see that it was longer."""
    import httpx2

    try:
        *others, last = resolve(url, named)
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return _get_from(address, url, timeout, max_bytes)
        return _get_from(last, url, timeout, max_bytes)
    except (TimeoutError, httpx2.TimeoutException):
        raise Unavailable("timed out") from None
    except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Dropped("certificate not trusted") from None
        raise Unavailable("connection failed") from None


def _get_from(address: str, url: Url, timeout: float, max_bytes: int) -> Response:
    import httpx2

    with ExitStack() as deadline, httpx2.HTTPTransport(verify=_tls(), trust_env=False) as connection:

        def watch(event: str, details: dict[str, Any]) -> None:
            if event == "connection.connect_tcp.complete":
                deadline.enter_context(_deadline(details["return_value"].get_extra_info("socket"), timeout))

        request = httpx2.Request(
            "GET",
            httpx2.URL(scheme=url.scheme, host=address, port=url.port, raw_path=url.target.encode()),
            headers={"Host": url.site, **HEADERS},
            extensions={"sni_hostname": url.host, "timeout": httpx2.Timeout(timeout).as_dict(), "trace": watch},
        )
        with closing(connection.handle_request(request)) as response:
            response.request, body = request, bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > max_bytes:
                    break
            return Response(response.status_code, response.headers, bytes(body))


@contextmanager
def _deadline(connected: socket.socket, seconds: float) -> Iterator[None]:
    """Hang up after `seconds`. A socket's own timeout starts again with each byte, so a slow drip outlasts it."""
    end = time.monotonic() + seconds
    with connected.dup() as handle:

        def hang_up() -> None:
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(seconds, hang_up)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if time.monotonic() >= end:
                raise TimeoutError


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
