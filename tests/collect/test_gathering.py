import json

import pytest
import typer
from typer.testing import CliRunner

from spacy_snowball.cli.learn import collect
from spacy_snowball.collect.gathering import Sources, gather
from spacy_snowball.collect.journal import journal_path
from spacy_snowball.collect.queries import cross
from spacy_snowball.collect.settings import Filters, Limits
from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.corpus.records import Document
from spacy_snowball.errors import SnowballError

RECORDS = [
    {"id": "a", "text": "MÜLLER took\nover Calder.", "spans": [[0, 6, "ORG"]], "year": 2020},
    {"id": "b", "text": "Müller took a week over it."},
    {"id": "c", "text": "Acme bought NOT much, or near it."},
    {"id": "d", "text": "Acme bought not much or near it"},
]
QUERIES = cross(["Müller", "Acme"], ["took over", "bought"])


@pytest.fixture
def files(tmp_path):
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    return [tmp_path / "news.jsonl"]


def test_queries_cross_each_actor_with_each_action():
    assert QUERIES == ['"Müller" "took over"', '"Müller" "bought"', '"Acme" "took over"', '"Acme" "bought"']
    assert cross([], ["sold", "sold"]) == ['"sold"']


def test_local_files_are_searched_by_phrase_and_keep_their_spans_and_fields(run, files, output):
    records, dropped = run(files=files, queries=QUERIES)

    assert ([record["id"] for record in records], dropped) == (["a", "c"], {"exact duplicate": 1})
    assert next(read_corpus([output])) == Document(
        "a", RECORDS[0]["text"], ((0, 6, "ORG"),), {"year": 2020, "queries": [QUERIES[0]]}
    )


@pytest.mark.parametrize("term", ["NOT", 'much" OR "near', "near* it:", "(or) -near"])
def test_a_term_is_never_an_operator(run, files, term):
    assert [record["id"] for record in run(files=files, queries=cross([term], []))[0]] == ["c"]


def test_an_output_that_was_edited_is_not_overwritten(run, files, output):
    run(files=files, queries=QUERIES)
    output.write_text("my labels")

    with pytest.raises(SnowballError, match="has been changed since"):
        run(files=files, queries=QUERIES)
    assert output.read_text() == "my labels"


def test_a_run_that_finds_nothing_says_why_and_keeps_the_earlier_output(run, files, output):
    run(files=files, queries=QUERIES)
    before = output.read_bytes()

    with pytest.raises(SnowballError, match=r"Nothing was collected\. text too short: 3 \(a, c, d\)"):
        run(Filters(min_bytes=500), files=files, queries=QUERIES)
    assert output.read_bytes() == before


def test_a_damaged_journal_is_named(run, files, output):
    output.parent.mkdir()
    journal_path(output).write_text("not a database")

    with pytest.raises(SnowballError, match="damaged journal can be deleted"):
        run(files=files, queries=QUERIES)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda folder: Sources(queries=QUERIES), "nowhere to look"),
        (lambda folder: Sources(files=[folder]), "nothing to search for"),
        (lambda folder: Limits(timeout=0), "timeout must be greater than 0"),
        (lambda folder: Filters(min_bytes=20_000), "must not exceed max_bytes"),
        (lambda folder: cross(["***"], []), "no letter or digit"),
        (lambda folder: gather(Sources(urls=[folder.as_uri()]), folder / "c.jsonl"), "not a web address"),
        (lambda folder: gather(Sources(files=[folder], queries=QUERIES), folder / "c.csv"), "must end in .jsonl"),
        (lambda folder: gather(Sources(files=[folder], queries=QUERIES), folder / "c.jsonl"), "among the files"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, call, message):
    with pytest.raises(SnowballError, match=message):
        call(tmp_path)


def test_the_command_reports_what_it_kept_and_dropped(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "actors.txt").write_text("Acme\nCalder\n")
    app = typer.Typer()
    app.command()(collect)

    result = CliRunner().invoke(app, ["news.jsonl", "--actors", "actors.txt", "--output", "found.jsonl"])

    assert result.output == "Kept 2 of 3 documents in found.jsonl.\n  exact duplicate: 1 (d).\n"
