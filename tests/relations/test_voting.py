import json

import numpy as np
import pytest
from context_tables import one_fact_each, table

from spacy_snowball.relations.combine import Intersection, Single, Union
from spacy_snowball.relations.learners.base import Scores, Thresholds

THRESHOLDS = {
    "vs": Thresholds(promote_at=0.8, min_confidence=0.3),
    "smt": Thresholds(promote_at=0.95, min_confidence=0.9),
}
FOUR = one_fact_each("|a|", "|b|", "|c|", "|d|")


def opinions(**facts):
    return {
        name: Scores.from_probabilities(np.array(one), np.zeros(len(one), dtype=int)) for name, one in facts.items()
    }


SCORES = opinions(vs=[0.9, 0.4, 0.8, 0.2], smt=[1.0, 0.9, 0.85, 0.5])


@pytest.mark.parametrize(
    ("combiner", "confidence", "promoted"),
    [
        (Single(learners=["vs"], thresholds={"vs": THRESHOLDS["vs"]}), [0.9, 0.4, 0.8, 0.2], [0, 2]),
        (Intersection(learners=["vs", "smt"], thresholds=THRESHOLDS), [0.95, 0.65, 0, 0], [0]),
        (Union(learners=["vs", "smt"], thresholds=THRESHOLDS), [1, 0.9, 0.8, 0], [0, 2]),
    ],
)
def test_each_learner_is_held_to_its_own_thresholds(combiner, confidence, promoted):
    loaded = type(combiner)(**json.loads(json.dumps(combiner.model_dump())))

    verdict = loaded.combine(SCORES, FOUR, key=0)

    assert verdict.facts == pytest.approx(confidence)
    assert verdict.statements == pytest.approx(confidence)
    assert np.flatnonzero(verdict.promoted).tolist() == promoted
    assert loaded.threshold == 0.3


@pytest.mark.parametrize(
    ("smt", "key", "containment", "expected"),
    [
        pytest.param([0, 1.0], 0, [], [0, 0], id="they differ"),
        pytest.param([0, 1.0], None, [], [0.9, 1], id="there is no key"),
        pytest.param([0, 1.0], 0, [(10, 11)], [0.9, 1], id="one place contains the other"),
        pytest.param([1.0, 0.96], 0, [], [1, 0], id="their best answers agree"),
    ],
)
def test_a_union_drops_both_values_of_a_disputed_key(smt, key, containment, expected):
    statements = table(((0, 10), "|a|"), ((0, 11), "|b|"), containment=containment)

    verdict = Union(learners=["vs", "smt"], thresholds=THRESHOLDS).combine(
        opinions(vs=[0.9, 0], smt=smt), statements, key
    )

    assert verdict.facts.tolist() == expected
    assert verdict.promoted.tolist() == [confidence > 0 for confidence in expected]
