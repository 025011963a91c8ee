from context_tables import beliefs, context, one_fact_each

from spacy_snowball.candidates.context import Context
from spacy_snowball.learners.dipre import DipreLearner, DipreSettings, Template

SEEDS = "shares of | , based in | , rose", "chief of | , based in | , resigned"


def learn(candidates, settings=None, **held):
    return DipreLearner(candidates, settings or DipreSettings()).learn(beliefs(candidates, **held))


def test_a_pattern_keeps_the_common_ending_and_beginning():
    contexts = [
        Context((0, 1), "Shares of ", ", based in ", ", rose 2% "),
        Context((0, 1), " chief of ", ", based in ", ", resigned"),
    ]

    template = Template.shared_by(contexts, characters=10)

    assert (template.prefix, template.suffix, template.specificity) == (" of ", ", r", 132)


def test_a_match_is_literal_and_certain():
    others = "unit of | , based in | , reported", "unit of | , based in | , said", context(SEEDS[0], order=(1, 0))

    scorer, scores = learn(one_fact_each(*SEEDS, *others), true=[0, 1])

    assert scores.facts.tolist() == [1, 1, 1, 0, 0]
    assert scorer.patterns == [("… of [1] , based in [2] , r…", 1, 2)]


def test_a_group_that_is_too_vague_is_split():
    candidates = one_fact_each(*SEEDS, "| , based in | . x", "| , based in | . x", "a | , based in | b")

    scorer, _ = learn(candidates, DipreSettings(min_specificity=50), true=range(5))  # 5 facts × 10 characters

    assert [(template.prefix, template.suffix) for template in scorer.support] == [(" of", ", r"), ("¶", ". x")]


def test_support_times_specificity_must_exceed_the_threshold():
    candidates = one_fact_each(*SEEDS)  # 2 facts × 3 × 10 × 3 characters

    kept = [len(learn(candidates, DipreSettings(min_specificity=t), true=[0, 1])[0].patterns) for t in (179, 180)]

    assert kept == [1, 0]


def test_a_pattern_that_finds_a_denied_fact_is_dropped():
    candidates = one_fact_each(*SEEDS, "unit of | , based in | , reported")

    assert learn(candidates, true=[0, 1], false=[2])[0].patterns == []
    assert learn(candidates, true=[0, 1], presumed_false=[2])[0].patterns != []


def test_a_middle_alone_is_a_pattern_but_an_empty_one_is_not():
    candidates = one_fact_each("a | of | b", "c | of | d", "e | | f", "e | | f")

    scorer, _ = learn(candidates, DipreSettings(min_specificity=0), true=range(4))

    assert [pattern.text for pattern in scorer.patterns] == ["[1] of [2]"]
