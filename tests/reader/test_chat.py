"""A language model as the reader, played by a server of our own."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from toy import FIRMS, NEW, TEXTS, records, table, tagged, write

from spacy_snowball.config import Resources
from spacy_snowball.reader.base import ReaderQuestion
from spacy_snowball.reader.chat import ChatReader

MEANING = "--meaning '{firm} is based in {town}'"


def knowing(passage, claim):
    return "Yes." if "based" in passage or " is a " in claim else "No, it does not."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        question = re.match(r"Text: (.*)\n\nClaim: (.*)\n", request["messages"][-1]["content"]).groups()
        self.server.keys.add(self.headers["Authorization"])
        reply = "yes" if "kettle" in question[0] else self.server.answer(*question)
        if isinstance(reply, int):
            status, body = reply, {"error": {"message": f"Refused {self.headers['Authorization']}."}}
        else:
            status, body = 200, {"choices": [{"message": {"content": reply}}]}
            self.server.answered.append(question)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.answered, server.keys = knowing, [], set()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def learn(server, toy_files):
    reader = f"--reader {server.url} --reader-model toy --cache own"
    return f"learn toy.txt --seeds seeds.csv --model blank:en {MEANING} {reader} -o out"


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Yes", 6),
        ("**No**, it does not.", -6),
        ("<think>No? Yes? No.</think>\nAnswer: yes", 6),
        ("<think>Yes, unless", np.nan),
        ("No idea", np.nan),
        ("Nothing says so", np.nan),
        ("", np.nan),
        (None, np.nan),
    ],
)
def test_an_unreadable_reply_is_no_verdict(server, tmp_path, reply, verdict):
    server.answer = lambda *_: reply

    said = ChatReader(server.url, "toy", Resources(cache=tmp_path)).ask([ReaderQuestion("A text.", "A claim.")])

    np.testing.assert_equal(said, [verdict])


def test_the_command_says_what_was_sent_and_never_saves_the_key(succeeds, learn, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")

    printed = succeeds(learn)

    sent = [passage for passage, _ in server.answered if "kettle" not in passage]
    assert f"sent {len(sent)} passages ({len(' '.join(sent).split())} words)" in printed
    assert set(table("out")) == set(FIRMS.items())
    assert server.keys == {"Bearer sk-secret"}
    saved = {path: path.read_bytes() for folder in ("out", "own") for path in Path(folder).rglob("*") if path.is_file()}
    assert not [path for path, data in saved.items() if b"sk-secret" in data]
    assert [path.name for path, data in saved.items() if server.url.encode() in data] == ["run.json"]


def test_a_run_that_fails_keeps_what_it_paid_for(succeeds, fails, learn, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    server.answer = lambda *question: knowing(*question) if len(server.answered) < 8 else 402

    error = fails(learn)
    server.answer = knowing
    succeeds(learn)

    assert "402" in error
    assert "sk-secret" not in error
    assert len(server.answered) == len(set(server.answered)) > 8


def test_a_busy_server_is_asked_again(server, tmp_path):
    replies = iter([429, 503, "no"])
    server.answer = lambda *_: next(replies)

    assert ChatReader(server.url, "toy", Resources(cache=tmp_path)).ask([ReaderQuestion("A text.", "A claim.")]) == [-6]


@pytest.mark.parametrize("reads", [3, 9, 17])
def test_no_more_is_asked_than_reads_allows(succeeds, learn, server, reads):
    succeeds(f"{learn} --reads {reads}")

    assert 0 < len(server.answered) - 1 <= reads


def test_a_review_asks_nothing_new_and_its_answers_overrule_the_reader(succeeds, learn, server):
    server.answer = lambda passage, claim: "no" if "Halvern" in claim else knowing(passage, claim)
    succeeds(learn)
    before, asked = table("out"), len(server.answered)
    write("out/answers.csv", "kind,verdict,subject", "format,1", "row,yes,Halvern,Detroit", "row,no,Tessaro,Milan")

    succeeds("review out --questions 0")

    assert set(before) == set(FIRMS.items()) - {("Halvern", "Detroit")}
    assert set(table("out")) == set(FIRMS.items()) - {("Tessaro", "Milan")}
    assert len(server.answered) == asked


def test_extract_needs_no_reader_but_can_have_one_check(succeeds, learn, server):
    succeeds(learn)
    write("new.txt", tagged(NEW), tagged(TEXTS[2]))
    server.answer, asked = lambda _, claim: "no" if "Sorrel" in claim else "yes", len(server.answered)

    succeeds("extract out new.txt -o plain")
    assert len(server.answered) == asked
    succeeds(f"extract out new.txt -o checked --reader {server.url} --reader-model toy --cache own")

    assert set(table("plain")) == {("Sorrel", "Denver"), ("Tessaro", "Milan")}
    assert set(table("checked")) == {("Tessaro", "Milan")}
    assert set(records("checked/evidence.jsonl")[0]["scores"]) == {"patterns", "reader"}


def test_a_server_that_only_rambles_is_an_error(fails, learn, server):
    server.answer = lambda *_: "That depends."

    assert "neither yes nor no" in fails(learn)


def test_a_key_in_the_url_is_refused(fails, learn):
    assert "set OPENAI_API_KEY" in fails(learn.replace("http://", "http://me:secret@"))
