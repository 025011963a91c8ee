"""The default strategy, on small made-up corpora whose right answers are known."""

import json
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import spacy

from spacy_snowball.corpus.examples import Examples
from spacy_snowball.corpus.records import Entity, LinkedEntity
from spacy_snowball.entities.detect import mark
from spacy_snowball.entities.mentions import MentionSources
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.output.answers import Answer
from spacy_snowball.relations.auto.settings import PatternSettings
from spacy_snowball.relations.auto.witnesses import Witnesses
from spacy_snowball.relations.bootstrap import LoopSettings
from spacy_snowball.relations.corpus import AnnotatedCorpus
from spacy_snowball.relations.extraction import apply_model
from spacy_snowball.relations.fit import Trainer
from spacy_snowball.relations.model import Model
from spacy_snowball.relations.occurrences import Occurrences
from spacy_snowball.relations.request import RunConfig
from spacy_snowball.relations.statements import Schema
from spacy_snowball.review.questions import RelationQuestions

SEATS = ["{0}, based in {1}, grew.", "{1}-based {0} grew.", "Shares of {0} of {1} rose."]
VISITS = ["{0} sold vans in {1}.", "{0} said that demand in {1} was weak."]


def firm(n):
    return f"Firm{n}x"


def town(n):
    return f"Town{n}x"


def annotated(stated, types="ORG,GPE", parse=None):
    """Each statement is a template and its two names, and is a document of its own."""
    texts = []
    for template, *names in stated:
        text = template.format(*names)
        spans = [
            Entity(text.index(name), text.index(name) + len(name), label)
            for name, label in zip(names, types.split(","), strict=True)
        ]
        texts.append(mark(text, lexicon("en"), entities=sorted(LinkedEntity(*span) for span in spans)))
    return AnnotatedCorpus(texts, lexicon("en"), MentionSources(), parse)


def train(stated, seeds, key="auto", types="ORG,GPE", parse=None, answers=(), **options):
    config = RunConfig(seeds=Examples.of(seeds), key=key, types=types, **options)
    return Trainer(annotated(stated, types, parse), config).fit(answers)


def rows(trained):
    return {row.cells for row in trained.rows()}


@pytest.fixture(scope="module")
def news():
    """The five seeds have only the first wording. Each other firm has two of the three, and two visits elsewhere."""
    lots = random.Random(0)
    stated = [(SEATS[0], firm(n), town(n)) for n in range(5)]
    for n in range(5, 80):
        stated += [(template, firm(n), town(n)) for template in lots.sample(SEATS, 2)]
    return stated + [(visit, firm(n), town(100 + lots.randrange(30))) for n in range(80) for visit in VISITS]


SEEDS = [(firm(n), town(n)) for n in range(5)]
SEATED = {(firm(n), town(n)) for n in range(80)}


def test_wordings_that_no_seed_has_are_learned_and_distractors_are_not(news):
    trained = train(news, SEEDS)

    assert rows(trained) == SEATED
    assert trained.model.key == 0
    assert len(trained.fit.rounds) < LoopSettings().max_rounds


def test_the_same_input_gives_the_same_model(news):
    assert train(news, SEEDS).model.to_data() == train(news, SEEDS).model.to_data()


def test_a_saved_model_scores_as_learning_did_and_holds_no_name(news):
    extraction = train(news, SEEDS)
    saved = json.dumps(extraction.model.to_data())

    again = apply_model(Model.from_data(json.loads(saved)), extraction.occurrences)

    assert again.predictions.statements == pytest.approx(extraction.predictions.statements)
    assert again.credit.tolist() == extraction.credit.tolist()
    assert "firm1" not in saved.lower()


@pytest.mark.parametrize(
    "template",
    ["{0} is not based in {1}.", "{0}, formerly based in {1}, grew.", "{0} will be based in {1}."],
)
def test_a_hedged_statement_is_no_evidence(news, template):
    assert rows(train([*news, (template, "Hedgex", town(1))], SEEDS)) == SEATED


def test_an_inferred_key_spares_a_second_value_that_is_as_clear_and_a_given_key_does_not(news):
    twice = [*news, *((template, "Twinx", place) for template in SEATS[:1] for place in (town(1), town(2)))]
    twice.append((SEATS[1], "Twinx", town(1)))

    def values(key):
        return {place for name, place in rows(train(twice, SEEDS, key)) if name == "Twinx"}

    assert values("auto") == {town(1), town(2)}
    assert values("first") == {town(1)}


def test_a_many_valued_relation_gets_no_key_and_keeps_every_value():
    true = {(firm(n), town((n + step) % 40)) for n in range(40) for step in (0, 7, 19)}
    stated = [("{0} opened a plant in {1}.", *pair) for pair in sorted(true)]
    stated += [(VISITS[1], firm(n), town(100 + n)) for n in range(40)]

    trained = train(stated, SEEDS)

    assert trained.model.key is None
    assert rows(trained) == true


def test_a_rejected_pattern_finds_nothing_more(news):
    lone = [*news, (SEATS[1], "Lonex", town(1))]

    assert ("Lonex", town(1)) in rows(train(lone, SEEDS))
    assert ("Lonex", town(1)) not in rows(train(lone, SEEDS, answers=[Answer("pattern", ("[2] - based [1]",), "no")]))


