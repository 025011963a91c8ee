"""Small tables of candidates, written as text."""

from dataclasses import replace

import numpy as np

from spacy_snowball.entities.mentions import MentionSources
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.relations.auto.patterns import fetch_patterns
from spacy_snowball.relations.corpus import AnnotatedCorpus
from spacy_snowball.relations.learners.base import RoundState
from spacy_snowball.relations.statements import Context, Contexts, Schema, Statements


def context(text, order=(0, 1)):
    """Read `left | middle | right`."""
    return Context(order, *(side.strip() for side in text.split("|")))


def table(*stated, containment=()):
    """Each statement is a fact, such as (0, 10), and a context. Facts are numbered as they first appear."""
    said = [context(text) if isinstance(text, str) else text for _, text in stated]
    contexts, facts = list(dict.fromkeys(said)), list(dict.fromkeys(fact for fact, _ in stated))
    return Statements(
        schema=Schema.parse("ORG,GPE"),
        lexicon=lexicon("en"),
        document=np.arange(len(stated)),
        contexts=Contexts([Contexts.pack(*one) for one in contexts]),
        facts=np.array(facts, dtype=np.int32).reshape(-1, 2),
        context=np.array([contexts.index(one) for one in said], dtype=np.int32),
        fact=np.array([facts.index(fact) for fact, _ in stated], dtype=np.int32),
        containment=np.array(containment, dtype=np.int32).reshape(-1, 2),
    )


def with_patterns(statements):
    corpus = AnnotatedCorpus([], statements.lexicon, MentionSources(), None)
    return replace(statements, patterns=fetch_patterns(statements, corpus))


def one_fact_each(*contexts):
    return table(*(((number, 1000 + number), one) for number, one in enumerate(contexts)))


def round_state(statements, true=(), false=(), promoted=(), presumed_false=()):
    """The user gave `true` and `false`; the loop added the others. All are numbers of facts."""

    def mask(*numbers):
        return np.isin(np.arange(len(statements.facts)), numbers)

    return RoundState(
        true=mask(*true, *promoted),
        false=mask(*false, *presumed_false),
        given=mask(*true, *false),
        key=0,
        evidence=np.zeros(len(statements)),
    )
