"""`serve`: the report as a place to work, for this machine's own browser alone."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from threading import Lock
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from ..errors import SnowballError
from ..execution.cache import digest
from ..output.answers import UNDO
from ..output.report import SENTENCES_EACH, page_data, render_template, sentence_data
from ..result import Result, distinct_sentences
from .questions import SENTENCES, Question
from .session import Review

HOST = "127.0.0.1"
LONGEST_REQUEST = 100_000  # bytes
HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class LatestTable:
    """The table for the answers that are on the disk, made once however many tabs ask."""

    def __init__(self, review: Review) -> None:
        self._review, self._lock = review, Lock()
        self.result = Result(label="", columns=review.columns, rows=())
        self._data: dict[str, object] = page_data(self.result, 0)

    def answers(self) -> dict[str, object]:
        answers = list(map(asdict, self._review.answers))
        return {"answers": answers, "version": digest(answers)}

    def data(self) -> dict[str, object]:
        with self._lock:
            if (answers := self.answers())["version"] != self._data.get("version"):
                self.result = self._review.outcome()
                self._data = page_data(self.result, 0) | answers
            return self._data

    def data_or_last(self) -> dict[str, object]:
        """Where the answers leave nothing to learn, the page must still open, so that one can be taken back."""
        with suppress(SnowballError):
            return self.data()
        return self._data | {"answers": self.answers()["answers"]}


def make_app(review: Review) -> Flask:
    app, table = Flask(__name__, static_folder=None), LatestTable(review)
    # Another site could point a name of its own at this address.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=LONGEST_REQUEST)
    table.data()
    abilities = {"roles": review.roles, "takesPatterns": review.takes_patterns}

    @app.before_request
    def refuse_other_pages() -> None:
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403, "Only this server's own page may use it.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(SnowballError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, getattr(error, "code", 400)

    @app.get("/")
    def page() -> bytes:
        data = table.data_or_last() | abilities
        html = render_template("run.html", result=table.result, data=data, sentences_each=SENTENCES_EACH, live=True)
        return html.encode(errors="replace")

    app.get("/table")(table.data)
    app.get("/version")(table.answers)

    @app.get("/question")
    def question() -> dict[str, Any]:
        if (asked := review.question()) is None:
            return {"question": None}
        shown = list(map(sentence_data, distinct_sentences(asked.evidence, SENTENCES)))
        return {"question": {"kind": asked.kind, "subject": asked.subject, "role": asked.role, "sentences": shown}}

    @app.post("/sentences")
    def sentences() -> dict[str, Any]:
        cells = _texts("cells")
        evidence = next((row.evidence for row in table.result.rows if row.cells == cells), ())
        return {"sentences": list(map(sentence_data, distinct_sentences(evidence, SENTENCES_EACH)))}

    @app.post("/answers")
    def answer() -> dict[str, object]:
        asked, verdict = _question(), _field("verdict", str)
        if verdict == UNDO:
            review.undo(asked)
        elif asked.kind == "same" and (review.roles or (unknown := review.unknown_names(asked.subject))):
            raise SnowballError(
                "Roles have no names to join." if review.roles else f"The text has no name {unknown[0]!r}."
            )
        else:
            review.answer(asked, verdict)
        return table.answers()

    @app.post("/skipped")
    def skip() -> dict[str, object]:
        review.skip(_question())
        return {}

    @app.post("/save")
    def save() -> dict[str, object]:
        request.get_json()
        review.save()
        return {}

    return app


def _field(name: str, kind: type) -> Any:
    """A form on another site cannot send JSON, and Flask takes nothing else for it."""
    body = request.get_json()
    if not (isinstance(body, dict) and isinstance(body.get(name), kind)):
        abort(400, f"The request has no {name}.")
    return body[name]


def _texts(name: str) -> tuple[str, ...]:
    return tuple(map(str, _field(name, list)))


def _question() -> Question:
    return Question(_field("kind", str), _texts("subject"))


@contextmanager
def listening(review: Review, port: int) -> Iterator[BaseWSGIServer]:
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # It would print every request.
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SnowballError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from None
    with listener:
        server = make_server(HOST, port, make_app(review), threaded=True, fd=listener.fileno())
        with server:
            yield server
