import pytest
from spacy.tokens import Doc

from spacy_snowball.roles.patterns import patterns_of

TYPES = [
    ("<subj> PassVP", "The pilot was hired.", "pilot", "<subj> was hired"),
    ("<subj> ActVP", "The pilot resigned.", "pilot", "<subj> resigned"),
    ("<subj> ActVP Dobj", "The storm caused damage.", "storm", "<subj> caused damage"),
    ("<subj> ActInfVP", "The pilot tried to land.", "pilot", "<subj> tried to land"),
    ("<subj> PassInfVP", "The pilot was expected to resign.", "pilot", "<subj> was expected to resign"),
    ("<subj> AuxVP Dobj", "The pilot was a witness.", "pilot", "<subj> is witness"),
    ("<subj> AuxVP Adj", "The pilot is safe.", "pilot", "<subj> is safe"),
    ("ActVP <dobj>", "The airline hired a pilot.", "pilot", "hired <dobj>"),
    ("InfVP <dobj>", "It is hard to hire a pilot.", "pilot", "to hire <dobj>"),
    ("ActInfVP <dobj>", "The airline planned to hire a pilot.", "pilot", "planned to hire <dobj>"),
    ("PassInfVP <dobj>", "The airline was expected to hire a pilot.", "pilot", "was expected to hire <dobj>"),
    ("Subj AuxVP <dobj>", "The winner is a pilot.", "pilot", "winner is <dobj>"),
    ("NP Prep <np>", "The case against the pilot failed.", "pilot", "case against <np>"),
    ("ActVP Prep <np>", "The crew argued with the pilot.", "pilot", "argued with <np>"),
    ("PassVP Prep <np>", "The plane was flown by a pilot.", "pilot", "was flown by <np>"),
    ("InfVP Prep <np>", "They wanted to speak with the pilot.", "pilot", "to speak with <np>"),
    ("<possessive> NP", "The pilot's licence expired.", "pilot", "<possessive>'s licence"),
]


@pytest.fixture
def patterns(english):
    return lambda text, word: patterns_of(next(token for token in english(text) if token.text == word))


def test_there_are_seventeen_types():
    assert len({kind for kind, *_ in TYPES}) == 17


@pytest.mark.parametrize(("kind", "sentence", "word", "text"), TYPES, ids=[kind for kind, *_ in TYPES])
def test_each_type_extracts_its_phrase(patterns, kind, sentence, word, text):
    assert (kind, text) in [pattern[:2] for pattern in patterns(sentence, word)]


@pytest.mark.parametrize(
    ("sentence", "word", "text"),
    [
        ("The depot and the bridge were sold.", "bridge", "<subj> was sold"),
        ("The bridge was built and sold.", "bridge", "<subj> was sold"),
        ("We met the pilots hired in May.", "pilots", "<subj> was hired"),
        ("We met the pilots who were hired.", "pilots", "<subj> was hired"),
        ("They hired Ann Lee, a pilot, in May.", "pilot", "hired <dobj>"),
        ("They hired a group of pilots.", "pilots", "hired <dobj>"),
        ("They shut down the plant.", "plant", "shut down <dobj>"),
        ("The airline has debts.", "airline", "<subj> has debts"),
    ],
)
def test_a_phrase_is_reached_through_the_grammar_around_it(patterns, sentence, word, text):
    assert text in [pattern.text for pattern in patterns(sentence, word)]


def test_a_perfect_tense_is_not_passive(patterns):
    assert [pattern.text for pattern in patterns("The pilot has resigned.", "pilot")] == ["<subj> resigned"]


def test_voice_and_tense_share_a_frame(patterns):
    sentences = ["The pilot was hired.", "She hires a pilot.", "It is hard to hire a pilot."]

    assert {pattern.frame for text in sentences for pattern in patterns(text, "pilot")} == {"hire object"}


def test_a_name_in_a_pattern_becomes_its_type(patterns):
    assert "<subj> visited GPE" in [pattern.text for pattern in patterns("The pilot visited France.", "pilot")]


def test_a_chain_of_verbs_may_be_longer_than_the_stack(english):
    verbs = 1100
    doc = Doc(
        english.vocab,
        words=["Pilots", *["ran"] * verbs],
        heads=[1, 1, *range(1, verbs)],
        deps=["nsubj", "ROOT", *["conj"] * (verbs - 1)],
        pos=["NOUN", *["VERB"] * verbs],
    )

    assert [pattern.text for pattern in patterns_of(doc[0])] == ["<subj> ran"]