def test_a_few_negative_seeds_outweigh_many_finds_of_their_pattern(news):
    possessive = "Fans of {1}'s {0} cheered."
    stated = [*news, *((possessive, firm(n), town(n)) for n in range(5, 80))]
    stated += [(possessive, f"Club{n}x", town(n)) for n in range(9)]
    clubs = [(f"Club{n}x", town(n)) for n in range(9)]

    assert set(clubs) < rows(train(stated, SEEDS))
    assert rows(train(stated, SEEDS, negative_seeds=clubs[:5])) == SEATED


def test_without_a_key_one_clear_statement_among_many_vague_ones_is_chance():
    stated = [("{0} opened a plant in {1}.", firm(n), town(n)) for n in range(30)]
    stated += [(f"{{0}} said that demand{'s' * n} in {{1}} was weak.", "Wirex", town(1)) for n in range(60)]
    stated += [("{0} opened a plant in {1}.", "Wirex", town(1))]
    stated += [(VISITS[1], firm(n), town(100 + n)) for n in range(40)]

    assert rows(train(stated, SEEDS, "none")) == {(firm(n), town(n)) for n in range(30)}


def test_denying_a_row_lets_its_rival_in(news):
    rivals = [*news, *((template, "Twinx", town(1)) for template in SEATS), (SEATS[0], "Twinx", town(2))]

    found = rows(train(rivals, SEEDS, "first", answers=[Answer("row", ("Twinx", town(1)), "no")]))

    assert found - SEATED == {("Twinx", town(2))}


def test_direction_is_right_in_the_active_and_the_passive():
    buyers = ["Norvane", "Calder", "Tessaro", "Quillon", "Halvern", "Ardmoor", "Sorrel", "Pellam", "Corvale", "Lumora"]
    deals = list(zip(buyers, (f"{name}tech" for name in reversed(buyers)), strict=True))
    deals = [(buyer, f"Ex{target.lower()}") for buyer, target in deals]
    wordings = ["Last year {0} acquired {1}.", "Last year {1} was acquired by {0}."]
    stated = [(wording, *deal) for deal in deals[:5] for wording in wordings]
    stated += [(wordings[n % 2], *deal) for n, deal in enumerate(deals[5:])]
    stated += [("Last year {0} sued {1} over a patent.", buyers[n], buyers[n - 1]) for n in range(10)]

    trained = train(stated, deals[:5], types="ORG,ORG", parse=spacy.load("en_core_web_sm").pipe)

    assert trained.model.needs == {"paths"}
    assert rows(trained) == set(deals)


def test_a_corpus_is_parsed_only_if_it_is_small_and_new_text_only_where_the_words_leave_a_chance(news):
    parsed = []
    nlp = spacy.load("en_core_web_sm")

    def parse(texts):
        texts = list(texts)
        parsed.extend(texts)
        return nlp.pipe(texts)

    assert not train(news, SEEDS, parse=parse, settings={"auto": {"max_parsed": 40}}).model.needs
    assert not parsed
    model = train(news, SEEDS, parse=parse).model
    parsed.clear()
    apply_model(
        replace(model, scorers={"patterns": replace(model.scorers["patterns"], parse_from=0)}),
        Occurrences(annotated(news, parse=parse), model.schema),
    )
    assert parsed
    assert not any("vans" in text or "demand" in text for text in parsed)


@pytest.fixture(scope="module")
def staff():
    """Each person has one employer and one job, and is quoted in three wordings. One in five is a chief."""
    stated = []
    for n in range(150):
        job = ["chief", "analyst", "analyst", "spokesman", "economist"][n % 5]
        wordings = [f"{{1}} {job} {{0}} spoke.", f"{{0}}, the {job} at {{1}}, spoke.", "They quoted {0} of {1} today."]
        stated += [(wording, f"Person{n}x", firm(n % 70)) for wording in wordings]
        stated.append(("{0} declined to talk about {1} today.", f"Person{n}x", firm(80 + n % 9)))
    return stated


def employed(numbers):
    return [(f"Person{n}x", firm(n % 70)) for n in numbers]


def test_the_table_is_as_narrow_as_the_seeds(staff):
    chiefs = train(staff, employed(range(0, 25, 5)), types="PERSON,ORG")
    anyone = train(staff, employed(range(5)), types="PERSON,ORG")

    assert rows(chiefs) == set(employed(range(0, 150, 5)))
    assert rows(anyone) == set(employed(range(150)))


def test_more_seeds_or_an_earlier_table_give_no_worse_a_table(news):
    for count in (10, 40, 80):
        assert rows(train(news, sorted(SEATED)[:count])) == SEATED


