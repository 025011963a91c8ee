"""The faults that users meet in snowball-extractor and BREDS, on files of their kind and size, with our defaults."""

import re
from importlib.metadata import requires
from pathlib import Path

import pytest
import spacy
from toy import records, table, write

SEEDS = {"Norvane": "Denver", "Calder": "Toronto", "Tessaro": "London", "Quillon": "Houston"}
HALVERN = ("Halvern", "Detroit")
SENTENCES = [
    *(f"<{firm}> , based in [{town}] , grew ." for firm, town in (*SEEDS.items(), HALVERN)),
    "<Sorrel> sold vans in [Miami] .",
]
RIVAL = "<Ardmoor> , a rival of <Brenner> , is based in [Boston] ."
TYPES = ("e1:ORG", "e2:LOC", "")
LEARN = "learn s.txt --seeds seeds.txt --output out"


def write_sentences(*sentences):
    firms = (re.sub("<(.+?)>", r"<ORG>\1</ORG>", sentence) for sentence in sentences)
    write("s.txt", *(re.sub(r"\[(.+?)]", r"<LOC>\1</LOC>", sentence) for sentence in firms))


@pytest.fixture
def learn(succeeds):
    """Return a function that learns from SENTENCES and some more, and gives the rows that are not seeds."""
    write("seeds.txt", *TYPES, *map(";".join, SEEDS.items()))

    def learn(*more, options="", base=SENTENCES):
        write_sentences(*base, *more)
        succeeds(f"{LEARN} {options}")
        return table("out").keys() - SEEDS.items()

    return learn


def test_another_corpus_in_the_same_folder_gives_its_own_result(learn):
    learn("<Ardmoor> , based in [Boston] , grew .")

    assert learn() == {HALVERN}


def test_denied_former_planned_and_supposed_statements_are_left_out(learn):
    hedged = [
        "<Ardmoor> is not based in [Boston] .",
        "<Brenner> , formerly based in [Leeds] , grew .",
        "<Corvo> will be based in [Lima] .",
        "If <Dunmar> were based in [Paris] , it would grow .",
    ]

    assert learn(*hedged) == {HALVERN}


def test_a_passive_is_not_read_the_wrong_way_round(learn):
    deals = [("Norvane", "Calder"), ("Tessaro", "Quillon"), ("Halvern", "Sorrel"), ("Brenner", "Corvo")]
    write("seeds.txt", "e1:ORG", "e2:ORG", *map(";".join, deals))
    active = [f"<{buyer}> acquired <{target}> ." for buyer, target in (*deals, ("Elmore", "Fenwick"))]

    rows = learn("<Ardmoor> was acquired by <Dunmar> .", base=active)

    assert ("Elmore", "Fenwick") in rows
    assert ("Ardmoor", "Dunmar") not in rows


def test_a_negative_seed_is_not_output(learn):
    write("no.txt", *TYPES, "Ardmoor;Boston")

    rows = learn("<Ardmoor> , based in [Boston] , grew .", options="--negative-seeds no.txt")

    assert rows == {HALVERN}


def test_more_than_neighbours_are_paired(learn):
    plain = [f"<{firm}> is based in [{town}] ." for firm, town in SEEDS.items()]

    assert {firm for firm, town in learn(*plain, RIVAL) if town == "Boston"} == {"Ardmoor"}
    listed = learn("<Corvo> and <Dunmar> , based in [Lima] , grew .")
    assert {firm for firm, town in listed if town == "Lima"} == {"Corvo", "Dunmar"}


def test_in_a_wording_that_no_seed_has_they_still_rank_above_a_distractor(learn):
    learn(RIVAL, "<Corvo> and <Dunmar> , both based in [Lima] , grew .", options="--min-confidence 0")
    confidence = table("out")

    paired = [("Ardmoor", "Boston"), ("Corvo", "Lima"), ("Dunmar", "Lima")]
    assert min(confidence[row] for row in paired) > confidence["Sorrel", "Miami"]
    assert confidence["Brenner", "Boston"] == 0


