"""spaCy's config: what a saved one says, and building a pipeline from one."""

import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from toy import NEW, SEEDS, TEXTS, found, records, ruler_pipeline, write, write_corpus

import spacy_snowball
from spacy_snowball.errors import SnowballError

ASSEMBLE = """
[nlp]
lang = "en"
pipeline = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner",
    "snowball_names", "seat", "snowball_roles"]

[components]
{sourced}

[components.snowball_names]
factory = "snowball_names"

[components.seat]
factory = "snowball_relations"
key = "first"

[components.snowball_roles]
factory = "snowball_roles"

[initialize]

[initialize.components]

[initialize.components.seat]
corpus = "assets/corpus.jsonl"
seeds = "assets/seeds.csv"

[initialize.components.snowball_roles]
corpus = "assets/roles/corpus.jsonl"
classes = "assets/roles/classes.csv"
"""


def saved_config(folder):
    return spacy.util.load_config(Path(folder, "config.cfg"))["components"]["snowball_relations"]


def test_assemble_builds_a_working_pipeline_that_holds_no_name_of_the_corpus(workspace):
    stock = ("tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner")
    write(
        "config.cfg",
        ASSEMBLE.format(sourced="".join(f'[components.{name}]\nsource = "en_core_web_sm"\n' for name in stock)),
    )

    subprocess.run([sys.executable, "-m", "spacy", "assemble", "config.cfg", "built"], check=True)

    doc = spacy.load("built")("Denver-based Sorrel Paper Co recalled 200 irons.")
    assert (found(doc), doc._.relations[0].label) == ([("Sorrel Paper Co", "Denver")], "SEAT")
    assert [span.text for span in doc.spans["roles"]] == ["200 irons"]
    assert "Halbrook" not in Path("built/vocab/strings.json").read_text(encoding="utf8")


def test_initialize_takes_rows_and_the_corpus_own_spans(toy_files):
    nlp = spacy.blank("en")
    relations = nlp.add_pipe("snowball_relations")
    relations.initialize()
    assert relations.patterns == []

    relations.initialize(corpus="toy.txt", seeds=[list(seed) for seed in SEEDS])

    assert found(relations(ruler_pipeline()(NEW))) == [("Sorrel", "Denver")]
    with pytest.raises(SnowballError, match="both `corpus` and `seeds`"):
        relations.initialize(seeds="seeds.csv")


def test_a_learned_models_config_says_how_it_was_learned(succeeds, toy_files):
    write("mine.cfg", "[vs]", "window = 1")

    options = "--strategy vs --key first --types ORG,GPE --config mine.cfg"
    succeeds(f"learn toy.txt --seeds seeds.csv --model blank:en {options} --output out")

    config = saved_config("out/model")
    assert [config[name] for name in ("strategy", "key", "types", "settings")] == [
        "vs",
        "first",
        "ORG,GPE",
        {"vs": {"window": 1}},
    ]


def test_so_does_that_of_a_fitted_component(tmp_path):
    nlp = ruler_pipeline()
    nlp.add_pipe("snowball_relations").fit(nlp.pipe(TEXTS), SEEDS, settings={"loop": {"max_rounds": 1}})
    nlp.to_disk(tmp_path)

    assert saved_config(tmp_path)["settings"] == {"loop": {"max_rounds": 1}}


def test_the_pipeline_finds_in_a_text_just_what_extract_finds_in_it(run_folder):
    nlp = spacy.load("run/model")
    for record in records("assets/corpus.jsonl")[::5]:
        write_corpus("one.jsonl", [record["text"]])
        (result,) = spacy_snowball.extract("run", "one.jsonl", "out", tag_everything=True)

        by_command = {one.spans: one.confidence for row in result.rows for one in row.evidence}
        assert by_command == pytest.approx({one.offsets: one.confidence for one in nlp(record["text"])._.relations})
