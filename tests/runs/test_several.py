"""Several relations in one run."""

from pathlib import Path

import pytest
import spacy
from toy import NEW, TEXTS, ruler_pipeline, table, write, write_corpus

LEARN = "learn raw.jsonl --seeds seat=seeds.csv --seeds sales.csv --model ruler --output out"
BOTH = f"{NEW} Ardmoor sold vans to dealers from Boston."


@pytest.fixture(autouse=True)
def learned(toy_files, succeeds):
    ruler_pipeline().to_disk("ruler")
    write_corpus("raw.jsonl", [*TEXTS, "Tessaro sold vans to dealers from Boston."])
    write("sales.csv", "firm,market", "Norvane,Lima", "Calder,Miami")
    succeeds(f"{LEARN} --exclusive")


def labelled(model):
    return [(one.label, one.tail.text) for one in spacy.load(model)(BOTH)._.relations]


def test_exclusive_relations_keep_out_each_others_seeds(succeeds):
    write_corpus("raw.jsonl", [*TEXTS, "Tessaro sold vans to dealers from Boston.", "Norvane, based in Lima, grew."])

    for option, is_kept in (("", True), ("--exclusive", False)):
        succeeds(f"{LEARN} --key none {option}")
        assert (("Norvane", "Lima") in table("out/seat")) == is_kept


def test_the_joint_model_finds_both():
    assert labelled("out/model") == [("SEAT", "Denver"), ("SALES", "Boston")]


def test_extract_gives_each_a_folder_and_keeps_the_users_files_there(succeeds):
    write_corpus("new.jsonl", [BOTH])
    succeeds("extract out/model new.jsonl --output new")
    write("new/seat/notes.txt", "mine")

    succeeds("extract out/model new.jsonl --output new")

    assert (list(table("new/seat")), list(table("new/sales"))) == ([("Sorrel", "Denver")], [("Ardmoor", "Boston")])
    assert Path("new/seat/notes.txt").exists()


def test_a_review_of_one_updates_the_joint_model(succeeds, fails):
    write("out/seat/answers.csv", 'pattern,no,"[1] , based in [2]"')

    succeeds("review out/seat --questions 0")

    assert labelled("out/model") == [("SALES", "Boston")]
    assert "out/sales, out/seat" in fails("review out")


def test_a_review_leaves_a_parent_that_now_holds_another_run(succeeds):
    succeeds("learn raw.jsonl --seeds seeds.csv --model ruler --output out")

    succeeds("review out/sales --questions 0")

    assert labelled("out/model") == [("FIRM_TOWN", "Denver")]


def test_the_relation_that_fails_is_named_and_nothing_is_replaced(fails):
    write("sales.csv", "firm,market", "Acme,Leeds")

    assert fails(LEARN).startswith("Error: sales: ")
    assert ("Tessaro", "Boston") in table("out/sales")
