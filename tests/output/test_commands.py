"""`evaluate`, `compare` and `export`, on a small corpus with its own spans."""

import json
import re
import shutil

import pandas as pd
import pytest
import spacy
from spacy.tokens import DocBin
from typer import Typer
from typer.testing import CliRunner

from spacy_snowball.cli.learn import compare, learn
from spacy_snowball.cli.results import evaluate, export
from spacy_snowball.errors import SnowballError
from spacy_snowball.pipeline.records import relation_candidates

FIRMS = {"Norvane": "Oslo", "Calder": "Toronto", "Tessaro": "Milan", "Quillon": "Houston", "Halvern": "Detroit"}
TEXTS = [
    *(f"<{firm}>, based in [{town}], grew." for firm, town in FIRMS.items()),
    "<Halvern>, based in [Detroit], grew.",
    "<Quillon>, based in [Houston], grew while a storm shut the port of [Miami].",
    "<Norvane> sold vans to dealers from [Lima].",
    "<Sorrel> sent a letter to [Boston].",
]
# Two seeds, three rows to find, one that no sentence states, and one firm that is never mentioned.
GOLD = [*FIRMS.items(), ("Sorrel", "Denver"), ("Ardmoor", "Leeds")]
OPTIONS = "--seeds seeds.csv --key first --model blank:en --jobs 1"

app = Typer()
for command in (learn, evaluate, compare, export):
    app.command()(command)


def run(line, typed=""):
    return CliRunner().invoke(app, line.split(), input=typed, catch_exceptions=False)


def record(marked):
    text = re.sub(r"[][<>]", "", marked)
    names = [(name, "ORG" if mark == "<" else "GPE") for mark, name in re.findall(r"([<[])(\w+)", marked)]
    spans = [{"start": text.index(name), "end": text.index(name) + len(name), "label": kind} for name, kind in names]
    return json.dumps({"text": text, "spans": spans})


def scores(line="evaluate out --gold gold.csv"):
    lines = map(json.loads, run(f"{line} --json").stdout.splitlines())
    return {(one["metric"], one["occurrences"]): (one["right"], one["judged"], one["wanted"]) for one in lines}


@pytest.fixture(autouse=True)
def learned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.jsonl").write_text("\n".join(map(record, TEXTS)))
    pd.DataFrame(GOLD[:2], columns=["firm", "town"]).to_csv("seeds.csv", index=False)
    pd.DataFrame(GOLD, columns=["firm", "town"]).to_csv("gold.csv", index=False)
    run(f"learn corpus.jsonl {OPTIONS} --strategy vs --label HQ --output out")


def test_gold_gives_plain_scores_and_the_ideal_metric_at_each_level():
    assert scores() == {
        ("plain", None): (3, 3, 5),
        ("ideal", None): (3, 3, 5),
        ("ideal", 0): (3, 3, 4),
        ("ideal", 1): (3, 3, 3),
        ("ideal", 2): (2, 2, 2),
    }
    assert re.search(r"plain +1.000 +0.600 +0.750", run("evaluate out --gold gold.csv").stdout)


@pytest.mark.parametrize("layout", [{"columns": ["town", "firm"]}, {"header": False}, {"header": ["Who", "Where"]}])
def test_gold_may_have_its_columns_swapped_or_another_header_or_none(layout):
    pd.DataFrame(GOLD[2:], columns=["firm", "town"]).to_csv("other.csv", index=False, **layout)

    assert scores("evaluate out --gold other.csv") == scores()


def test_a_row_confirmed_in_review_earns_nothing(tmp_path):
    (tmp_path / "out/answers.csv").write_text("row,yes,Tessaro,Milan\n")

    assert scores()["plain", None] == (2, 2, 4)


def test_gold_of_another_width_is_refused(tmp_path):
    (tmp_path / "wide.csv").write_text("a,b,c\nX,Y,Z\n")

    with pytest.raises(SnowballError, match=r"the table has \['firm', 'town'\]"):
        run("evaluate out --gold wide.csv")


def test_the_cache_stands_in_for_the_corpus_and_without_either_only_the_levels_go(tmp_path):
    (tmp_path / "corpus.jsonl").unlink()
    assert ("ideal", 2) in scores()
    shutil.rmtree(".snowball_cache")

    assert scores() == {("plain", None): (3, 3, 5), ("ideal", None): (3, 3, 5)}
    assert re.search("no levels of occurrence.*corpus.jsonl", run("evaluate out --gold gold.csv").stderr)


def test_a_sample_is_saved_at_once_and_taken_up_again(tmp_path):
    first = run("evaluate out", "3\nu\ny\ns\n").stdout
    second = run("evaluate out", "1\ny\n").stdout

    assert "Precision: 100% (1 of 1" in first
    assert "Rows not yet judged: 2" in first
    assert "Row 1 of 3" not in second
    assert "Precision: 67% (2 of 3; 95% interval 21% to 94%)" in second
    assert "For look-ups by firm: 100% (2 of 2" in second
    assert not (tmp_path / "out/answers.csv").exists()


def test_judging_nothing_is_not_a_success():
    with pytest.raises(SnowballError, match="--gold"):
        run("evaluate out")


def test_compare_agrees_with_evaluate_and_plots_every_strategy(tmp_path, visit):
    run(f"compare corpus.jsonl {OPTIONS} --gold gold.csv --output compared")

    table = pd.read_csv("compared/comparison.csv")
    vs = table[table.strategy == "vs"][["right", "judged", "wanted"]]
    assert list(vs.itertuples(index=False, name=None)) == list(scores().values())
    page = visit(tmp_path / "compared/comparison.html")
    assert page.locator("figure").first.locator("circle").count() == 7 * 3
    assert page.locator("#levels tr:has-text('vs') td").all_inner_texts() == ["75 / 100", "100 / 100", "100 / 100"]


def test_compare_does_not_replace_a_learned_model():
    with pytest.raises(SnowballError, match="learned model"):
        run(f"compare corpus.jsonl {OPTIONS} --gold gold.csv --output out")


def test_a_docbin_holds_each_sentence_once_with_its_relations_and_hard_negatives():
    run("export out --output train.spacy")

    docs = list(DocBin().from_disk("train.spacy").get_docs(spacy.blank("en").vocab))

    found = [(r.head.text, r.tail.text, r.accepted) for doc in docs for r in relation_candidates(doc)]
    assert found == [
        *((firm, town, True) for firm, town in FIRMS.items()),
        ("Quillon", "Houston", True),
        ("Quillon", "Miami", False),
        ("Norvane", "Lima", False),
    ]
    assert [(entity.text, entity.label_) for entity in docs[0].ents] == [("Norvane", "ORG"), ("Oslo", "GPE")]


def test_a_row_answered_no_is_exported_as_a_negative(tmp_path):
    (tmp_path / "out/answers.csv").write_text("row,no,Sorrel,Boston\n")

    run("export out --output tasks.txt --format prodigy")

    last = json.loads((tmp_path / "tasks.txt").read_text().splitlines()[-1])
    assert (last["text"], last["relations"]) == ("Sorrel sent a letter to Boston.", [])
    assert [(arc["head"], arc["child"], arc["label"]) for arc in last["rejected_relations"]] == [(0, 5, "HQ")]


@pytest.mark.parametrize(("output", "message"), [("corpus.jsonl", "--overwrite"), ("train.txt", "--format")])
def test_export_neither_overwrites_nor_guesses(output, message):
    with pytest.raises(SnowballError, match=message):
        run(f"export out --output {output}")
