"""Make one GET request, within a deadline and a size."""

import http.client
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import Message
from functools import cache
from typing import NamedTuple

from .. import __version__
from .dropped import Dropped, Unavailable
from .urls import Url, resolve

AGENT = "spacy-snowball"


class Response(NamedTuple):
    status: int
    headers: Message
    body: bytes


def get(url: Url, *, named: bool, timeout: float, max_bytes: int) -> Response:
    """Follow no redirect. The body is cut one byte past `max_bytes`, so the caller can see that it was longer."""
    try:
        with _connected(url, named, timeout) as connected, closing(http.client.HTTPConnection(url.host)) as connection:
            connection.sock = connected
            connection.request("GET", url.target, headers={"Host": url.site, "User-Agent": f"{AGENT}/{__version__}"})
            with connection.getresponse() as response:
                body = response.read(max_bytes + 1)
                if response.length and len(body) <= max_bytes:
                    raise http.client.IncompleteRead(body)
                return Response(response.status, response.headers, body)
    except ssl.SSLCertVerificationError:
        raise Dropped("certificate not trusted") from None
    except TimeoutError:
        raise Unavailable("timed out") from None
    except (OSError, ValueError, http.client.HTTPException):
        raise Unavailable("connection failed") from None


@contextmanager
def _connected(url: Url, named: bool, timeout: float) -> Iterator[socket.socket]:
    with _connect(resolve(url, named), url.port, timeout) as plain, _deadline(plain, timeout):
        yield _tls().wrap_socket(plain, server_hostname=url.host) if url.scheme == "https" else plain


def _connect(addresses: list[str], port: int, timeout: float) -> socket.socket:
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), timeout)
    return socket.create_connection((addresses[-1], port), timeout)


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
