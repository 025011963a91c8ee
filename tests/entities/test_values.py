import pytest
from toy import records, write_corpus

import spacy_snowball
from spacy_snowball.entities.codes import shape_of
from spacy_snowball.entities.normalize import normalizer
from spacy_snowball.entities.values import value_reader
from spacy_snowball.evaluation.gold import Gold
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.lang.text import straightened

ENGLISH = lexicon("en")


def values(text, language="en"):
    return [
        (text[one.start : one.end], one.canonical) for one in value_reader(lexicon(language)).find(straightened(text))
    ]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("$1.7 billion", "1700000000 USD"),
        ("$17 billion", "17000000000 USD"),
        ("1,700 mln dlrs", "1700000000 USD"),
        ("€5m", "5000000 EUR"),
        ("C$2.50", "2.5 CAD"),
        ("300 million euros", "300000000 EUR"),
        ("$5 to $6 million", "5000000 to 6000000 USD"),
        ("2.5%", "2.5 %"),
        ("25 percent", "25 %"),
        ("-3.5 pct", "-3.5 %"),
        ("6-1/2 pct", "6.5 %"),
        ("12.5 km", "12.5 km"),
        ("106,331", "106331"),
        ("6 April 1953", "1953-04-06"),
        ("April 6th, 1953", "1953-04-06"),
        ("Sept. 1953", "1953-09"),
        ("1953-04-06", "1953-04-06"),
        ("25/12/1953", "1953-12-25"),
        ("03/04/1953", ""),
        ("44 BC", "-0043"),
        ("1990s", "199X"),
    ],
)
def test_a_value_is_read_whole(written, value):
    assert values(f"It was {written}, they say.") == [(written, value)]


def test_a_range_of_years_is_two_dates():
    assert values("Ada (1844–1927) wrote.") == [("1844", "1844"), ("1927", "1927")]


def test_german_has_its_own_months_and_decimal_mark():
    assert values("Am 3. Mai 1990 waren es 2,5 Prozent.", "de") == [
        ("3. Mai 1990", "1990-05-03"),
        ("2,5 Prozent", "2.5 %"),
    ]


@pytest.mark.parametrize("label", ["MONEY", "PRICE"])
def test_amounts_are_equal_by_value_under_any_label(label):
    key = normalizer(label, ENGLISH).key

    assert key("$1.7 billion") == key("1,700 mln dlrs") != key("$17 billion")
    assert key("about 2.5 shares") != key("about 25 shares")


def test_a_day_lies_in_its_month_and_year():
    dates = normalizer("DATE", ENGLISH)

    assert set(dates.containers(dates.key("6 April 1953"))) == {dates.key("1953"), dates.key("April 1953")}


def test_gold_matches_a_value_and_not_its_digits():
    gold = Gold([("Acme", "$1.7 billion"), ("Bolt", "2.5%")], ENGLISH)

    assert gold.find(("Acme", "$1,700 million"))
    assert not gold.find(("Acme", "$17 billion"))
    assert not gold.find(("Bolt", "25%"))


def test_a_cell_is_spelled_as_its_evidence_and_has_its_value_beside_it(workspace):
    prices = {
        "Norvane": "$1.7 billion",
        "Calder": "$17 billion",
        "Tessaro": "$1,700 million",
        "Quillon": "$2.5 million",
    }
    write_corpus("deals.jsonl", [f"They bought {firm} Corp for {price} in cash." for firm, price in prices.items()])

    result = spacy_snowball.learn(
        "deals.jsonl", [(f"{firm} Corp", prices[firm]) for firm in ("Norvane", "Calder")], "out"
    )

    assert {row.cells[0].split()[0]: row.cells[1] for row in result.rows} == prices
    assert 'Tessaro Corp,"$1,700 million"' in (written := (workspace / "out/table.csv").read_text())
    assert "given,arg2_value" in written
    assert "False,1700000000 USD" in written


@pytest.mark.parametrize(
    ("seeds", "other"),
    [
        (["NRV.N", "HLB.O", "TSY.N"], "KMR.TO"),
        (["1:19-cv-01234", "2:20-cv-00071", "1:18-cv-09000"], "3:21-cr-04410"),
        (["ada@example.org", "b.king@example.com", "cy@example.net"], "first.last@mail.example.org"),
    ],
)
def test_codes_are_found_by_the_shape_of_the_seeds(workspace, seeds, other):
    firms = ["Norvane Corp", "Calder Corp", "Tessaro Corp", "Quillon Corp"]
    rows = list(zip(firms, [*seeds, other], strict=True))
    write_corpus("codes.jsonl", [f"The file on {firm} ({code}) was closed today." for firm, code in rows])

    assert {row.cells for row in spacy_snowball.learn("codes.jsonl", rows[:3], "out").rows} == set(rows)


@pytest.mark.parametrize("cells", [["Oslo", "Lima"], ["U.S.", "U.K."], ["IBM", "NRV.N"], ["Rolls-Royce", "Coca-Cola"]])
def test_names_are_no_codes(cells):
    assert shape_of(cells) is None


def test_a_regular_expression_says_outright_what_an_argument_is(workspace, succeeds, fails):
    lots = {"Norvane": "#red", "Calder": "#green", "Tessaro": "#blue"}
    write_corpus("tags.jsonl", [f"They filed {firm} Corp under {tag} today." for firm, tag in lots.items()])
    line = "learn tags.jsonl --seed 'Norvane Corp,#red' --seed 'Calder Corp,#green' -o out --regex "

    succeeds(line + "'TAG=#\\w+'")
    succeeds("extract out/model tags.jsonl -o again")

    assert ["Tessaro Corp", "#blue"] in [one["row"] for one in records("again/evidence.jsonl")]
    assert "TAG is not valid" in fails(line + "'TAG=(#'")
