from dataclasses import replace

import numpy as np
import pytest
from context_tables import round_state, table, with_patterns

from spacy_snowball.relations.auto.learner import PatternLearner
from spacy_snowball.relations.auto.settings import PatternSettings
from spacy_snowball.relations.auto.witnesses import Witnesses
from spacy_snowball.relations.statements import Context

ACME, OSLO, BERGEN, NORWAY = 0, 10, 11, 12


def said(words, stance=""):
    return Context((0, 1), "", words, "", words, stance)


def judged(*stated, evidence, documents=None):
    """Return which of the statements are confirmed, and which refuted."""
    statements = table(*stated, containment=[(OSLO, NORWAY)])
    if documents:
        statements = replace(statements, document=np.array(documents))
    labels = Witnesses(statements, 0, PatternSettings()).on_values(np.array(evidence, dtype=float))
    return (labels.confirmed > 0).tolist(), (labels.refuted > 0).tolist()


def test_a_sure_statement_confirms_other_wordings_of_its_fact_but_not_itself():
    assert judged(((ACME, OSLO), said("sits in")), ((ACME, OSLO), said("of")), evidence=[0.9, 0])[0] == [False, True]


def test_statements_that_begin_alike_do_not_confirm_each_other():
    stated = ((ACME, OSLO), said("sits in")), ((ACME, OSLO), said("sits near"))

    assert judged(*stated, evidence=[0.9, 0.9])[0] == [False, False]


def test_a_document_does_not_confirm_itself():
    stated = ((ACME, OSLO), said("sits in")), ((ACME, OSLO), said("of"))

    assert judged(*stated, evidence=[0.9, 0], documents=[1, 1])[0] == [False, False]


def test_another_value_is_refuted_but_a_container_is_neither_refuted_nor_confirmed():
    stated = ((ACME, OSLO), said("sits in")), ((ACME, BERGEN), said("sells in")), ((ACME, NORWAY), said("of"))

    assert judged(*stated, evidence=[0.9, 0, 0]) == ([False] * 3, [False, True, False])


def stances_learned(stances, affirmed, answered=()):
    statements = table(*(((n, 10 + n), said("buy", stance)) for n, stance in enumerate(stances)))
    state = replace(round_state(statements, true=affirmed), answered=np.isin(range(len(stances)), answered))
    return PatternLearner(with_patterns(statements), PatternSettings()).learn(state)[0].stances


@pytest.mark.parametrize(
    ("stances", "evidence"),
    [(["", "", "", "planned"], [""]), (["", "planned", "planned"], ["", "planned"]), (["negated", "negated"], [""])],
)
def test_a_hedge_is_evidence_if_the_seeds_usually_have_it_but_a_denial_never(stances, evidence):
    assert stances_learned(stances, range(len(stances))) == evidence


def test_two_answers_of_yes_make_a_hedge_evidence():
    assert stances_learned(["", "former", "former"], [0, 1], [1]) == [""]
    assert stances_learned(["", "former", "former"], [0, 1, 2], [1, 2]) == ["", "former"]


@pytest.mark.parametrize(("found_again", "refutes"), [(20, True), (2, False)])
def test_silence_counts_only_where_a_true_subject_would_usually_show(found_again, refutes):
    stated = [((n, 100 + n), said(words)) for n in range(20) for words in ("leads", "heads")]
    stated += [((n, 100 + n), said(words)) for n in range(20, 40) for words in ("advises", "visits")]
    evidence = np.array([[0.9, 0.9 * (n < found_again)] if n < 20 else [0.2, 0.2] for n in range(40)]).ravel()

    labels = Witnesses(table(*stated), 0, PatternSettings()).on_subjects(evidence, anchors=evidence > 0.5)

    assert labels.refuted[40:].any() == refutes
