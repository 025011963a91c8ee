import numpy as np
import pytest

from spacy_snowball.roles.ranking import affinity, excess, pmi, rlogf


def test_rlogf_takes_the_logarithm_of_the_relevant_count():
    scores = rlogf(np.array([3, 3, 2, 40, 100, 0]), np.array([5, 3, 3, 50, 600, 4]))

    assert scores == pytest.approx([0.95098, 1.585, 0.6667, 4.2575, 1.1073, 0], abs=1e-4)


def test_affinity_is_a_class_share_times_its_log_count():
    assert affinity(np.array([32, 16, 12, 0]), np.full(4, 64)) == pytest.approx([2.5, 1.0, 0.6722, 0], abs=1e-4)


def test_pmi_is_two_for_four_times_chance():
    scores = pmi(together=np.array([8, 1, 0]), alone=np.array([10, 1, 5]), seeded=200, sentences=1000)

    assert scores == pytest.approx([2.0, 2.3219, -np.inf], abs=1e-4)


def test_excess_is_zero_at_the_base_rate_and_grows_with_evidence():
    scores = excess(np.array([50, 10, 90, 0]), np.array([100, 10, 90, 10]), base_rate=0.5, prior=10)

    assert scores == pytest.approx([0, 0.5, 0.9, 0])
