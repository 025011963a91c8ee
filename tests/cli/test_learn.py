import json
import resource
from pathlib import Path

import pytest
import spacy
from toy import FIRMS, NEW, SEEDS, TEXTS, found, records, table, tagged, write

from spacy_snowball.config import STRATEGIES

pytestmark = pytest.mark.usefixtures("toy_files")
NEWS = "learn assets/corpus.jsonl --output out"
TOY = "learn toy.txt --model blank:en --output out"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_learns_the_example(succeeds, strategy):
    succeeds(f"{NEWS} --seeds assets/seeds.csv --strategy {strategy}")

    score = json.loads(succeeds("evaluate out --gold assets/gold.csv --json").partition("}")[0] + "}")
    assert min(score["precision"], score["recall"]) > 0.8


def test_the_summary_tells_what_was_learned(succeeds):
    printed = succeeds(f"{NEWS} --seeds assets/seeds.csv")

    for part in ("150 documents", "ORG,GPE", "Stopped round", "[1] , based in [2]", "rows. Open out/report.html"):
        assert part in printed


def test_the_same_input_gives_the_same_table(succeeds, headquarters):
    succeeds(f"{NEWS} --seeds assets/seeds.csv")

    assert Path("out/table.csv").read_bytes() == (headquarters / "table.csv").read_bytes()


@pytest.mark.parametrize("change", [str.lower, str.upper, lambda text: text.partition("\n")[2]])
def test_seeds_in_another_case_or_without_a_header_give_the_same_rows(succeeds, headquarters, change):
    write("seeds.csv", change(Path("assets/seeds.csv").read_text()))

    succeeds(f"{NEWS} --seeds seeds.csv")

    assert table("out") == table(headquarters)
    assert "norvane" not in Path("out/model/config.cfg").read_text().lower()


def test_a_first_row_that_is_half_known_is_pointed_out(succeeds, caplog):
    write("seeds.csv", "Acme,Milan", *map(",".join, SEEDS))

    succeeds(f"{TOY} --seeds seeds.csv")

    assert "Acme / Milan was taken for a header" in caplog.text


@pytest.mark.parametrize(
    ("options", "label", "title"),
    [
        ("--seeds seeds.csv", "FIRM_TOWN", "Firm and town"),
        ("--seeds seeds.csv --label Seat", "Seat", "Seat"),
        ("--seeds seat=seeds.csv", "SEAT", "SEAT"),
        ("--seed Norvane,Oslo --seed 'Calder;Toronto'", "RELATION", "Relation"),
    ],
)
def test_the_label_and_the_reports_title(succeeds, options, label, title):
    succeeds(f"{TOY} {options}")

    assert set(table("out")) == set(FIRMS.items())
    assert spacy.load("out/model").get_pipe("snowball_relations").labels == (label,)
    assert f"<h1>{title}</h1>" in Path("out/report.html").read_text()


def test_what_people_pass_on_names_documents_as_they_were_given(succeeds, workspace):
    succeeds(f"{TOY} --seeds seeds.csv")

    assert "toy.txt:1" in {mention["doc_id"] for mention in records("out/evidence.jsonl")}
    assert [path.name for path, data in contents("out").items() if bytes(workspace) in data] == ["run.json"]


def test_the_corpus_can_come_from_standard_input(succeeds):
    succeeds("learn - --model blank:en --seeds seeds.csv --output out", typed=Path("toy.txt").read_text())

    assert set(table("out")) == set(FIRMS.items())


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_negative_seed_is_never_output(succeeds, strategy):
    write("toy.txt", *map(tagged, [*TEXTS, NEW]))
    write("no.csv", "Sorrel,Denver")

    succeeds(f"{TOY} --seeds seeds.csv --negative-seeds no.csv --key first --strategy {strategy} --min-confidence 0")

    assert ("Tessaro", "Milan") in table("out")
    assert "Sorrel" not in Path("out/table.csv").read_text() + Path("out/evidence.jsonl").read_text()


@pytest.mark.parametrize(
    ("seed", "reason"),
    [
        ("Tessarro,Milan", "never has 'Tessarro' in that spelling; did you mean 'Tessaro'?"),
        ("Lima,Milan", "'Lima' is tagged as GPE, not ORG"),
        ("Milan,Tessaro", "its columns seem to be swapped"),
        ("Tessaro,dealers", "'dealers' is in the text, but is not tagged"),
        ("Tessaro,Lima", "never in one sentence"),
    ],
)
def test_a_seed_that_is_not_found_is_named_with_the_reason(succeeds, seed, reason):
    printed = succeeds(f"{TOY} --seed Norvane,Oslo --seed Calder,Toronto --seed {seed}")

    assert reason in printed.partition(f"Seed not found: {seed.replace(',', ' / ')}")[2]