def test_seeds_that_share_nothing_give_few_rows_and_advice():
    lots = random.Random(0)
    words = [f"verb{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]
    stated = [(f"{{0}} {' '.join(lots.sample(words, 3))} {{1}}.", firm(n), town(n)) for n in range(400)]

    trained = train(stated, SEEDS)

    assert len(rows(trained)) < len(stated) / 5
    assert {row.cells for row in trained.rows(0.9)} == set(SEEDS)
    assert int(trained.fit.notes["Seeds"].split()[0]) < 3
    assert "`review`" in trained.fit.notes["Seeds"]


def test_the_same_answers_give_the_same_table_however_they_came(news):
    answers = [Answer("row", (firm(n), town(n)), "no") for n in range(10, 37)]
    config = RunConfig(seeds=Examples.of(SEEDS), types="ORG,GPE")
    one_by_one = Trainer(annotated(news), config)
    for count in (0, 1, 9):
        one_by_one.fit(answers[:count])

    at_once = Trainer(annotated(news), config).fit(answers[::-1])

    assert one_by_one.fit(answers).rows() == at_once.rows()


def test_answers_of_no_about_a_doubtful_wording_leave_the_rest_of_the_table(news):
    stated = [*news, *(("Fans of {1}'s {0} cheered.", f"Club{n}x", town(n)) for n in range(40))]

    found = rows(train(stated, SEEDS, answers=[Answer("row", (f"Club{n}x", town(n)), "no") for n in range(27)]))

    assert found == SEATED


def test_review_opens_with_the_wording_that_carries_most_rows(staff):
    stated = [*staff, *(("{1} analyst {0} spoke.", f"Extra{n}x", firm(n)) for n in range(60))]

    question = RelationQuestions(train(stated, employed(range(5)), types="PERSON,ORG"), None).next(0, (), False)

    assert (question.kind, question.subject) == ("pattern", ("[2] analyst [1]",))


def witnesses(stated, key):
    statements = Occurrences(annotated(stated), Schema.parse("ORG,GPE")).statements
    wordings = np.array([statements.contexts[n].core for n in statements.context])
    return Witnesses(statements, key, PatternSettings()), wordings


def test_wordings_that_give_everyone_one_value_do_not_vouch_for_each_other():
    stated = [(wording, firm(n), "Union") for n in range(50) for wording in ("{0} sells to {1}.", "{0} left {1}.")]
    stated += [(wording, firm(n), town(n)) for n in range(50, 100) for wording in (SEATS[0], SEATS[2])]
    found, wordings = witnesses(stated, key=0)

    labels = found.on_values(np.full(200, 0.9))

    assert set(wordings[labels.confirmed > 0]) == {", based in", "of"}


@pytest.mark.parametrize(("deals", "refuted"), [(40, {"lent to", "met"}), (39, set())])
def test_without_a_key_a_wording_must_find_the_rows_that_the_clearest_ones_find(deals, refuted):
    stated = [(wording, firm(n), town(n)) for n in range(deals) for wording in ("{0} bought {1}.", "{0} took {1}.")]
    stated += [(wording, firm(n), town(n)) for n in range(50, 90) for wording in ("{0} lent to {1}.", "{0} met {1}.")]
    found, wordings = witnesses(stated, key=None)

    labels = found.on_subjects(np.full(len(stated), 0.6), anchors=np.isin(wordings, ["bought", "took"]))

    assert set(wordings[labels.refuted > 0]) == refuted


def test_what_only_one_much_discussed_seed_says_is_its_own_story(news):
    def weight_of_videos(tellers):
        things = [f"{size}{noun}s" for size in "abcdefghij" for noun in "klmnopqrstuvwxy"]
        story = [(f"{{0}} filmed videos of {thing} at {{1}}.", *SEEDS[n % tellers]) for n, thing in enumerate(things)]
        others = [("{0} filmed videos at {1}.", firm(n), town(n)) for n in (500, 501)]
        others += [(visit, firm(n), town(n + 1)) for n in range(600, 1000) for visit in VISITS]
        weights = train(news + story + others, SEEDS, key="none").model.scorers["patterns"].weights
        return weights["w… video* …"][0]

    assert 0 < weight_of_videos(tellers=1) < weight_of_videos(tellers=5) / 2


def test_one_seed_that_is_only_listed_does_not_make_a_row_of_every_list():
    wordings = ["{0}, a unit of {1}, grew.", "{0}, which {1} owns, grew.", "{0} and {1} grew."]
    stated = [(wordings[n % 3], firm(n), firm(n + 100)) for n in range(30)]
    stated += [("{0} sold vans to {1}.", firm(n), firm(n + 100)) for n in range(200, 300)]

    found = rows(train(stated, [(firm(n), firm(n + 100)) for n in range(3)], key="none", types="ORG,ORG"))

    assert found == {(firm(n), firm(n + 100)) for n in range(30) if n % 3 < 2 or n == 2}


def test_seeds_that_do_not_foretell_each_other_are_not_taken_for_a_common_relation():
    lots = random.Random(0)
    words = ["".join(letters) + "o" for letters in product("bcdfghkl", repeat=3)]
    stated = [(f"{{0}} {' '.join(lots.sample(words, 9))} {{1}}.", firm(n), town(n)) for n in range(4000)]
    like_a_seed = (firm(4000), town(4000))

    found = rows(train([*stated, (stated[0][0], *like_a_seed)], SEEDS, key="none"))

    assert like_a_seed in found
    assert len(found) < len(stated) / 100
