from collections import Counter

import pytest
from toy import FIRMS, SEEDS, table

import spacy_snowball
from spacy_snowball.config import STRATEGIES


def test_seeds_may_be_rows_and_the_outcome_is_the_table(toy_files):
    result = spacy_snowball.learn(
        ["toy.txt"], iter(SEEDS), "out", model="blank:en", negative_seeds=[("Calder", "Miami")]
    )

    assert [row.cells for row in result.rows] == list(table("out"))
    assert set(table("out")) == set(FIRMS.items())


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_rows_are_best_first_and_each_pattern_counts_its_rows(workspace, strategy):
    result = spacy_snowball.learn("assets/corpus.jsonl", "assets/seeds.csv", "out", strategy=strategy)

    confidences = [row.confidence for row in result.rows]
    assert confidences == sorted(confidences, reverse=True)
    counts = Counter(text for row in result.rows for text in {mention.pattern for mention in row.evidence} - {""})
    assert {pattern.text: pattern.rows for pattern in result.patterns} == counts


def test_every_public_name_can_be_imported():
    assert [getattr(spacy_snowball, name).__name__ for name in spacy_snowball.__all__] == spacy_snowball.__all__