def test_the_second_argument_may_come_first(learn):
    fronted = [f"Based in [{town}] , <{firm}> employs 90 ." for firm, town in (*SEEDS.items(), ("Ardmoor", "Boston"))]

    assert learn(*fronted) >= {HALVERN, ("Ardmoor", "Boston")}


def test_the_length_of_a_name_is_no_distance(learn):
    assert ("Grantham Tool and Die Works", "Leeds") in learn(
        "<Grantham Tool and Die Works> , based in [Leeds] , grew ."
    )


def test_the_least_confidence_filters_the_output(learn):
    learn(options="--min-confidence 0")
    everything = table("out")

    learn(options="--min-confidence 0.6")

    assert (
        table("out") == {row: confidence for row, confidence in everything.items() if confidence >= 0.6} != everything
    )


@pytest.mark.parametrize("separator", ";,\t")
def test_seeds_may_have_a_byte_order_mark_and_any_separator(learn, separator):
    write("seeds.txt", "\ufeffe1:ORG", "e2:LOC", *map(separator.join, SEEDS.items()))

    assert learn() == {HALVERN}


def test_seeds_in_another_case_other_tags_and_untagged_text_all_work(learn, succeeds):
    write("seeds.txt", *TYPES, *(f"{firm};{town}".lower() for firm, town in SEEDS.items()))
    assert learn() == {HALVERN}

    write("s.txt", Path("s.txt").read_text().replace("LOC", "HQ_CITY"))
    succeeds(LEARN)
    assert HALVERN in table("out")

    untagged = re.sub("</?[A-Z_]+>", "", Path("s.txt").read_text().replace("</ORG>", " Inc"))
    write("s.txt", untagged, "Acme Corp sails the Pacific Ocean to Europe.")  # spaCy's LOC is not the seeds' LOC.
    succeeds(LEARN)
    assert ("Halvern Inc", "Detroit") in table("out")


def test_three_seeds_in_two_wordings_are_enough(learn):
    three = list(SEEDS.items())[:3]
    write("seeds.txt", *TYPES, *map(";".join, three))
    wordings = ("<{}> , based in [{}] , grew .", "<{}> has its offices in [{}] .")

    assert learn(base=[wording.format(*row) for wording in wordings for row in (*three, HALVERN)]) == {HALVERN}


@pytest.mark.parametrize(
    "parameters",
    [
        ["min_pattern_support=2"],
        ["max_tokens_away=6  # most", "alpha=0.2  # before", "beta = 0.6", "wUpdt=0.5", "number_iterations=3"],
    ],
)
def test_parameters_may_be_few_or_have_comments(learn, parameters):
    write("parameters.cfg", *parameters)

    assert learn(options="--config parameters.cfg --strategy vs") == {HALVERN}


def test_no_nltk_or_word_vectors_are_needed():
    assert not [needed for needed in requires("spacy-snowball") if needed.startswith(("nltk", "gensim"))]


def test_a_pair_that_is_stated_twice_is_one_row_with_both_mentions(learn):
    learn("<Halvern> , based in [Detroit] , hired staff .", options="--relationships")

    assert Path("out/table.csv").read_text().count("\nHalvern") == 1
    assert [one["entity_2"] for one in records("out/relationships.jsonl") if one["entity_1"] == "Halvern"] == [
        "Detroit"
    ] * 2


def test_patterns_are_saved_and_rows_have_their_source(learn, succeeds):
    learn()
    (mention,) = (one for one in records("out/evidence.jsonl") if one["row"] == list(HALVERN))
    write_sentences("<Ardmoor> , based in [Boston] , grew .")

    succeeds("extract out/model s.txt --output new")

    assert (mention["doc_id"], mention["spans"][1]["start"], mention["pattern"]) == (
        "s.txt:5",
        19,
        "[1] , based in [2]",
    )
    assert mention["pattern"] in [one.text for one in spacy.load("out/model").get_pipe("snowball_relations").patterns]
    assert list(table("new")) == [("Ardmoor", "Boston")]
