from dataclasses import replace

import numpy as np
import pytest
from context_tables import table, with_patterns

from spacy_snowball.relations.auto.features import pattern_matrix
from spacy_snowball.relations.statements import Context, Contexts


def stating(*wordings):
    return table(*(((n, 50 + n), Context((0, 1), "", one, "", one)) for n, one in enumerate(wordings)))


def test_patterns_that_are_listed_in_batches_are_those_that_recur(monkeypatch):
    monkeypatch.setattr("spacy_snowball.relations.auto.features.BATCH", 2)
    statements = stating("sits in", "sits near", "dwells in", "sits at")
    # A context is left with no statement when its two names turn out to be one.
    unused = Contexts.pack((0, 1), "", "or", "", "or", "", "")
    statements = replace(statements, contexts=Contexts([*statements.contexts.packed, unused]))

    matrix, features = with_patterns(statements).patterns

    uses = dict(zip(features, matrix.sum(axis=0).tolist(), strict=True))
    assert (uses["p[1] sits … [2]"], uses["p[1] … in [2]"]) == (3, 2)
    assert "p[1] dwells … [2]" not in uses
    scored, known = pattern_matrix(statements, uses)
    assert dict(zip(known, scored[np.arange(4)].sum(axis=0).tolist(), strict=True)) == uses


@pytest.mark.parametrize("wording", ["", "in"])
def test_a_lone_statement_keeps_only_its_costs(wording):
    matrix, features = with_patterns(stating(wording)).patterns

    assert features == ["l1 or more terms"] * len(wording.split())
    assert matrix.shape == (1, len(features))


def test_packed_contexts_come_back_whole_and_sort_alike():
    contexts = [
        Context((1, 0), "", "a", ""),
        Context((0, 2, 1), "ü", "a !", "b", "a", "former"),
        Context((0, 2, 1), "ü", "a", "c"),
    ]

    assert list(Contexts(sorted(Contexts.pack(*one) for one in contexts))) == sorted(contexts)
