"""Each kind of argument, through `learn`, `extract` and the saved pipeline."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from toy import FIRMS, NAMES, NEW, PATTERNS, TEXTS, found, ruler_pipeline, table, tagged, write, write_corpus

pytestmark = pytest.mark.usefixtures("toy_files")
COMPANIES = ["Norvane Systems Inc", "Halbrook Foods Inc", "Tessaly Motors Corp", "Ardmere Energy Corp", "Calder Oil Co"]


@pytest.fixture
def applied(succeeds):
    """Return a function that gives the relations in a new text, on which `extract` and the pipeline must agree."""

    def applied(text):
        write_corpus("new.jsonl", [text])
        succeeds("extract out/model new.jsonl --output new")
        assert found(spacy.load("out/model")(text)) == list(table("new"))
        return list(table("new"))

    return applied


def test_an_entity_ruler_as_the_model(succeeds, applied):
    ruler_pipeline().to_disk("ruler")
    write_corpus("raw.jsonl", TEXTS)

    succeeds("learn raw.jsonl --seeds seeds.csv --model ruler --output out")

    assert set(table("out")) == set(FIRMS.items())
    assert applied(NEW) == [("Sorrel", "Denver")]


def test_lists_of_terms_need_no_recogniser(succeeds, applied):
    write_corpus("raw.jsonl", map(str.lower, TEXTS))
    write("firms.txt", *NAMES["ORG"])
    write("towns.txt", *NAMES["GPE"])

    succeeds("learn raw.jsonl --seeds seeds.csv --terms firms.txt --terms T=towns.txt --types FIRMS,T --output out")

    assert applied(NEW) == [("Sorrel", "Denver")]
    assert "ner" not in spacy.load("out/model").pipe_names


def test_a_span_group_from_a_pipeline_or_a_docbin(succeeds, fails, applied):
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler", config={"spans_key": "sc"}).add_patterns(PATTERNS)
    nlp.to_disk("ruler")
    DocBin(docs=nlp.pipe(TEXTS)).to_disk("docs.spacy")
    write_corpus("raw.jsonl", TEXTS)

    succeeds("learn raw.jsonl --seeds seeds.csv --span-group sc --model ruler --output out")
    succeeds("learn docs.spacy --seeds seeds.csv --span-group sc --model blank:en --output marked")

    assert table("out") == table("marked")
    assert applied(NEW) == [("Sorrel", "Denver")]
    assert "doc.spans['cs']" in fails("learn raw.jsonl --seeds seeds.csv --span-group cs --model ruler --output out")


def test_an_argument_may_have_several_labels(succeeds):
    write("toy.txt", *(tagged(text).replace("<GPE>Milan</GPE>", "<LOC>Milan</LOC>") for text in TEXTS))

    succeeds("learn toy.txt --seeds seeds.csv --model blank:en --output one")
    succeeds("learn toy.txt --seeds seeds.csv --model blank:en --types 'ORG,GPE|LOC' --output both")

    assert table("both").keys() - table("one").keys() == {("Tessaro", "Milan")}


def test_noun_phrases(succeeds, applied):
    kinds = {"copper": "metals", "apples": "fruits", "horses": "animals", "coal": "fuels", "hammers": "tools"}
    write_corpus("raw.jsonl", (f"They sell {b} such as {a}. A farmer moved the {b} to town." for a, b in kinds.items()))
    write("seeds.csv", "farmer,coal", "copper,metals", "apples,fruits")  # Even this header is no seed.

    printed = succeeds("learn raw.jsonl --seeds seeds.csv --types NP,NP --output out")

    assert set(table("out")) == set(kinds.items())
    assert "farmer coal confidence" in printed
    assert applied("We grow grains such as wheat.") == [("wheat", "grains")]


@pytest.mark.parametrize(
    ("wording", "values"),
    [("was founded in", ["1950", "1957", "1964", "1971", "1978"]), ("earned", [f"${n} million" for n in range(2, 7)])],
)
def test_dates_and_amounts(succeeds, applied, wording, values):
    rows = list(zip(COMPANIES, values, strict=True))
    write_corpus("raw.jsonl", (f"{a} {wording} {b}. {a} fought a long strike until 2001 over $9." for a, b in rows))
    write("seeds.csv", "firm,value", *map(",".join, rows[:2]))

    succeeds("learn raw.jsonl --seeds seeds.csv --output out")

    assert set(table("out")) == set(rows)
    assert applied(f"Sorrel Paper Co {wording} {values[0]}.") == [("Sorrel Paper Co", values[0])]


def test_three_arguments(succeeds, applied):
    options = "--seeds assets/executives/seeds.csv --terms TITLE=assets/executives/titles.txt"

    succeeds(f"learn assets/corpus.jsonl {options} --output out")

    assert ("Alice Chen", "chief executive", "Drevona Biotech Inc") in table("out")
    assert "<h1>Person, title and company</h1>" in Path("out/report.html").read_text()
    assert applied("Ada King, president of Sorrel Paper Co, spoke.") == [("Ada King", "president", "Sorrel Paper Co")]


def test_german(succeeds, applied):
    firms = {"Siemens": "München", "Bayer": "Leverkusen", "Volkswagen": "Wolfsburg", "Bosch": "Stuttgart"}
    seats = [f"Die {firm} AG mit Sitz in {town} wächst." for firm, town in firms.items()]
    write_corpus("raw.jsonl", [*seats, *(f"Die {firm} AG liefert viele Teile nach China." for firm in firms)])

    succeeds("learn raw.jsonl --seed Siemens,München --seed Bayer,Leverkusen --model de_core_news_sm --output out")

    assert applied("Die Lufthansa AG mit Sitz in Köln wächst.") == [("Lufthansa AG", "Köln")]