def test_a_run_that_learns_nothing_says_why_and_writes_nothing(fails):
    write("toy.txt", *map(tagged, TEXTS[:2]))

    assert "Nothing was learned. The 2 seeds that were found" in fails(f"{TOY} --seeds seeds.csv")
    assert not Path("out").exists()


def test_a_folder_with_someones_files_is_left_alone(fails):
    Path("out").mkdir()
    write("out/table.csv", "mine")

    assert "did not write, such as 'table.csv'" in fails(f"{TOY} --seeds seeds.csv")
    assert contents("out") == {Path("out/table.csv"): b"mine\n"}


@pytest.mark.parametrize(("options", "place"), [("", "write to out"), ("--cache new", "write to the cache in new")])
def test_a_full_disk_loses_nothing(succeeds, fails, options, place):
    succeeds(f"{TOY} --seeds seeds.csv")
    before, limits = contents("out"), resource.getrlimit(resource.RLIMIT_FSIZE)

    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        message = fails(f"{TOY} --seeds seeds.csv {options}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert place in message
    assert contents("out") == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Give the examples in one way"),
        ("--seeds seeds.csv --seed A,B", "Give the examples in one way"),
        ("--seeds missing.csv", "missing.csv"),
        ("--seeds assets", "is a directory"),
        ("--seed Oslo", "only one name"),
        ("--seed Acme,Leeds", "never has 'Acme'"),
        ("--seed vans,staff", "--types NP,NP"),
        ("--seed Norvane,Oslo --seed Norvane,Lima --key first", "both Norvane / "),
        ("--seed A,B,C --relationships", "only pairs"),
        ("--seeds seeds.csv --negative-seeds seeds.csv", "both a seed and a negative seed"),
        ("--seeds seeds.csv --negative-seeds assets/executives/seeds.csv", "must have 2 names"),
        ("--seeds seeds.csv --strategy best", "one of auto, vs"),
        ("--seeds seeds.csv --key third", "'auto', 'first'"),
        ("--seeds seeds.csv --types ORG", "two or more arguments"),
        ("--seeds seeds.csv --types ORG,GPE,DATE", "the seeds have 2"),
        ("--seeds seeds.csv --types org,gpe", "tagged as ORG, not org"),
        ("--seeds seeds.csv --types NP,NP", "a tagger and a parser"),
        ("--seeds seeds.csv --min-confidence 60", "less than or equal to 1"),
        ("--seeds seeds.csv --label '${x}'", "take it for a variable"),
        ("--seeds seeds.csv --config seeds.csv", "line 1"),
        ("--seeds seeds.csv --language-file seeds.csv", "TOML"),
        ("--seeds seeds.csv --terms A=missing.txt", "missing.txt"),
        ("--seeds seeds.csv --terms A=seeds.csv --terms A=toy.txt", "Two files are named 'A'"),
        ("--seeds seeds.csv --model missing", "neither an installed"),
        ("--seeds seeds.csv --jobs 0", "greater than 0"),
        ("--seeds seeds.csv --cache toy.txt", "toy.txt"),
        ("--seeds seeds.csv --output toy.txt", "is a file"),
        ("--seeds seeds.csv --exclusive", "for several relations"),
        ("--seeds seeds.csv --seeds assets/seeds.csv", "--seeds NAME=FILE"),
        ("--seeds seeds.csv --seeds model=seeds.csv", "cannot be called 'model'"),
        ("--seeds seeds.csv --seeds ../up=seeds.csv", "cannot be called '../up'"),
        ("--seeds seeds.csv --seeds b=seeds.csv --label X", "names one relation"),
        ("missing.jsonl --seeds seeds.csv", "missing.jsonl"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(fails, options, message):
    assert message in fails(f"{TOY} {options}")
    assert not Path("out").exists()


def test_an_empty_corpus_is_an_error(fails):
    write("toy.txt")

    assert "no text in toy.txt" in fails(f"{TOY} --seeds seeds.csv")


def test_a_learned_pipeline_can_be_the_tagger_of_another_run(succeeds, headquarters):
    succeeds(f"{NEWS} --seeds assets/seeds.csv --model {headquarters / 'model'}")
    nlp = spacy.load("out/model")

    assert found(nlp("Microsoft, based in Seattle, grew.")) == [("Microsoft", "Seattle")]
    assert len(nlp.meta["requirements"]) == 1


def test_evidence_that_names_the_arguments_comes_first(succeeds):
    write("more.txt", "Sorrel Paper Co grew. The Denver-based company hired. Sorrel Paper Co, based in Denver, won.")

    succeeds("learn assets/corpus.jsonl more.txt --seeds assets/seeds.csv --output out")

    mentions = [one for one in records("out/evidence.jsonl") if one["row"][0] == "Sorrel Paper Co"]
    assert [one["spans"][0]["text"] for one in mentions] == ["Sorrel Paper Co", "company"]
