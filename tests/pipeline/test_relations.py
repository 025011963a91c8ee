import json
import warnings

import pytest
import spacy
from spacy.training import Example
from toy import NEW, PATTERNS, SEEDS, TEXTS, fitted, found, ruler_pipeline

from spacy_snowball import Relation, SnowballError, set_relations
from spacy_snowball.config import STRATEGIES

SALES = [("Norvane", "Lima"), ("Calder", "Miami")]


@pytest.fixture(scope="module")
def english():
    firms = {"Microsoft": "Redmond", "Intel": "Santa Clara", "Boeing": "Seattle", "Nokia": "Helsinki", "BMW": "Munich"}
    texts = [
        *(f"{firm}, based in {town}, said profit rose." for firm, town in firms.items()),
        *(f"{town}-based {firm} hired staff." for firm, town in firms.items()),
        "Intel sold chips in China.",
        "Microsoft opened a shop in Paris.",
    ]
    nlp = spacy.load("en_core_web_sm")
    relations = nlp.add_pipe("snowball_relations")
    relations.fit(nlp.pipe(texts), seeds=[("Microsoft", "Redmond"), ("Intel", "Santa Clara")])
    return nlp


def test_two_seeds_and_a_dozen_sentences_are_enough(english):
    (relation,) = english("Oslo-based Norvane AS grew.")._.relations

    assert (relation.head.text, relation.label, relation.tail.text) == ("Norvane AS", "RELATION", "Oslo")
    assert relation.confidence > 0.5
    assert list(relation.scores) == ["patterns"]


def test_patterns_of_grammar_ask_for_the_parser(english):
    with english.select_pipes(disable="parser"), pytest.raises(SnowballError, match="needs the pipeline's 'parser'"):
        english("Oslo-based Norvane AS grew.")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_gives_the_same_after_saving_and_keeps_no_name(strategy):
    nlp, other = fitted(strategy=strategy, key="first"), ruler_pipeline()
    saved = nlp.get_pipe("snowball_relations").to_bytes()
    other.add_pipe("snowball_relations").from_bytes(saved)

    (before,), (after,) = nlp(NEW)._.relations, other(NEW)._.relations

    assert (after.offsets, after.confidence, after.scores) == (((0, 6), (17, 23)), before.confidence, before.scores)
    assert not [name for name in PATTERNS if name["pattern"].lower() in saved.decode().lower()]


def test_a_rejected_pair_is_only_a_candidate():
    doc = fitted()("Sorrel sold vans to dealers from Boston.")

    assert (found(doc), [one.accepted for one in doc._.relation_candidates]) == ([], [False])


@pytest.mark.parametrize("text", ["", " \n", "Nothing here.", "Sorrel grew."])
def test_a_text_without_pairs_has_no_relations(text):
    assert fitted()(text)._.relation_candidates == []


def test_several_relations_share_a_pipeline_and_are_named_after_their_components():
    nlp = ruler_pipeline()
    seat, sales = nlp.add_pipe("snowball_relations", "seat"), nlp.add_pipe("snowball_relations", "sales")
    with warnings.catch_warnings(action="error"):
        seat.fit(nlp.pipe(TEXTS), SEEDS)
        sales.fit(nlp.pipe(TEXTS), SALES, negative_seeds=SEEDS)

    doc = nlp(nlp(f"{NEW} Ardmoor sold vans to dealers from Boston."))

    assert [(one.label, one.tail.text) for one in doc._.relations] == [("SEAT", "Denver"), ("SALES", "Boston")]


def test_an_unfitted_component_warns_like_an_empty_ruler():
    nlp = ruler_pipeline()
    nlp.add_pipe("snowball_relations")

    with pytest.warns(UserWarning, match="'snowball_relations' has learned nothing"):
        assert found(nlp(NEW)) == []


def test_a_pipeline_without_entities_names_what_is_missing():
    nlp = fitted()
    nlp.remove_pipe("entity_ruler")

    with pytest.raises(SnowballError, match=r"needs entities.*'ner' or 'entity_ruler'"):
        nlp(NEW)


@pytest.mark.parametrize(
    ("texts", "seeds", "message"),
    [
        ([], SEEDS, "no Docs to learn from"),
        (TEXTS, [], "There are no seeds"),
        (TEXTS, ["Norvane", "Oslo"], "must have 2 names"),
        (TEXTS, [("Acme", "Leeds")], "never has 'Acme'"),
    ],
)
def test_a_failed_fit_says_why_and_keeps_what_was_learned(texts, seeds, message):
    nlp = fitted()

    with pytest.raises(SnowballError, match=message):
        nlp.get_pipe("snowball_relations").fit(nlp.pipe(texts), seeds)
    assert found(nlp(NEW)) == [("Sorrel", "Denver")]


