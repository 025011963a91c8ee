import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.relations.constraints import (
    LocalRivals,
    best_rival,
    contradicted,
    mirrors,
    outdone,
    right_way_round,
    strongest_rival,
)
from spacy_snowball.relations.statements import Schema, Statements

ACME, BOLT, OSLO, BERGEN, NORWAY, ROME = range(6)
WITHIN = [(OSLO, NORWAY), (BERGEN, NORWAY)]
FACTS = [(ACME, OSLO), (ACME, NORWAY), (ACME, ROME), (BOLT, ROME)]


def table(facts, documents=None):
    each = np.arange(len(facts))
    return Statements(
        schema=Schema.parse("ORG,GPE"),
        lexicon=lexicon("en"),
        contexts=[],
        facts=np.array(facts, dtype=np.int32).reshape(-1, 2),
        context=each,
        fact=each,
        document=each if documents is None else np.array(documents),
        containment=np.array(WITHIN, dtype=np.int32),
    )


def test_another_value_contradicts_a_fact_but_its_container_only_says_less():
    true = np.array([True, False, False, False])

    assert contradicted(table(FACTS), 0, true).tolist() == [False, False, True, False]
    assert outdone(table(FACTS), 0, true).tolist() == [False, True, False, False]
    assert strongest_rival(table(FACTS), 0, true).tolist() == [-1, -1, 0, -1]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dictionaries(st.tuples(st.integers(ACME, BOLT), st.integers(OSLO, ROME)), st.integers(0, 3)))
def test_the_best_rival_is_that_of_a_search_through_all_pairs(strengths):
    def conflict(one, other):
        return one != other and (one, other) not in WITHIN and (other, one) not in WITHIN

    expected = [
        max([0, *(strength for (k, v), strength in strengths.items() if k == key and conflict(v, value))])
        for key, value in strengths
    ]
    strength = np.array(list(strengths.values()), dtype=float)

    assert best_rival(table(list(strengths)), 0, strength > 0, strength).tolist() == expected


def test_a_key_with_100000_values_is_not_compared_pair_by_pair():
    size = 100_000  # All pairs would need 80 GB.
    many = table([(ACME, ROME + n) for n in range(size)])

    rivals = best_rival(many, 0, np.ones(size, dtype=bool), np.arange(size, dtype=float))

    assert rivals.tolist() == [size - 1] * (size - 1) + [size - 2]


def test_facts_that_share_a_name_compete_only_within_a_document():
    own, best = LocalRivals(table(FACTS, documents=[0, 0, 1, 1])).compare(np.array([0.9, 0.2, 0.3, 0.4]))

    assert (own.tolist(), best.tolist()) == ([0.9, 0.2, 0.3, 0.4], [0.9, 0.9, 0.4, 0.4])


def test_of_a_statement_and_its_reverse_the_stronger_is_the_right_way_round():
    both_ways = table([(ACME, BOLT), (BOLT, ACME), (ACME, OSLO)], documents=[0, 0, 0])

    assert mirrors(both_ways.facts).tolist() == [1, 0, -1]
    assert right_way_round(np.array([0.2, 0.8, 0.1]), both_ways).tolist() == [False, True, True]
