from dataclasses import replace

import numpy as np
import pytest
from context_tables import context, one_fact_each, round_state, table
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from spacy_snowball.relations.learners import vs
from spacy_snowball.relations.learners.vs import (
    LEFT,
    Bags,
    VSLearner,
    VSSettings,
    centroids,
    cluster,
    matches,
    noisy_or,
    pattern_confidence,
    relative_rlogf,
)

A = "shares of | , based in | , rose"
B = "rival of | , based in | , said"
C = "chief of | , located in | , said"
WEIGHTS = np.array([0.2, 0.6, 0.2])


def learner(statements, **changes):
    plain = {"window": 2, "middle_weight": 0.6, "min_similarity": 0.6, "learning_rate": 1, "leave_out": False}
    return VSLearner(statements, VSSettings(**plain | changes))


def similarity(members, other, threshold=0.01):
    bags = Bags.of([context(one) if isinstance(one, str) else one for one in (*members, other)], window=2)
    centroid = centroids(bags.vectors[:-1], bags.side, np.zeros(len(members), dtype=int)).toarray()
    return matches(bags.vectors, (centroid * WEIGHTS[bags.side]).T, threshold).toarray()[-1, 0]


@pytest.mark.parametrize(
    ("members", "other", "expected"),
    [
        ([A], A, 1),
        ([A], B, 0.8),
        ([A], C, 0.6),
        ([B], C, 0.7),
        ([A, B], C, 0.6887),
        ([A, B, C], "| , based in |", 0.5779),
        (["x | | y"], "x | | y", 0.4),
        ([A], context(A, order=(1, 0)), 0),
    ],
)
def test_similarity_is_the_weighted_sum_of_three_cosines(members, other, expected):
    assert similarity(members, other) == pytest.approx(expected, abs=5e-5)


def test_an_identical_middle_alone_reaches_the_published_threshold():
    assert similarity(["a | based in | b"], "c | based in | d", threshold=0.6) == 0.6


def test_a_centroid_is_scaled_to_length_one():
    bags = Bags.of([context(A), context(B)], window=2)
    centroid = centroids(bags.vectors, bags.side, np.array([0, 0])).toarray()[0]

    left = {f.term: weight for f, weight in zip(bags.features, centroid, strict=True) if f.side == LEFT}

    assert left == pytest.approx({"of": 0.8165, "shares": 0.4082, "rival": 0.4082}, abs=5e-5)


side = st.lists(st.sampled_from("abcde"), max_size=3).map(" ".join)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(side, side, side).map("|".join), min_size=1, max_size=6))
def test_each_context_joins_the_closest_cluster_so_far_or_opens_one(texts):
    bags = Bags.of([context(text) for text in texts], window=2)

    clusters = cluster(bags.vectors, bags.side, WEIGHTS, 0.6)

    for row, joined in enumerate(clusters):
        earlier = [[texts[i] for i in range(row) if clusters[i] == number] for number in np.unique(clusters[:row])]
        close = [similarity(members, texts[row], threshold=0.6) for members in earlier]
        assert close[joined] == max(close) if any(close) else joined == len(earlier)


def test_matching_in_blocks_changes_nothing(monkeypatch):
    statements = one_fact_each(A, B, C, "| bought |", A + " again")
    whole = learner(statements).learn(round_state(statements, true=[0, 1]))[1]
    monkeypatch.setattr(vs, "BLOCK_CELLS", 2)

    assert (
        learner(statements).learn(round_state(statements, true=[0, 1]))[1].fact_probability(statements).tolist()
        == whole.fact_probability(statements).tolist()
    )


def test_pattern_confidence_and_its_rlogf_variant():
    positives = np.array([2.0, 8, 1, 0])

    confidence = pattern_confidence(positives, np.array([1.0, 2, 0, 0]))

    assert confidence == pytest.approx([2 / 3, 0.8, 1, 0])
    assert relative_rlogf(confidence, positives) == pytest.approx([0.2778, 1, 0, 0], abs=5e-5)


def test_a_fact_has_one_factor_for_each_pattern_that_is_closest_to_a_statement():
    statements = table(((0, 1), "|a|"), ((0, 1), "|b|"), ((0, 1), "|c|"), ((2, 3), "|d|"))
    match = csr_array([[0.75, 0.7], [0, 0.6], [0.65, 0], [0, 0]])

    scores = noisy_or(statements, match, np.array([0.8, 2 / 3]))

    assert scores.fact_probability(statements) == pytest.approx([0.76, 0])
    assert scores.probability == pytest.approx([0.6, 0.4, 0.52, 0])
    assert scores.pattern.tolist() == [0, 1, 0, -1]


def test_perfect_patterns_matched_on_their_middles_give_06_084_and_0936():
    statements = table(*(((fact, 9), f"|{middle}|") for fact in range(3) for middle in "abc"[: fact + 1]))

    assert noisy_or(statements, csr_array(0.6 * np.eye(3)), np.ones(3)).fact_probability(statements) == pytest.approx(
        [0.6, 0.84, 0.936]
    )


def test_a_pattern_needs_two_facts_and_not_two_statements():
    statements = table(((0, 1), A), ((0, 1), B), ((2, 3), C))

    assert learner(statements).learn(round_state(statements, true=[0]))[0].patterns == []


def test_a_pattern_reads_as_what_its_facts_share():
    statements = one_fact_each(A, B)

    scorer, _ = learner(statements).learn(round_state(statements, true=[0, 1]))

    assert scorer.patterns == [("of [1] , based in [2] ,", 1.0, 2)]


@pytest.mark.parametrize(("leave_out", "expected"), [(False, 2 / 3), (True, 1 / 2)])
def test_five_statements_of_its_own_find_do_not_confirm_a_pattern(leave_out, expected):
    own_find = [((2, 12), f"{word} | , based in |") for word in "abcde"]
    statements = table(((0, 10), "| , based in |"), ((0, 11), "| , based in |"), *own_find)
    held = round_state(statements, true=[0], presumed_false=[1], promoted=[2])

    (pattern,) = learner(statements, leave_out=leave_out).learn(held)[0].patterns

    assert pattern.confidence == pytest.approx(expected)


def test_the_learning_rate_blends_in_the_last_round():
    statements = one_fact_each(A, B, A + " x", B + " x")
    damped = learner(statements, learning_rate=0.5)

    first, _ = damped.learn(round_state(statements, true=[0, 1]))
    second, _ = damped.learn(replace(round_state(statements, true=[0, 1], false=[2, 3]), round=1))

    assert [first.patterns[0].confidence, second.patterns[0].confidence] == [1, 0.75]


def test_past_the_limit_of_examples_the_users_facts_come_first():
    statements = one_fact_each("| bought |", "| bought |", A, B)

    scorer, _ = learner(statements, max_examples=2).learn(round_state(statements, true=[2, 3], promoted=[0, 1]))

    assert [pattern.text for pattern in scorer.patterns] == ["of [1] , based in [2] ,"]
