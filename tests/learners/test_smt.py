from itertools import product
from math import prod

import numpy as np
import pytest
from context_tables import one_fact_each, round_state, table
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.relations.learners import smt
from spacy_snowball.relations.learners.smt import Sequences, SMTLearner, SMTSettings, fit_mixture

DATA = [("aa", 1), ("ba", 1), ("ab", 0), ("aa", 1)]


def encode(words):
    return np.array([["abc".index(letter) for letter in word] for word in words])


def mix(data, max_wildcards=1, smoothing=0.5, **options):
    words, labels = zip(*data, strict=True)
    labels, sources = np.array(labels, dtype=bool), np.arange(len(data))
    return fit_mixture(encode(words), labels, sources, max_wildcards=max_wildcards, smoothing=smoothing, **options)


def predict(mixture, word, max_wildcards=1):
    return 0.5 + sum(mixture.tree.vote[node].sum() for _, node in mixture.tree.reach(encode([word]), max_wildcards))


def all_trees(consumed, depth, max_wildcards):
    """Yield every tree over {a, b} with its prior. A leaf is None; a branching is a position and two subtrees."""
    ways = min(max_wildcards + 1, depth - consumed)
    yield None, 1 / (ways + 1)
    for position in range(consumed, consumed + ways):
        for (a, prior_a), (b, prior_b) in product(all_trees(position + 1, depth, max_wildcards), repeat=2):
            yield (position, {"a": a, "b": b}), prior_a * prior_b / (ways + 1)


def likelihood(tree, data, smoothing):
    """Predict each label in turn from the earlier ones in its leaf."""
    seen, factors = {}, []
    for word, label in data:
        node, path = tree, ""
        while node:
            path, node = path + word[node[0]], node[1][word[node[0]]]
        counts = seen.setdefault(path, [0, 0])
        factors.append((counts[label] + smoothing) / (sum(counts) + 2 * smoothing))
        counts[label] += 1
    return prod(factors)


def test_the_likelihood_after_each_example():
    after = [np.exp(mix(DATA[:seen]).log_likelihood) for seen in (1, 2, 3, 4)]

    assert after == pytest.approx([1 / 2, 1 / 3, 11 / 96, 11 / 128])


def test_predictions_for_seen_and_unseen_tokens():
    expected = {"aa": 109 / 132, "ab": 15 / 44, "ba": 9 / 11, "bb": 9 / 22, "ca": 25 / 33, "cc": 35 / 66}

    assert {word: predict(mix(DATA), word) for word in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("depth", "max_wildcards", "count"), [(2, 1, 6), (3, 0, 26), (3, 2, 42), (4, 1, 1718)])
@settings(derandomize=True, max_examples=10, deadline=None)
@given(data=st.data(), smoothing=st.sampled_from([0.01, 0.5, 2]))
def test_the_mixture_equals_the_sum_over_every_tree(depth, max_wildcards, count, data, smoothing):
    words = st.text("ab", min_size=depth, max_size=depth)
    examples = data.draw(st.lists(st.tuples(words, st.integers(0, 1)), min_size=1, max_size=10))
    word = data.draw(words)
    trees = list(all_trees(0, depth, max_wildcards))
    before, after = (
        sum(prior * likelihood(tree, seen, smoothing) for tree, prior in trees)
        for seen in (examples, [*examples, (word, 1)])
    )

    mixture = mix(examples, max_wildcards, smoothing)

    assert len(trees) == count
    assert np.exp(mixture.log_likelihood) == pytest.approx(before, rel=1e-9)
    assert predict(mixture, word, max_wildcards) == pytest.approx(after / before, rel=1e-9)


@pytest.mark.parametrize(("depth", "max_wildcards", "nodes"), [(10, 1, 232), (10, 2, 600), (14, 2, 6872)])
def test_the_nodes_that_one_example_touches(depth, max_wildcards, nodes):
    assert len(mix([("a" * depth, 1)], max_wildcards).tree.vote) == nodes


def test_without_negatives_the_mixture_is_credulous():
    assert predict(mix([(word, 1) for word in ("aa", "ab", "ba", "bb")] * 5), "cc") == pytest.approx(0.8503, abs=5e-5)


@pytest.mark.parametrize(("smoothing", "positives"), [(0.5, 49), (0.01, 1)])
def test_the_positives_that_a_node_needs_to_reach_099(smoothing, positives):
    assert predict(mix([("a", 1)] * positives, smoothing=smoothing), "a") == pytest.approx(0.99, abs=2e-4)


def test_a_node_with_one_source_abstains_but_keeps_its_likelihood():
    mixture = mix(DATA, min_support=2)

    assert np.exp(mixture.log_likelihood) == pytest.approx(11 / 128)
    assert predict(mixture, "bb") == predict(mixture, "cc")


def test_dropping_unlikely_nodes_hardly_moves_a_prediction():
    words = ["".join(letters) for letters in product("ab", repeat=5)]
    data = [(word, word[1] == "a") for word in words] * 3
    exact, pruned = mix(data), mix(data, min_mass=1e-3)

    assert len(pruned.tree.vote) < len(exact.tree.vote) / 2
    assert [predict(pruned, word) for word in words] == pytest.approx([predict(exact, w) for w in words], abs=5e-3)


def test_padding_lines_up_the_first_argument():
    contexts = one_fact_each("| of |", "a b c | of | d e f").contexts

    tokens, terms = Sequences.of(contexts, window=2, depth=6)

    assert [[terms[token] for token in row] for row in tokens] == [
        ["¶", "¶", "[1]", "of", "[2]", "¶"],
        ["b", "c", "[1]", "of", "[2]", "d"],
    ]


@pytest.mark.parametrize("block_rows", [7, 1000])
def test_it_learns_word_order_and_skips_what_varies(block_rows, monkeypatch):
    monkeypatch.setattr(smt, "BLOCK_ROWS", block_rows)
    right = [f"| 's w{number} seat in |" for number in range(11)]
    shuffled = [f"| 's w{number} in seat |" for number in range(11)]
    statements = one_fact_each(*right, *shuffled)
    learner = SMTLearner(statements, SMTSettings(window=0, depth=6, max_wildcards=1, smoothing=0.5))

    scorer, scores = learner.learn(round_state(statements, true=range(10), false=range(11, 21)))

    assert scores.fact_probability(statements)[[10, 21]] == pytest.approx([10.5 / 11, 0.5 / 11], abs=0.01)
    assert scorer.patterns[scores.pattern[10]].text == "[?] 's * seat * [2] …"
    assert scores.pattern[21] == -1


def test_a_fact_is_as_sure_as_its_best_statement():
    statements = table(((0, 5), "|in|"), ((1, 6), "|in|"), ((2, 7), "|or|"), ((3, 8), "|or|"), ((0, 5), "|or|"))

    _, scores = SMTLearner(statements, SMTSettings()).learn(round_state(statements, true=[0, 1], false=[2, 3]))

    assert scores.fact_probability(statements)[0] == scores.probability[0] > scores.probability[4]


@pytest.mark.parametrize(("said_by", "examples"), [("presumed_false", 3), ("false", 20)])
def test_only_the_users_facts_count_with_all_their_statements(said_by, examples):
    statements = table(((0, 5), "|in|"), ((1, 6), "|in|"), *(((2, 7), f"| in | w{n}") for n in range(20)))
    held = round_state(statements, true=[0, 1], **{said_by: [2]})

    _, scores = SMTLearner(statements, SMTSettings(depth=3, smoothing=0.5, max_statements=3)).learn(held)

    assert scores.fact_probability(statements)[0] == pytest.approx(2.5 / (2 + examples + 1))
