import pytest

from spacy_snowball.evaluation.metrics import Score, score_fills
from spacy_snowball.roles.inputs import head_noun


@pytest.mark.parametrize("phrase", ["the Mayor of Lyon", "MAYOR’S", "a young mayor, 31", "mayor (ret.)"])
def test_the_head_is_the_last_word_before_what_follows_it(phrase):
    assert head_noun(phrase) == "mayor"


def score(texts, entities, optional=()):
    fills = [("d", "tool", text) for text in texts]
    return score_fills(fills, {"d": {"tool": entities}}, {"d": {"tool": optional}}, ["tool"])["tool"]


def test_fills_with_one_head_or_for_one_entity_count_once():
    found = score(["a saw", "the old saw", "the blade", "a hat", "two hats", "it"], [["saw", "blade"], ["drill"]])

    assert found == Score(right=1, judged=3, wanted=2)
    assert (found.precision, found.recall, found.f1) == pytest.approx((1 / 3, 1 / 2, 2 / 5))


def test_a_head_finds_one_entity_at_most():
    entities = [["saw", "tool"], ["drill", "tool"]]

    assert (score(["tool"], entities).right, score(["tool", "saw"], entities).right) == (1, 2)


def test_an_optional_fill_counts_neither_way():
    assert score(["the saw"], [], optional=[["a saw"]]) == Score(right=0, judged=0, wanted=0)
