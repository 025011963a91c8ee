"""Names, ids and files as users bring them, from the text to the table."""

import json
import random
from pathlib import Path

import pytest
import spacy
from toy import records, table, write, write_corpus

import spacy_snowball
from spacy_snowball.execution import shards

HOMES = [
    ("Anna Kellerman", "Lisbon"),
    ("David Ormond", "Denver"),
    ("Maria Tolland", "Madrid"),
    ("Peter Haskell", "Dublin"),
]
LIVES = [f"{person} lives in {town} with two cats." for person, town in HOMES]


def learned(texts, seeds=HOMES[:3], **options):
    write_corpus("corpus.jsonl", texts)
    return spacy_snowball.learn("corpus.jsonl", seeds, "out", **options)


def cells(result):
    return {row.cells for row in result.rows}


@pytest.fixture
def extracted(run_folder, succeeds):
    def extracted(*texts, name="new.jsonl"):
        (write_corpus(name, texts) if name.endswith("jsonl") else write(name, *texts))
        succeeds(f"extract run/model {name} -o out")
        return set(table("out"))

    return extracted


def test_odd_names_come_out_whole(extracted):
    names = [
        "Zappo! Inc",
        "Kestin + Moor Ltd",
        "Orrin's Bakeries Inc",
        "21st Street Capital Corp",
        "K9.AI",
        "Яндекс Ltd",
    ]

    assert extracted(*(f"{name}, based in Denver, said profit rose." for name in names)) == {
        (n, "Denver") for n in names
    }


def test_an_owner_is_part_of_a_name_only_if_it_never_stands_alone(extracted):
    texts = [f"Tarn's Investors Service, based in Denver, cut {n} ratings." for n in range(3)]
    texts += ["Norvane rose. Norvane's Radar Corp, based in Oslo, fell."]

    assert extracted(*texts) >= {("Tarn's Investors Service", "Denver"), ("Radar Corp", "Oslo")}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("wrapped.txt", "They say that Sorrel Pharma-\nceuticals Inc, based in Den-\nver, grew again this year."),
        ("byline.txt", "By Ada King\nSorrel Pharmaceuticals Inc, based in Denver, grew again this year."),
        ("page.md", "# Big News\n[Sorrel **Pharmaceuticals** Inc](https://example.org/A_B), based in *Denver*, grew."),
    ],
)
def test_layout_is_no_part_of_a_name(extracted, name, text):
    assert extracted(text, name=name) == {("Sorrel Pharmaceuticals Inc", "Denver")}


def test_namesakes_stay_apart(extracted):
    found = extracted("Talmor AG, based in Munich, grew.", "Talmor Inc, based in Denver, shrank.")

    assert found == {("Talmor AG", "Munich"), ("Talmor Inc", "Denver")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SORREL PAPER CO, BASED IN DENVER, SAID THAT ITS PROFIT ROSE.", "are in capitals"),
        ("Die Firma Sorrel hat ihren Sitz in Denver und ist mit dem Gewinn nicht zufrieden.", "another language"),
    ],
)
def test_text_that_the_tagger_would_misread_is_refused_or_left_out(run_folder, fails, extracted, text, cause):
    write_corpus("odd.jsonl", [text])

    assert cause in fails("extract run/model odd.jsonl -o out")
    assert extracted(text, *["Talmor AG, based in Munich, grew."] * 3) == {("Talmor AG", "Munich")}


def test_forms_of_one_person_with_one_value_are_one_row(workspace):
    forms = ["Edmund Garrow", "Edmund J. Garrow", "Edmund James Garrow"]

    result = learned([*LIVES, *(f"{form} lives in Bristol with two cats." for form in forms)])

    assert [(row.cells[0], len(row.evidence)) for row in result.rows if "Bristol" in row.cells] == [(forms[2], 3)]


def test_evidence_shows_what_a_pronoun_was_taken_for(workspace):
    learned([*LIVES, "Robert Ainsley is a baker. He lives in Prague with two cats."])

    (span,) = [one["spans"][0] for one in records("out/evidence.jsonl") if "Prague" in one["row"]]
    assert (span["text"], span["refers_to"]) == ("He", "Robert Ainsley")
    assert "He [Robert Ainsley]" in Path("out/report.html").read_text()


