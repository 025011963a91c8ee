from context_tables import context, one_fact_each, round_state

from spacy_snowball.relations.learners.dipre import DipreLearner, DipreSettings, Template
from spacy_snowball.relations.statements import Context

SEEDS = "shares of | , based in | , rose", "chief of | , based in | , resigned"


def learn(statements, settings=None, **held):
    return DipreLearner(statements, settings or DipreSettings()).learn(round_state(statements, **held))


def test_a_pattern_keeps_the_common_ending_and_beginning():
    contexts = [
        Context((0, 1), "Shares of ", ", based in ", ", rose 2% "),
        Context((0, 1), " chief of ", ", based in ", ", resigned"),
    ]

    template = Template.shared_by(contexts, characters=10)

    assert (template.prefix, template.suffix, template.specificity) == (" of ", ", r", 132)


def test_a_match_is_literal_and_certain():
    others = "unit of | , based in | , reported", "unit of | , based in | , said", context(SEEDS[0], order=(1, 0))

    statements = one_fact_each(*SEEDS, *others)
    scorer, scores = learn(statements, true=[0, 1])

    assert scores.fact_probability(statements).tolist() == [1, 1, 1, 0, 0]
    assert scorer.patterns == [("… of [1] , based in [2] , r…", 1, 2)]


def test_a_group_that_is_too_vague_is_split():
    statements = one_fact_each(*SEEDS, "| , based in | . x", "| , based in | . x", "a | , based in | b")

    scorer, _ = learn(statements, DipreSettings(min_specificity=50), true=range(5))  # 5 facts × 10 characters

    assert [(template.prefix, template.suffix) for template in scorer.support] == [(" of", ", r"), ("¶", ". x")]


def test_support_times_specificity_must_exceed_the_threshold():
    statements = one_fact_each(*SEEDS)  # 2 facts × 3 × 10 × 3 characters

    kept = [len(learn(statements, DipreSettings(min_specificity=t), true=[0, 1])[0].patterns) for t in (179, 180)]

    assert kept == [1, 0]


def test_a_pattern_that_finds_a_denied_fact_is_dropped():
    statements = one_fact_each(*SEEDS, "unit of | , based in | , reported")

    assert learn(statements, true=[0, 1], false=[2])[0].patterns == []
    assert learn(statements, true=[0, 1], presumed_false=[2])[0].patterns != []


def test_a_middle_alone_is_a_pattern_but_an_empty_one_is_not():
    statements = one_fact_each("a | of | b", "c | of | d", "e | | f", "e | | f")

    scorer, _ = learn(statements, DipreSettings(min_specificity=0), true=range(4))

    assert [pattern.text for pattern in scorer.patterns] == ["[1] of [2]"]
