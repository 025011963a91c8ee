import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.entities.mentions import Form, MentionTable
from spacy_snowball.evaluation.gold import Gold, Whirl
from spacy_snowball.evaluation.metrics import Score, count_occurrences, draw_sample, score_table, wilson_interval
from spacy_snowball.lang.lexicon import lexicon


def gold(*rows):
    return Gold(rows, lexicon("en"))


def test_whirl_weighs_rare_words():
    whirl = Whirl(["microsoft corp", "exxon corp", "intel corp", "boeing co"])

    cosines = [whirl.similar(name, 0.01)["microsoft corp"] for name in ("microsoft", "microsoft network", "exxon corp")]

    assert cosines == pytest.approx([0.9791, 0.6924, 0.0413], abs=1e-4)


NAMES = st.lists(st.sampled_from("abcdef"), min_size=1, max_size=4).map(" ".join)


@settings(derandomize=True)
@given(st.lists(NAMES, max_size=8), NAMES)
def test_whirl_loses_no_match_by_skipping_common_words(names, name):
    whirl = Whirl(names)

    everything = whirl.similar(name, 1e-6)

    assert whirl.similar(name, 0.8) == {other: cosine for other, cosine in everything.items() if cosine >= 0.8 - 1e-9}


@pytest.mark.parametrize(
    ("found", "true", "matches"),
    [
        ("the NORVANE Corp.", "Norvane, Inc.", True),
        ("Redmond, Wash.", "Redmond", True),
        ("Redmond", "Redmond, Washington", True),
        ("Redmond, Wash.", "Redmond, Washington", True),
        ("U.S.", "United States", True),
        ("Norvane", "Norvane Systems", True),
        ("Norway", "Norway Systems", False),
        ("Norvane Shipping", "Norvane", False),
        ("Portland, Maine", "Portland, Oregon", False),
        ("Portland, Oregon", "Portland, Maine", False),
    ],
)
def test_names_match_through_their_spellings(found, true, matches):
    others = [("x", f"{name} Systems") for name in ("Calder", "Tessaro", "Quillon")]

    assert bool(gold(("key", true), *others).find(("key", found))) == matches


def test_the_ideal_metric_at_each_level(make_row):
    true = gold(("A", "x"), ("B", "y"), ("C", "z"), ("D", "w"))
    rows = [make_row(*cells) for cells in ("Ax", "Bq", "Cu", "Ev")]

    scores = score_table(rows, true, [], 0, {"a": 3, "b": 1, "c": 0, "d": 2})

    assert {level: (s.precision, s.recall) for level, s in scores.levels.items()} == {
        0: (1 / 3, 1 / 4),
        1: (1 / 2, 1 / 3),
        2: (1, 1 / 2),
        3: (1, 1),
    }
    assert scores.plain == Score(right=1, judged=4, wanted=4)


def test_the_most_confident_row_of_a_key_is_judged_against_any_of_its_gold_rows(make_row):
    true = gold(("x", "A"), ("y", "A"), ("z", "B"))
    rows = [make_row("q", "A", 0.5), make_row("y", "A", 0.9), make_row("q", "B", 0.9), make_row("z", "B", 0.5)]

    assert score_table(rows, true, [], 1, {}).listed == Score(right=1, judged=2, wanted=2)


def test_seeds_count_on_neither_side_and_a_fact_counts_once(make_row):
    true = gold(("A", "x"), ("B", "y"), ("B Inc", "y"), ("C", "z"))
    rows = [make_row("A", "x", round=0), make_row("S", "s", round=0), make_row("B", "y"), make_row("B Corp", "y")]

    scores = score_table(rows, true, [("A", "x"), ("S", "s")], 0, {})

    assert scores.plain == scores.listed == Score(right=1, judged=1, wanted=2)


def test_a_row_that_the_learner_only_took_for_a_seed_is_judged(make_row):
    rows = [make_row(name, "Oslo", round=0) for name in ("King", "Ada King", "Ben King")]

    scores = score_table(rows, gold(("King", "Oslo"), ("Ada King", "Oslo")), [("King", "Oslo")], 0, {})

    assert scores.plain == Score(right=1, judged=2, wanted=1)


def test_occurrences_are_sentences_that_hold_a_key_and_apart_from_it_any_of_its_values():
    forms = [Form("ANY", name, name, name) for name in "abxy"]
    sentences = [(0, 0, "axy"), (0, 50, "ay"), (0, 90, "a"), (1, 90, "xb"), (2, 0, "y")]
    rows = [
        (doc, n, 0, start, 0, "abxy".index(name)) for doc, start, names in sentences for n, name in enumerate(names)
    ]
    true = gold(("A", "x"), ("A", "y"), ("B", "y"), ("C", "x"), ("Y", "y"))

    assert dict(count_occurrences(true, 0, [MentionTable(np.array(rows), forms, np.zeros(9))])) == {
        "a": 2,
        "b": 0,
        "y": 0,
    }


def test_the_wilson_interval():
    assert wilson_interval(81, 100) == pytest.approx((0.722, 0.875), abs=5e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=5e-4)


def test_a_sample_outlives_a_change_to_the_table(make_row):
    rows = [make_row(str(number), "x") for number in range(100)]

    sample = draw_sample(rows, 10, seed=0)

    assert draw_sample([row for row in reversed(rows) if row != sample[0]], 9, seed=0) == sample[1:]
    assert draw_sample(rows, 10, seed=1) != sample