def test_a_seed_counts_though_the_tagger_takes_it_for_something_else(workspace):
    seeds = [*HOMES[:2], ("Blue Sky Corp", "Oslo"), ("bell hooks", "Berea")]
    texts = [f"{person} lives in {town} with two cats." for person, town in seeds[2:]]

    result = learned([*LIVES, *texts, "Norvane Corp lives in Lima with two cats."], seeds)

    assert cells(result) == {*HOMES, *seeds}
    assert result.notes["Types"].startswith("PERSON,GPE,")


def test_a_seed_is_not_found_inside_a_longer_name(workspace):
    result = learned(
        [*LIVES, "The Dante Alighieri Society met in Florence."], [*HOMES[:3], ("Dante Alighieri", "Florence")]
    )

    assert [seed.cells for seed in result.missing_seeds] == [("Dante Alighieri", "Florence")]


def test_a_seed_is_found_inside_a_noun_phrase(workspace):
    texts = ["Aspirin can cause severe bleeding.", "Caffeine can cause insomnia.", "Sugar can cause decay."]

    assert not learned(texts, [("aspirin", "bleeding"), ("caffeine", "insomnia")], types="NP,NP").missing_seeds


def test_a_symmetric_relation_gives_each_pair_once(workspace):
    people = [person for person, _ in HOMES] + ["Susan Whitby", "James Corrigan"]
    pairs = list(zip(people[::2], people[1::2], strict=True))
    texts = [f"{a} is married to {b}." for pair in pairs for a, b in (pair, pair[::-1])]

    result = learned(texts, [pairs[0], pairs[1][::-1]], symmetric=True)

    assert sorted(sorted(row.cells) for row in result.rows) == sorted(map(sorted, pairs))
    assert len(spacy.load("out/model")(texts[0])._.relations) == 1


def test_ids_join_aliases_and_reach_the_table_and_the_doc(workspace):
    rows = [
        ("Brevik", "F1", "Oslo"),
        ("Talmor", "F2", "Lima"),
        ("Widget Works", "F3", "Leeds"),
        ("Big W", "F3", "Leeds"),
    ]
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": "ORG", "pattern": name, "id": key} for name, key, _ in rows]
        + [{"label": "GPE", "pattern": town} for _, _, town in rows]
    )
    nlp.to_disk("ruler")
    texts = [f"{name}, based in {town}, grew." for name, _, town in rows]

    result = learned(texts, [("Brevik", "Oslo"), ("Talmor", "Lima")], model="ruler")

    assert sorted(row.ids[0] for row in result.rows) == ["F1", "F2", "F3"]
    assert "given,arg1_id" in Path("out/table.csv").read_text()
    assert spacy.load("out/model")(texts[-1])._.relations[0].head.id_ == "F3"


def test_the_order_of_the_documents_changes_nothing(workspace, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 8000)
    lines = Path("assets/corpus.jsonl").read_text(encoding="utf8").splitlines()
    tables = []
    for seed in range(2):
        write("shuffled.jsonl", *random.Random(seed).sample(lines, len(lines)))
        spacy_snowball.learn("shuffled.jsonl", "assets/seeds.csv", "out")
        tables.append(Path("out/table.csv").read_bytes())

    assert tables[0] == tables[1]


def test_many_texts_in_one_file_give_the_same_rows_with_offsets_into_that_file(workspace, headquarters, monkeypatch):
    monkeypatch.setattr("spacy_snowball.corpus.passages.LONG_DOCUMENT", 1000)
    text = "\n\n".join(json.loads(line)["text"] for line in Path("assets/corpus.jsonl").read_text().splitlines())
    Path("all.txt").write_text(text, encoding="utf8")

    result = spacy_snowball.learn("all.txt", "assets/seeds.csv", "out")

    assert len(cells(result) & set(table(headquarters))) >= 0.9 * len(table(headquarters))
    for span in (span for one in records("out/evidence.jsonl") for span in one["spans"]):
        assert text[span["start"] : span["end"]] == span["text"]
