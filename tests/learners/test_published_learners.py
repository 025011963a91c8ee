"""What VS, SMT and DIPRE all promise."""

import json

import pytest
from context_tables import context, one_fact_each, round_state, table

from spacy_snowball.errors import SnowballError
from spacy_snowball.relations.learners.dipre import DipreLearner, DipreSettings
from spacy_snowball.relations.learners.smt import SMTLearner, SMTSettings
from spacy_snowball.relations.learners.vs import VSLearner, VSSettings

CANDIDATES = one_fact_each(
    *(f"{number}secret of | , based in | , {number}hush" for number in range(6)),
    *(context(f"the | - based | said {number + 10}hush", order=(1, 0)) for number in range(4)),
    *(f"| sold {number + 20}secret to | ." for number in range(6)),
)
BELIEFS = round_state(CANDIDATES, true=[0, 1, 2, 3, 4, 6, 7, 8], false=[10, 11, 12, 13, 14])


@pytest.fixture(params=[(VSLearner, VSSettings), (SMTLearner, SMTSettings), (DipreLearner, DipreSettings)])
def build(request):
    learner, settings = request.param
    return lambda statements: learner(statements, settings())


def columns(scores, statements=CANDIDATES):
    return [one.tolist() for one in (scores.probability, scores.fact_probability(statements), scores.pattern)]


def saved_and_loaded(scorer):
    return type(scorer).from_data(json.loads(json.dumps(scorer.to_data())))


def test_unknown_facts_score_as_the_known_ones_that_are_worded_alike(build):
    scorer, scores = build(CANDIDATES).learn(BELIEFS)

    assert min(scores.fact_probability(CANDIDATES)[[5, 9]]) > 0.6 > 0.3 > scores.fact_probability(CANDIDATES)[15]
    assert scorer.patterns[scores.pattern[5]].support >= 5


def test_a_saved_scorer_repeats_what_learning_said(build):
    scorer, scores = build(CANDIDATES).learn(BELIEFS)

    loaded = saved_and_loaded(scorer)

    assert columns(loaded.score(CANDIDATES)) == columns(scores)
    assert loaded.patterns == scorer.patterns


def test_a_statement_scores_the_same_in_any_table(build):
    scorer, scores = build(CANDIDATES).learn(BELIEFS)

    alone = [scorer.score(one_fact_each(one)).probability[0] for one in CANDIDATES.contexts]

    assert alone == pytest.approx(scores.probability)


def test_a_word_that_one_fact_alone_brought_is_not_saved(build):
    saved = json.dumps(build(CANDIDATES).learn(BELIEFS)[0].to_data())

    assert not [number for number in range(30) if f"{number}secret" in saved or f"{number}hush" in saved]


@pytest.mark.parametrize("statements", [table(), one_fact_each("||"), CANDIDATES])
def test_nothing_is_learned_from_no_beliefs(build, statements):
    scorer, scores = build(statements).learn(round_state(statements))

    assert scorer.patterns == []
    assert (scores.pattern == -1).all()
    assert (saved_and_loaded(scorer).score(CANDIDATES).probability <= 0.5).all()


def test_a_text_without_candidates_gets_no_scores(build):
    assert columns(build(CANDIDATES).learn(BELIEFS)[0].score(table()), table()) == [[], [], []]


@pytest.mark.parametrize(
    ("settings", "name", "value"),
    [
        (VSSettings, "promote_at", 90),
        (VSSettings, "min_similarity", float("nan")),
        (VSSettings, "window", 0),
        (SMTSettings, "depth", 40),
        (SMTSettings, "smoothing", 0),
        (DipreSettings, "min_support", 0),
    ],
)
def test_a_setting_out_of_range_is_named(settings, name, value):
    with pytest.raises(SnowballError, match=f"{name} must be .*, but is {value}"):
        settings(**{name: value})
