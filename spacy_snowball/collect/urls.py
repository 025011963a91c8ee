"""Parse web addresses, and decide which hosts may be reached."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import quote, urljoin, urlsplit

from ..errors import SnowballError
from .dropped import Dropped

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
