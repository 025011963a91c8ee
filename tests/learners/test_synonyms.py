import numpy as np
import pytest
from context_tables import table, with_patterns

from spacy_snowball.logistic import WeightedLabels
from spacy_snowball.relations.auto.patterns import PatternTable
from spacy_snowball.relations.auto.settings import PatternSettings
from spacy_snowball.relations.auto.synonyms import inherited
from spacy_snowball.relations.statements import Context

VERBS = ["sit"] * 9 + ["dwell"] * 4 + ["sell"] * 4


@pytest.mark.parametrize(("agreeing", "gain"), [(4, 3.0), (1, 0.0)])
@pytest.mark.parametrize("sell", [(0, 1), (0.95, -0.1)], ids=["far", "nearer than the synonym"])
def test_a_rare_word_inherits_from_its_nearest_only_if_witnesses_agree(agreeing, gain, sell):
    statements = table(*(((n, 50 + n), Context((0, 1), "", verb, "", verb)) for n, verb in enumerate(VERBS)))
    patterns = PatternTable(with_patterns(statements), PatternSettings())
    directions = {"sit": (1, 0), "dwell": (0.9, 0.1), "sell": sell}
    patterns.vectors = np.array([directions[one.split()[1][:-1]] for one in patterns.features[patterns.words]])
    weights = 2.0 * (patterns.features == "v[1] sit* [2]") + (patterns.features == "p[1] sit [2]")
    confirmed = (np.arange(len(VERBS)) < 9 + agreeing).astype(float)

    added = inherited(patterns, weights, WeightedLabels.of(confirmed))

    assert added[patterns.features == "v[1] dwell* [2]"].sum() == added.sum() == gain
