from dataclasses import replace

import numpy as np
import pytest
from context_tables import round_state, table

from spacy_snowball.relations.learners.labels import PseudoLabeler
from spacy_snowball.relations.statements import Context

SEED, ACME, OSLO, BERGEN, NORWAY = (9, 19), 0, 10, 11, 12


def said(words, stance=""):
    return Context((0, 1), "", words, "", words, stance)


def taught_by(*stated, evidence, documents=None, key=0, **given):
    """Return which of the statements are confirmed and refuted. A seed is added after them."""
    statements = table(*stated, (SEED, said("seeded")), containment=[(OSLO, NORWAY)])
    if documents:
        statements = replace(statements, document=np.array([*documents, 99]))
    held = round_state(statements, true=[len(statements.facts) - 1], **given)
    taught = PseudoLabeler(statements).labels(replace(held, key=key, evidence=np.array([*evidence, 0.9])))
    # A sample of what nobody judged also counts against, but only faintly.
    return (taught.confirmed[:-1] > 0).tolist(), (taught.refuted[:-1] > 0.2).tolist()


def test_a_sure_statement_confirms_other_wordings_of_its_fact_but_not_itself():
    confirmed, _ = taught_by(((ACME, OSLO), said("sits in")), ((ACME, OSLO), said("of")), evidence=[0.9, 0])

    assert confirmed == [False, True]


def test_statements_that_begin_alike_do_not_confirm_each_other():
    stated = ((ACME, OSLO), said("sits in")), ((ACME, OSLO), said("sits near"))

    assert taught_by(*stated, evidence=[0.9, 0.9])[0] == [False, False]


def test_a_document_does_not_confirm_itself():
    stated = ((ACME, OSLO), said("sits in")), ((ACME, OSLO), said("of"))

    assert taught_by(*stated, evidence=[0.9, 0], documents=[1, 1])[0] == [False, False]


def test_another_value_is_refuted_but_a_container_is_neither_refuted_nor_confirmed():
    stated = ((ACME, OSLO), said("sits in")), ((ACME, BERGEN), said("sells in")), ((ACME, NORWAY), said("of"))

    assert taught_by(*stated, evidence=[0.9, 0, 0]) == ([False] * 3, [False, True, False])


def test_a_denied_fact_is_refuted_and_bears_no_witness():
    stated = ((ACME, OSLO), said("sits in")), ((ACME, BERGEN), said("of"))

    assert taught_by(*stated, evidence=[0.9, 0], false=[0]) == ([False, False], [True, False])


def test_without_a_key_a_rival_counts_against_a_statement_only_in_its_own_document():
    stated = ((ACME, OSLO), said("causes")), ((1, OSLO), said("cures")), ((2, OSLO), said("meets"))
    statements = replace(table(*stated, (SEED, said("seeded"))), document=np.array([0, 0, 1, 2]))
    held = replace(round_state(statements, true=[3]), key=None, evidence=np.array([0.99, 0.1, 0.1, 0.9]))

    _, beside_the_rival, elsewhere, _ = PseudoLabeler(statements).labels(held).refuted

    assert beside_the_rival > 5 * elsewhere


@pytest.mark.parametrize(
    ("stances", "evidence"),
    [
        (["", "", "", "planned"], [""]),
        (["", "planned", "planned"], ["", "planned"]),
        (["negated", "negated"], [""]),
    ],
)
def test_a_hedge_is_evidence_if_the_seeds_usually_have_it_but_a_denial_never(stances, evidence):
    statements = table(*(((n, 10 + n), said("buy", stance)) for n, stance in enumerate(stances)))

    assert PseudoLabeler(statements).stances(round_state(statements, true=range(len(stances)))) == evidence


def test_two_answers_of_yes_make_a_hedge_evidence():
    statements = table(*(((n, 10 + n), said("of", stance)) for n, stance in enumerate(["", "former", "former"])))

    def stances(*affirmed):
        held = round_state(statements, true=[0, *affirmed])
        return PseudoLabeler(statements).stances(replace(held, answered=np.isin([0, 1, 2], affirmed)))

    assert (stances(1), stances(1, 2)) == ([""], ["", "former"])
