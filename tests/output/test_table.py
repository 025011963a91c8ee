import json
from dataclasses import replace
from itertools import permutations

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.corpus.sheets import defuse, restore
from spacy_snowball.errors import SnowballError
from spacy_snowball.output.table import (
    read_evidence,
    read_table,
    tabulated,
    write_csv,
    write_evidence,
    write_relationships,
    write_table,
)
from spacy_snowball.result import Result


def test_the_table_loads_in_pandas_and_tells_excel_its_encoding(tmp_path, result):
    write_table(tmp_path / "table.csv", result)

    table = pd.read_csv(tmp_path / "table.csv")

    assert list(table.columns) == [
        "organization",
        "location",
        "confidence",
        "mentions",
        "documents",
        "given",
        "sentence",
        "doc_id",
    ]
    assert table.to_numpy().tolist()[1] == [
        "Calder",
        "Zürich",
        0.9,
        1,
        1,
        False,
        "Calder, based in Zürich, grew.",
        "d1",
    ]
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", "\t1", " =1"])
def test_no_text_runs_as_a_formula_but_numbers_stay_numbers(tmp_path, cell):
    write_csv(tmp_path / "t.csv", [cell, "n"], [[cell, -1.5]])

    assert (tmp_path / "t.csv").read_text("utf-8-sig").splitlines() == [f"'{cell},n", f"'{cell},-1.5"]


@settings(derandomize=True)
@given(st.text("'=-a \t"))
def test_defusing_can_be_undone(cell):
    assert restore(defuse(cell)) == cell


def test_the_table_reads_back_even_if_an_argument_is_called_confidence(tmp_path, make_row):
    rows = [make_row("=A", 'B, "C"\nD', round=0), make_row("E", "F", 0.5)]
    write_table(tmp_path / "table.csv", Result(label="x", columns=("poll", "confidence"), rows=rows))

    table = read_table(tmp_path / "table.csv")

    assert table.columns == ("poll", "confidence")
    assert [(r.cells, r.confidence, r.round) for r in table.rows] == [(rows[0].cells, 0.9, 0), (("E", "F"), 0.5, None)]


@pytest.mark.parametrize("text", ["", "a;b;confidence\nx;y;0,9\n", "a,b,confidence\nx,y\n"])
def test_a_damaged_table_is_named(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)

    with pytest.raises(SnowballError, match=r"table\.csv is no longer"):
        read_table(tmp_path / "table.csv")


def test_evidence_reads_back_and_keeps_to_one_line_a_mention(tmp_path, make_row, make_result):
    row = make_row("Å\u2028B", "C\ud800\n")
    write_evidence(tmp_path / "e.jsonl", make_result([row]))

    (line,) = (tmp_path / "e.jsonl").read_text("utf8").splitlines()

    assert json.loads(line)["spans"][0] == {"start": 100, "end": 103, "text": "Å\u2028B"}
    assert read_evidence(tmp_path / "e.jsonl") == {row.cells: row.evidence}


def test_damaged_evidence_is_named_by_its_line(tmp_path, result):
    write_evidence(tmp_path / "e.jsonl", result)
    (tmp_path / "e.jsonl").write_bytes((tmp_path / "e.jsonl").read_bytes()[:-10])

    with pytest.raises(SnowballError, match="Line 3 of"):
        read_evidence(tmp_path / "e.jsonl")


def test_relationships_are_in_the_format_of_the_peers(tmp_path, result):
    write_relationships(tmp_path / "r.jsonl", result, ["ORG", "LOC"])

    assert json.loads((tmp_path / "r.jsonl").read_text("utf8").splitlines()[0]) == {
        "entity_1": "Norvane",
        "entity_2": "Oslo",
        "confidence": 1.0,
        "sentence": "<ORG>Norvane</ORG>, based in <LOC>Oslo</LOC>, grew.",
        "bef_words": "",
        "bet_words": ", based in",
        "aft_words": ", grew.",
        "passive_voice": False,
    }


def test_the_quoted_sentence_does_not_depend_on_the_order_of_the_mentions(make_row, make_result):
    row = make_row("Norvane", "Oslo")
    (first,) = row.evidence
    mentions = [replace(first, doc_id="d2"), first, replace(first, doc_id="d0", sentence=first.sentence + " More.")]

    for evidence in permutations(mentions):
        _, (line,) = tabulated(make_result([replace(row, evidence=evidence)]))

        assert line[-2:] == ("Norvane, based in Oslo, grew.", "d1")
