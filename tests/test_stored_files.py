"""What users stored with earlier releases opens, whole, and gives its rows."""

import csv
import shutil
from pathlib import Path

import pytest
import spacy
from toy import found, table

STORED = Path(__file__).parent / "data" / "format1"


def model_with(state, *factories):
    """Save the stock pipeline with our components, and give the last one a stored state."""
    nlp = spacy.load("en_core_web_sm")
    for factory in factories:
        nlp.add_pipe(factory)
    nlp.to_disk("model")
    shutil.copy(STORED / state / "state.json", Path("model", factories[-1]))


def rows(folder):
    """Later releases read more mentions, which may change a confidence or make a name fuller."""
    return {tuple(cell.split()[0] for cell in row) for row in table(folder)}


def fills(folder):
    with Path(folder, "fills.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("name", ["keyed", "unkeyed", "mixture", "union", "dipre"])
def test_a_relation_model_gives_its_rows(succeeds, name):
    model_with(name, "snowball_names", "snowball_relations")

    succeeds("extract model assets/corpus.jsonl --output out")

    assert rows("out") >= rows(STORED / name) - {("Authors", "Oakhollow")}  # "Authors" was never a name.


def test_a_pipeline_loads_with_its_stored_config(succeeds):
    model_with("keyed", "snowball_names", "snowball_relations")
    shutil.copy(STORED / "keyed" / "config.cfg", "model")

    doc = spacy.load("model")("Oslo-based Norvane AS grew.")

    assert (found(doc), doc._.relations[0].label) == ([("Norvane AS", "Oslo")], "SEAT")
    assert "Norvane Systems" in succeeds("extract model assets/corpus.jsonl --output out")


def test_a_role_model_gives_its_fills(succeeds):
    model_with("roles", "snowball_roles")

    succeeds("extract model assets/roles/test.jsonl --output out")

    assert fills("out") == fills(STORED / "roles")


def test_a_run_is_taken_up_with_its_options_and_answers(succeeds):
    shutil.copytree(STORED / "run", "run")

    succeeds("review run --questions 0")

    assert len(rows("run") & rows(STORED / "run")) >= 0.95 * len(rows(STORED / "run"))  # It is learned anew.
    assert table("run")["Fenwarren Construction Ltd", "Toronto"] == 1
    assert ("Belcastro Airlines", "Milan") not in table("run")
    assert Path("run/answers.csv").read_bytes() == (STORED / "run" / "answers.csv").read_bytes()
    assert spacy.load("run/model").get_pipe("snowball_relations").labels == ("SEAT",)


def test_a_roles_run_is_taken_up_with_its_answers(succeeds):
    shutil.copytree(STORED / "roles", "run")
    Path("run/.snowball_outputs").write_text("fills.csv\nroles.json\n")

    succeeds("review run --questions 0")

    patterns = {fill[-1] for fill in fills("run")}
    assert "<subj> was recalled" in patterns
    assert "recalled <dobj>" not in patterns


def test_a_model_and_a_run_of_format_2_give_their_rows(succeeds):
    stored = shutil.copytree(STORED.with_name("format2"), Path("run"))
    model_with("../format2", "snowball_names", "snowball_relations")
    (stored / "config.cfg").replace("model/config.cfg")
    (stored / "state.json").unlink()
    expected = rows(stored)

    succeeds("extract model assets/corpus.jsonl --output out")
    succeeds("review run --questions 0")

    assert rows("out") >= expected
    assert len(rows("run") & expected) >= 0.95 * len(expected)
