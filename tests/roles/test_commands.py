import csv
import io
import json
import shutil

import pytest
import spacy

from spacy_snowball import Review, extract
from spacy_snowball.cli import results as commands
from spacy_snowball.cli.learn import learn_roles_command
from spacy_snowball.errors import SnowballError
from spacy_snowball.evaluation.metrics import Score, evaluate_fills
from spacy_snowball.output.answers import Answers
from spacy_snowball.roles import parsing


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_records(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def learn(assets, cache):
    def learn(output, corpus=assets / "corpus.jsonl", **options):
        learn_roles_command(
            corpus=[str(corpus)], classes=assets / "classes.csv", output=output, cache=cache, jobs=1, **options
        )
        return output

    return learn


@pytest.fixture(scope="module")
def run(learn, tmp_path_factory):
    return learn(tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def extracted(run, assets, cache, tmp_path_factory):
    output = tmp_path_factory.mktemp("fills")
    extract(str(run / "model"), [str(assets / "test.jsonl")], output, cache=cache, jobs=1)
    return output


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run, tmp_path / "run")


def test_offsets_point_into_the_users_own_text(extracted, assets):
    texts = {record["id"]: record["text"] for record in records(assets / "test.jsonl")}
    fills = table(extracted / "fills.csv")

    assert list(fills[0]) == ["doc_id", "role", "text", "confidence", "start", "end", "pattern"]
    assert all(texts[fill["doc_id"]][int(fill["start"]) : int(fill["end"])] == fill["text"] for fill in fills)
    assert "1,500 LAMPS" in [fill["text"] for fill in fills]
    assert "1,500 LAMPS" in (extracted / "report.html").read_text()


def test_the_saved_pipeline_agrees_with_extract(run, extracted, assets):
    nlp = spacy.load(run / "model")
    docs = {record["id"]: nlp(record["text"]) for record in records(assets / "test.jsonl")}

    spans = {(doc_id, span.label_, span.text) for doc_id, doc in docs.items() for span in doc.spans["roles"]}

    assert spans == {(fill["doc_id"], fill["role"], fill["text"]) for fill in table(extracted / "fills.csv")}


def test_the_saved_pipeline_holds_no_name_of_the_corpus(run):
    files = [path for path in (run / "model").rglob("*") if path.is_file()]

    assert not any(b"dunmarrow" in path.read_bytes().lower() for path in files)


def test_evaluate_scores_by_head_noun(extracted, assets, capsys):
    commands.evaluate(extracted, assets / "test.jsonl")

    # Two products stand in patterns that the corpus lacks, and a senator "recalled her childhood".
    assert evaluate_fills(extracted, assets / "test.jsonl")["product"] == Score(right=6, judged=7, wanted=8)
    assert "product 0.857 0.750 0.800 6 7 8" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ({"id": "other", "roles": {"product": ["a"]}}, "No document of .* is in"),
        ({"id": "test-1", "roles": {"product": ["a"]}}, "no keys for the role 'hazard'"),
        ({"id": "test-1"}, "has a `roles` field"),
    ],
)
def test_gold_that_does_not_fit_is_explained(extracted, tmp_path, gold, message):
    with pytest.raises(SnowballError, match=message):
        evaluate_fills(extracted, write_records(tmp_path / "gold.jsonl", [gold | {"text": "a"}]))


def test_without_keys_the_roles_field_changes_nothing_and_costs_no_parse(run, learn, assets, tmp_path, monkeypatch):
    corpus = write_records(tmp_path / "c.jsonl", [r | {"roles": 7} for r in records(assets / "corpus.jsonl")])
    monkeypatch.setattr(parsing.Parser, "__call__", None)

    again = learn(tmp_path / "out", corpus)

    assert table(again / "fills.csv") == table(run / "fills.csv")


def test_keys_and_unmarked_text_each_give_patterns(learn, assets, tmp_path):
    output = learn(tmp_path, keys=True, expand=[str(assets / "unmarked.jsonl")])

    sources = {(row["pattern"], row["role"]): row["source"] for row in table(output / "patterns.csv")}
    assert (sources["recalled <dobj>", "product"], sources["withdrew <dobj>", "product"]) == ("keys", "expansion")


def test_review_saves_answers_that_later_runs_honour(copy, learn, monkeypatch):
    with Review(copy) as review:
        review.skip(question := review.question())
        (first,), (second,) = question.subject, review.question().subject
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nu\nn\n2\nq\n"))

    commands.review(copy)

    assert Answers(copy / "answers.csv").verdicts("pattern") == {(first,): "no", (second,): "hazard"}
    assert first not in {fill["pattern"] for fill in table(copy / "fills.csv")}
    assert first not in {row["pattern"] for row in table(learn(copy) / "patterns.csv")}


def test_gold_can_answer_the_questions(copy, assets):
    commands.review(copy, assets / "corpus.jsonl", questions=4)

    verdicts = Answers(copy / "answers.csv").verdicts("pattern")
    assert len(verdicts) == 4
    assert verdicts["recalled <dobj>",] == "yes"


def test_an_answer_that_names_no_role_is_refused(copy, learn):
    (copy / "answers.csv").write_text("pattern,prodcut,recalled <dobj>\n")

    with pytest.raises(SnowballError, match="the verdict 'prodcut'"):
        learn(copy)
