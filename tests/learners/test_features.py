from dataclasses import replace

from context_tables import table

from spacy_snowball.relations.auto.features import pattern_matrix, word_patterns
from spacy_snowball.relations.statements import Context


def test_patterns_that_are_listed_in_batches_are_those_that_recur(monkeypatch):
    monkeypatch.setattr("spacy_snowball.relations.auto.features.BATCH", 2)
    wordings = ["sits in", "sits near", "dwells in", "sits at"]
    statements = table(*(((n, 50 + n), Context((0, 1), "", one, "", one)) for n, one in enumerate(wordings)))
    # A context is left with no statement when its two names turn out to be one.
    statements = replace(statements, contexts=[*statements.contexts, Context((0, 1), "", "or", "", "or")])
    whole, all_features = pattern_matrix(statements)

    matrix, features = word_patterns(
        statements, lambda function, batches, *rest: (function(one, *rest) for one in batches)
    )

    uses = dict(zip(features, matrix.astype(int).sum(axis=0).tolist(), strict=True))
    assert (uses["p[1] sits … [2]"], uses["p[1] … in [2]"]) == (3, 2)
    assert "p[1] dwells … [2]" not in uses
    assert set(features) >= {one for one, count in zip(all_features, whole.sum(axis=0), strict=True) if count > 1}
