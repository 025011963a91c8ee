import numpy as np
import pytest
from scipy.sparse import csr_array

from spacy_snowball.logistic import WeightedLabels, fit_logistic, sigmoid

ONE_PATTERN = csr_array([[1.0]])


def confidence(confirmed, refuted, chance=1e-4, reliability=0.999):
    labels = WeightedLabels(*(np.array([float(value)]) for value in (confirmed, refuted, chance, reliability)))
    weights, intercept = fit_logistic(ONE_PATTERN, labels, 0.01, intercept=(0, 0.5))
    return sigmoid(weights + intercept)[0]


def test_with_certain_labels_a_pattern_gets_its_share_of_confirmations():
    assert confidence(800, 200) == pytest.approx(0.8, abs=0.01)


def test_confirmations_that_chance_would_give_do_not_count():
    # 0.5 by chance, and 0.6 of the other half.
    assert confidence(800, 200, chance=0.5) == pytest.approx(0.6, abs=0.01)


def test_an_unreliable_witness_is_not_held_against_a_pattern():
    assert confidence(400, 600, reliability=0.5) == pytest.approx(0.8, abs=0.01)


def test_a_feature_keeps_its_expected_weight_if_it_is_untaught_or_pinned():
    features = csr_array([[1.0, 0.0, 1.0]])
    labels = WeightedLabels.of(np.array([True]), 50.0)

    weights, _ = fit_logistic(
        features, labels, np.array([1, 1, np.inf]), prior=np.array([0, -0.3, -0.7]), intercept=(0, 0.5)
    )

    assert weights[0] > 1
    assert weights[1:].tolist() == [-0.3, -0.7]
