import json

import numpy as np
import pytest
from context_tables import one_fact_each, round_state

from spacy_snowball.relations.combine import Mixture
from spacy_snowball.relations.learners.base import Scores


def fitted(copies=1, per_fact=False, vs=(0.9, 0.9, 0.2)):
    """Two true facts and a false one, `copies` times over, and then an unknown one."""
    facts = {"vs": np.array([*vs * copies, 0.95]), "smt": np.array([0.6, 0.6, 0.5] * copies + [0.5])}
    scores = {name: Scores.from_probabilities(one, np.zeros(len(one), dtype=int)) for name, one in facts.items()}
    statements, known = one_fact_each(*["|a|"] * (3 * copies + 1)), np.arange(3 * copies)
    held = round_state(statements, true=known[known % 3 < 2], false=known[known % 3 == 2])
    settings = Mixture(learners=["vs", "smt"], promote_at=0.85, per_fact=per_fact, min_probability=1e-6)
    mixture = settings.refit(scores, statements, held)
    return mixture, mixture.combine(scores, statements, key=0)


@pytest.mark.parametrize(
    ("copies", "per_fact", "weight"),
    [(1, False, 18 / 23), (10, False, 0.999997), (2000, False, 1), (1, True, 0.60516), (10, True, 0.60516)],
)
def test_the_learner_that_fits_better_weighs_more(copies, per_fact, weight):
    assert fitted(copies, per_fact)[0].weights == pytest.approx({"vs": weight, "smt": 1 - weight}, abs=2e-5)


def test_the_confidence_is_the_weighted_mean():
    _, verdict = fitted()

    assert verdict.facts[-1] == verdict.statements[-1] == pytest.approx(0.8522, abs=5e-5)
    assert verdict.promoted.tolist() == [False, False, False, True]


def test_a_certain_mistake_has_a_finite_cost():
    assert fitted(vs=(1, 1, 1))[0].weights["vs"] == pytest.approx(1e-6 / 0.18, rel=1e-4)


def test_a_mixture_survives_saving():
    mixture, _ = fitted()

    assert Mixture(**json.loads(json.dumps(mixture.model_dump()))) == mixture