def test_fit_wants_docs_and_names_each_seed_that_it_misses(caplog):
    nlp = ruler_pipeline()
    relations = nlp.add_pipe("snowball_relations")

    with pytest.raises(SnowballError, match="takes Docs, not str"):
        relations.fit(TEXTS, SEEDS)
    relations.fit(nlp.pipe(TEXTS), [*SEEDS, ("Tessarro", "Milan")])

    assert "did you mean 'Tessaro'?" in caplog.text


@pytest.mark.parametrize("config", [{"min_confidence": 1.5}, {"strategy": "best"}, {"key": "third"}, {"types": "ORG"}])
def test_a_bad_setting_is_refused_at_once(config):
    with pytest.raises(SnowballError, match=str(*config.values())):
        ruler_pipeline().add_pipe("snowball_relations", config=config)


def test_settings_given_at_loading_override_the_saved_ones(tmp_path):
    fitted(label="SEAT", min_confidence=0.1).to_disk(tmp_path)

    def load(**settings):
        return spacy.load(tmp_path, config={"components": {"snowball_relations": settings}})

    assert [one.label for one in load()(NEW)._.relations] == ["SEAT"]
    assert [one.label for one in load(label="HQ")(NEW)._.relations] == ["HQ"]
    assert found(load(min_confidence="1.0")(NEW)) == []


def test_a_whole_pipeline_survives_as_bytes():
    other = ruler_pipeline()
    other.add_pipe("snowball_relations")

    other.from_bytes(fitted().to_bytes(), exclude=["entity_ruler"])

    assert found(other(NEW)) == [("Sorrel", "Denver")]


@pytest.mark.parametrize(
    ("saved", "message"),
    [({"format": 99}, "format 99.*Upgrade"), ({"format": 1, "state": {}}, "damaged"), ([], "damaged")],
)
def test_state_that_is_newer_or_damaged_is_refused(saved, message):
    with pytest.raises(SnowballError, match=message):
        ruler_pipeline().add_pipe("snowball_relations").from_bytes(json.dumps(saved).encode())


def test_evaluate_scores_against_relations_on_the_reference():
    nlp, examples = fitted(label="SEAT"), []
    for text in (NEW, "Ardmoor sold vans to dealers from Boston."):
        reference = ruler_pipeline()(text)
        set_relations(reference, [Relation(args=reference.ents, label="SEAT")])
        examples.append(Example(nlp.make_doc(text), reference))

    scores = nlp.evaluate(examples)

    assert (scores["snowball_p"], scores["snowball_r"]) == (1, 0.5)
    assert scores["snowball_per_type"]["SEAT"]["f"] == scores["snowball_f"] == pytest.approx(2 / 3)


def test_arguments_come_from_a_span_group_or_a_list_of_terms():
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler").add_patterns([one for one in PATTERNS if one["label"] == "ORG"])
    towns = [one["pattern"] for one in PATTERNS if one["label"] == "GPE"]
    nlp.add_pipe("snowball_relations", config={"span_group": "ruler"}).fit(nlp.pipe(TEXTS), SEEDS, terms={"T": towns})

    assert [(span.text, span.label_) for span in nlp(NEW)._.relations[0].args] == [("Sorrel", "ORG"), ("Denver", "T")]


def test_a_language_needs_neither_spaces_nor_case():
    firms = {"华为": "深圳", "小米": "北京", "海尔": "青岛", "格力": "珠海"}
    nlp = spacy.blank("zh")
    labelled = [("ORG", name) for name in (*firms, "吉利")] + [("GPE", name) for name in (*firms.values(), "杭州")]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": name} for label, name in labelled])
    texts = [
        *(f"{firm}的总部位于{town}。" for firm, town in firms.items()),
        "华为把手机卖到北京。",
        "海尔把冰箱卖到珠海。",
    ]
    nlp.add_pipe("snowball_relations", config={"key": "first"}).fit(nlp.pipe(texts), list(firms.items())[:2])

    assert found(nlp("吉利的总部位于杭州。格力把空调卖到青岛。")) == [("吉利", "杭州")]
