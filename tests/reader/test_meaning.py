"""A meaning, read by the real default model."""

import re
import sys
from pathlib import Path

import pytest
import spacy
from toy import records, table, write

import spacy_snowball
from spacy_snowball.corpus.examples import Examples
from spacy_snowball.relations.meaning import Meaning, named_by
from spacy_snowball.relations.passages import passages
from spacy_snowball.runs.relations import reopened

PEOPLE = [f"{first} {last}" for first in ("Anna", "Maria", "Laura") for last in ("Berg", "Lund", "Moss", "Hale")]
TOWNS = ["Oslo", "Milan", "Lima", "Denver", "Boston", "Madrid", "Vienna", "Dublin", "Cairo", "Lyon", "Perth", "Turin"]
BIRTHS = ["{} was born in {}.", "{} is a native of {}.", "{} came into the world in {}."]
BORN = dict(zip(PEOPLE, TOWNS, strict=True))
MEANING = "--meaning '{person} was born in {place}'"


def marked(wording, *names, labels=("PERSON", "GPE")):
    return wording.format(*(f"<{label}>{name}</{label}>" for name, label in zip(names, labels, strict=True)))


@pytest.fixture
def lives(workspace):
    """The seeds have only the first of three wordings, and everyone dies in the next one's birthplace."""
    births = [marked(BIRTHS[n // 4], *row) for n, row in enumerate(BORN.items())]
    deaths = [marked("{} was buried in {}.", person, TOWNS[n - 1]) for n, person in enumerate(PEOPLE)]
    write("lives.txt", *births, *deaths)
    write("seeds.csv", "person,place", *map(",".join, list(BORN.items())[:3]))
    return "learn lives.txt --model blank:en -o out"


def test_the_reader_teaches_wordings_that_no_seed_has(succeeds, lives):
    succeeds(f"{lives} --seeds seeds.csv {MEANING}")
    write(
        "new.txt",
        *(
            marked(wording, "Ida Falk", town)
            for wording, town in [(BIRTHS[1], "Riga"), ("{} was buried in {}.", "Bern")]
        ),
    )
    succeeds("extract out new.txt -o new")

    assert set(table("out")) == set(BORN.items())
    assert min(mention["scores"]["reader"] for mention in records("out/evidence.jsonl")) > 0.5
    assert set(table("new")) == {("Ida Falk", "Riga")}


def test_with_types_a_meaning_needs_no_seeds(succeeds, lives):
    succeeds(f"{lives} --types PERSON,GPE {MEANING}")

    assert set(table("out")) == set(BORN.items())
    assert Path("out/table.csv").read_text(encoding="utf-8-sig").startswith("person,place,confidence")


def test_any_of_several_meanings_makes_a_row(succeeds, lives):
    succeeds(f"{lives} --seeds seeds.csv {MEANING} --meaning '{{place}} has the grave of {{person}}'")

    assert len(table("out")) == 24


def test_a_reader_alone_on_the_command_line_is_the_default_one(succeeds, lives):
    succeeds(f"{lives} --seeds seeds.csv {MEANING}")

    assert "deberta" in succeeds("extract out lives.txt --reader -o checked")
    assert set(table("checked")) == set(BORN.items())


@pytest.fixture
def teachers(workspace):
    pairs = list(zip(PEOPLE[:6], PEOPLE[6:], strict=True))
    wordings = ["{0} hired {1}."] * 4 + ["{1} was hired by {0}."] * 2
    write("jobs.txt", *(marked(one, *pair, labels=["PERSON"] * 2) for one, pair in zip(wordings, pairs, strict=True)))
    write("seeds.csv", "boss,worker", *map(",".join, pairs[:3]))
    return pairs


def test_two_names_of_one_type_are_the_right_way_round(succeeds, teachers):
    succeeds("learn jobs.txt --model blank:en -o out --seeds seeds.csv --meaning '{boss} hired {worker}'")

    assert set(table("out")) == set(teachers)


def test_a_reversed_meaning_is_named_and_not_used(succeeds, teachers, caplog):
    succeeds("learn jobs.txt --model blank:en -o out --seeds seeds.csv --meaning '{worker} hired {boss}'")

    assert re.search("denies 3 of 3 seeds.*probably reversed", caplog.text)
    assert set(teachers[:4]) <= set(table("out")) <= set(teachers)


def test_three_arguments(workspace):
    rows = [(person, town, str(1950 + n)) for n, (person, town) in enumerate(BORN.items())]
    wordings = ["{} was born in {} in {}."] * 3 + ["{}, born at {} in {}, sings."] * 3 + ["{} died in {} in {}."] * 6
    write(
        "lives.txt",
        *(marked(one, *row, labels=("PERSON", "GPE", "DATE")) for one, row in zip(wordings, rows, strict=True)),
    )

    result = spacy_snowball.learn(
        "lives.txt", rows[:2], "out", meaning="{who} was born in {where} in {when}", model="blank:en"
    )

    assert result.columns == ("who", "where", "when")
    assert {row.cells for row in result.rows} == set(rows[:6])


def test_the_columns_names_pick_the_noun_phrases(succeeds, workspace):
    cures = {("insulin", "diabetes"), ("penicillin", "pneumonia"), ("ibuprofen", "arthritis"), ("quinine", "malaria")}
    others = {("nurses", "children"), ("volunteers", "refugees"), ("surgeons", "soldiers")}
    write("notes.txt", *(f"Last year, {one} treated the {other}.\n" for one, other in sorted(cures | others)))
    write("seeds.csv", "drug,disease", "insulin,diabetes", "quinine,malaria")

    succeeds("learn notes.txt --seeds seeds.csv --meaning '{drug} treats {disease}' -o out")

    assert set(table("out")) == cures


def test_a_component_is_fitted_with_a_meaning_and_saved_with_it(workspace):
    nlp = spacy.blank("en")
    labelled = [*(("PERSON", name) for name in PEOPLE), *(("GPE", name) for name in TOWNS)]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": name} for label, name in labelled])
    docs = list(nlp.pipe(BIRTHS[n // 4].format(*row) for n, row in enumerate(BORN.items())))

    nlp.add_pipe("snowball_relations").fit(docs, [("Anna Berg", "Oslo")], meaning="{person} was born in {place}")
    nlp.to_disk("model")
    loaded = spacy.load("model")

    assert [relation.tail.text for relation in loaded("Anna Moss is a native of Turin.")._.relations] == ["Turin"]
    assert loaded.get_pipe_config("snowball_relations")["meaning"] == ["{person} was born in {place}"]


def test_the_reader_sees_a_pronoun_as_its_name(succeeds, workspace):
    write("lives.txt", "Anna Berg was born in Oslo.\n", "Maria Lund is a singer. Her cradle stood in Milan.")
    succeeds("learn lives.txt --seed 'Anna Berg,Oslo' --min-confidence 0 -o out")

    with reopened(Path("out")) as run:
        shown = passages(run.trainer.pair({}), [0, 1])

    assert shown[1] == ("Maria Lund's cradle stood in Milan.", ("Maria Lund", "Milan"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--seeds seeds.csv --meaning '{person} was born in {town}'", "{town}, which is no column"),
        ("--seeds seeds.csv --meaning '{person} was born'", "leaves out {place}"),
        ("--seeds seeds.csv --meaning 'born in'", "The columns are {person}, {place}"),
        ("--types PERSON,GPE --meaning 'born in'", "two or more arguments"),
        ("--types PERSON,GPE,DATE " + MEANING, "the meaning has 2"),
        (MEANING, "--types"),
        ("--seeds seeds.csv --reads 5", "needs a --meaning"),
        (f"--seeds seeds.csv {MEANING} --strategy vs", "cannot learn from a --meaning"),
        (f"--seeds seeds.csv {MEANING} --reader assets", "no weights in safetensors"),
        (f"--seeds seeds.csv {MEANING} --reader ./no/such/folder", "could not be fetched"),
        (f"--seeds seeds.csv {MEANING} --reader http://127.0.0.1:1", "--reader-model"),
    ],
)
def test_a_mistake_is_named_before_the_corpus_is_read(fails, lives, options, message):
    assert message in fails(f"learn missing.txt -o out {options}")


def test_a_missing_extra_is_named(fails, lives, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)

    assert "[reader] extra" in fails(f"learn missing.txt -o out --seeds seeds.csv {MEANING}")


def test_a_meaning_is_filled_in_whatever_the_columns_case_and_the_names_braces():
    sentences = ["{Birth Place} saw the birth of {person}"]
    seeds = named_by(sentences, Examples(("Person", "birth_place"), (("Anna", "Oslo"),)))

    claims = Meaning(sentences=sentences, columns=seeds.columns).claims(["{x}", "\\1"])

    assert claims == ["\\1 saw the birth of {x}."]


def test_a_meaning_that_fits_no_seed_does_no_harm(succeeds, lives):
    succeeds(f"{lives} --seeds seeds.csv")
    unaided = table("out")

    printed = succeeds(f"{lives} --seeds seeds.csv --meaning '{{person}} is the mayor of {{place}}'")

    assert "not used, as it denies the seeds" in printed
    assert table("out") == unaided
