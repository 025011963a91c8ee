import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from spacy_snowball.collect import fetcher
from spacy_snowball.collect.gathering import Sources, gather
from spacy_snowball.collect.settings import Filters, Limits


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        answer = self.server.routes.get(urlsplit(self.path).path, (404, {}, ""))
        if isinstance(answer, list):
            answer = answer.pop(0)
        with suppress(OSError):
            if callable(answer) and (answer := answer(self)) is None:
                return
            status, headers, body = (200, {}, f"<html><p>{answer}</p></html>") if isinstance(answer, str) else answer
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """Replace the resolver: every name leads to loopback, so no test can reach anything else."""
    lookups = []

    def resolve(host, port, *_, **__):
        lookups.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return lookups


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """Give the fetcher a clock that moves only when it sleeps, and list its sleeps."""
    waits = []
    clock = SimpleNamespace(monotonic=lambda: sum(waits), time=lambda: 0, sleep=lambda s: s and waits.append(s))
    monkeypatch.setattr(fetcher, "time", clock)
    return waits


@pytest.fixture
def serve():
    """Start a server on loopback. An answer is a text, (status, headers, body), a function, or a list of them."""
    servers = []

    def serve(routes, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.routes, server.requests = routes, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out" / "corpus.jsonl"


@pytest.fixture
def run(output):
    """Collect, and return the records and the counts of what was dropped."""

    def run(filters=None, limits=None, max_documents=None, **sources):
        summary = gather(Sources(**sources), output, filters or Filters(), limits or Limits(), max_documents)
        records = [json.loads(line) for line in output.read_bytes().splitlines()]
        assert summary.kept == len(records)
        return records, summary.dropped.counts

    return run
