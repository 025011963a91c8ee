import json
import re
import zipfile
from pathlib import Path

import pytest
import spacy
from toy import NAMES, NEW, TEXTS, fitted, found, records, table, write, write_corpus

import spacy_snowball
from spacy_snowball import SnowballError
from spacy_snowball.config import STRATEGIES


def words_in(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "model")
    return set(re.findall(rb"[a-z]+", b" ".join(path.read_bytes() for path in files).lower()))


@pytest.mark.parametrize("seeds", ["assets/seeds.csv", "assets/acquisitions/seeds.csv"])
def test_given_the_same_entities_extract_and_the_pipeline_agree(workspace, seeds):
    texts = [record["text"] for record in records("assets/corpus.jsonl")]
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("snowball_relations").fit(
        nlp.pipe(texts), [line.split(",") for line in Path(seeds).read_text().splitlines()[1:]]
    )
    nlp.to_disk("model")
    docs = list(nlp.pipe(texts[:100]))
    write("marked.jsonl", *(json.dumps({"id": str(n), **doc.to_json()}) for n, doc in enumerate(docs)))

    (result,) = spacy_snowball.extract("model", "marked.jsonl", "out")

    by_command = {(one.doc_id, one.spans): one.confidence for row in result.rows for one in row.evidence}
    by_pipeline = {(str(n), one.offsets): one.confidence for n, doc in enumerate(docs) for one in doc._.relations}
    assert len(by_command) >= max(len(by_pipeline) - 1, 4)  # A row may lose to a rival in another document.
    assert by_command == pytest.approx({mention: by_pipeline[mention] for mention in by_command})


def test_every_offset_slices_the_users_own_text(succeeds, run_folder):
    texts = [
        "😀 “Hi.”\r\n\r\n  Sorrel\u00a0Paper Co, based\r\nin Denver, grew.",
        "Zürich-based O’Neill Foods\nInc grew.",
    ]
    write_corpus("new.jsonl", texts)

    succeeds("extract run/model new.jsonl --output out")

    spans = [(int(one["doc_id"]), span) for one in records("out/evidence.jsonl") for span in one["spans"]]
    expected = {"Sorrel\u00a0Paper Co", "Denver", "O’Neill Foods\nInc", "Zürich"}
    assert (
        {texts[n][span["start"] : span["end"]] for n, span in spans} == {span["text"] for _, span in spans} == expected
    )
    assert {name for doc in spacy.load("run/model").pipe(texts) for row in found(doc) for name in row} == expected


def test_the_model_holds_no_name_of_the_corpus(headquarters):
    names = {word.lower().encode() for row in table(headquarters) for name in row for word in name.split()}
    stock = words_in(spacy.load("en_core_web_sm").path)

    assert len(names - stock) > 30
    assert names & words_in(headquarters / "model") <= stock


def test_nor_does_it_hold_a_sentence(workspace, headquarters):
    def runs_of_six_words(text):
        words = re.findall("[a-z]+", text.lower())
        return {tuple(words[n : n + 6]) for n in range(len(words) - 5)}

    files = ("vocab/strings.json", "snowball_relations/state.json")
    saved = " ".join((headquarters / "model" / file).read_text(encoding="utf8") for file in files)

    assert not runs_of_six_words(saved) & runs_of_six_words(Path("assets/corpus.jsonl").read_text(encoding="utf8"))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_nor_does_the_model_of_a_tiny_corpus_hold_a_name(succeeds, toy_files, strategy):
    succeeds(f"learn toy.txt --seeds seeds.csv --model blank:en --key first --strategy {strategy} --output out")

    assert not words_in("out/model") & {name.lower().encode() for names in NAMES.values() for name in names}


def test_a_text_without_pairs_gives_an_empty_table(succeeds, run_folder):
    write("rain.txt", "It rained.")

    assert "0 rows" in succeeds("extract run rain.txt --output out")
    assert table("out") == {}


def test_the_threshold_is_the_models_unless_one_is_given(succeeds):
    fitted().to_disk("model")
    spacy.load("model", config={"components.snowball_relations.min_confidence": 1.0}).to_disk("model")
    write_corpus("new.jsonl", [NEW])

    assert "0 rows" in succeeds("extract model new.jsonl --output out")
    assert "Sorrel Denver" in succeeds("extract model new.jsonl --output out --min-confidence 0.3")


@pytest.mark.parametrize("tagger", ["en_core_web_sm", "blank:en"])
def test_a_model_of_the_users_spans_asks_for_their_recogniser(succeeds, fails, toy_files, tagger):
    succeeds(f"learn toy.txt --seeds seeds.csv --model {tagger} --output out")
    write_corpus("raw.jsonl", TEXTS)

    assert "needs the recogniser" in fails("extract out/model raw.jsonl --output new")
    with pytest.raises(SnowballError, match="needs entities"):
        spacy.load("out/model")(NEW)
    succeeds("extract out/model toy.txt --output new")
    assert table("new").keys() == table("out").keys()


def test_a_ruler_that_the_user_adds_to_the_model_is_used(succeeds, run_folder):
    nlp = spacy.load("run/model")
    nlp.add_pipe("entity_ruler", before="ner").add_patterns([{"label": "ORG", "pattern": "zorp"}])
    nlp.to_disk("mine")
    write("new.txt", "Shares of zorp, based in Denver, rose.")

    succeeds("extract mine new.txt --output out")

    assert list(table("out")) == [("zorp", "Denver")]


def test_the_stock_taggers_cached_work_is_used(succeeds, run_folder):
    assert "typed by en_core_web_sm" in succeeds("extract run/model assets/corpus.jsonl --output out")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("snowball_relations/state.json", '{"format": 99}', "Upgrade spacy-snowball"),
        ("snowball_relations/state.json", '{"format": 1, "sta', "damaged"),
        ("snowball_relations/state.json", '{"format": 1, "state": null}', "has learned anything"),
        ("config.cfg", "[nlp", "damaged"),
        ("meta.json", "", "damaged"),
    ],
)
def test_a_model_that_is_newer_or_damaged_is_refused(fails, file, text, message):
    fitted().to_disk("model")
    write(f"model/{file}", text)

    assert message in fails("extract model assets/corpus.jsonl --output out")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("extract missing assets/corpus.jsonl --output out", "neither a folder"),
        ("extract run/model assets/corpus.jsonl --output run", "holds a learned model"),
        ("package run --output out --name 9", "start with a letter"),
        ("package run --output out --version new", "like 1.2.0"),
    ],
)
def test_bad_input_gets_a_message(fails, run_folder, line, message):
    assert message in fails(line)


def test_a_package_loads_by_name_and_serves_extract(succeeds, monkeypatch):
    fitted().to_disk("model")
    write_corpus("new.jsonl", [NEW])

    succeeds("package model --name 'My Seats' --version 1.2.0 --output wheels")
    zipfile.ZipFile("wheels/en_my_seats-1.2.0-py3-none-any.whl").extractall("site")
    monkeypatch.syspath_prepend(Path("site").absolute())
    succeeds("extract en_my_seats new.jsonl --output out")

    assert found(spacy.load("en_my_seats")(NEW)) == list(table("out")) == [("Sorrel", "Denver")]


def test_the_model_has_its_own_name_and_requires_the_plugin(headquarters):
    meta = json.loads((headquarters / "model" / "meta.json").read_text())

    assert (meta["name"], meta["author"]) == ("snowball_organization_location", "")
    assert meta["requirements"] == [f"spacy-snowball>={spacy_snowball.__version__}"]
    assert "Built on en_core_web_sm" in meta["description"]
