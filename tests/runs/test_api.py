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
def test_rows_are_best_first_and_each_leads_back_to_a_seed(workspace, strategy):
    rows = spacy_snowball.learn("assets/corpus.jsonl", "assets/seeds.csv", "out", strategy=strategy).rows

    assert [row.confidence for row in rows] == sorted((row.confidence for row in rows), reverse=True)
    for row in rows:
        path = [row]
        while path[-1].parent is not None and len(path) <= len(rows):
            path.append(rows[path[-1].parent])
        assert path[-1].round == 0


def test_every_public_name_can_be_imported():
    assert [getattr(spacy_snowball, name).__name__ for name in spacy_snowball.__all__] == spacy_snowball.__all__
