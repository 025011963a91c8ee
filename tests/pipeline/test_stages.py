import pytest
import spacy
from toy import NEW, SEEDS, TEXTS, fitted, found, ruler_pipeline

from spacy_snowball import SnowballError


def staged(*learners, types="ORG,GPE"):
    nlp = ruler_pipeline()
    nlp.add_pipe("snowball_candidates", config={"types": types})
    for learner in learners:
        nlp.add_pipe(f"snowball_{learner}", config={"key": "first"}).fit(nlp.pipe(TEXTS), SEEDS)
    return nlp


@pytest.mark.parametrize(("types", "heads"), [("ORG,GPE", ["Sorrel"]), (None, ["Sorrel", "Denver"])])
def test_candidates_are_the_tuples_of_the_given_types_or_else_all_pairs(types, heads):
    doc = staged(types=types)(NEW)

    assert ([one.head.text for one in doc._.relation_candidates], found(doc)) == (heads, [])


def test_each_learner_attaches_the_confidence_that_it_gives_alone(tmp_path):
    staged("vs", "smt", types=None).to_disk(tmp_path)
    alone = {name: fitted(strategy=name, key="first")(NEW)._.relations[0].confidence for name in ("vs", "smt")}

    (relation,) = spacy.load(tmp_path)(NEW)._.relations

    assert (relation.scores, relation.confidence) == (alone, max(alone.values()))


def test_two_relations_can_score_the_same_candidates():
    nlp = staged("vs")
    sales = nlp.add_pipe("snowball_vs", "sales", config={"label": "SALES"})
    sales.fit(nlp.pipe(TEXTS), [("Norvane", "Lima"), ("Calder", "Miami")], negative_seeds=SEEDS)

    doc = nlp(f"{NEW} Ardmoor sold vans to dealers from Boston.")

    assert [(one.label, one.tail.text) for one in doc._.relations] == [("RELATION", "Denver"), ("SALES", "Boston")]


def test_a_learner_without_candidates_names_the_missing_stage():
    nlp = staged("vs")
    nlp.remove_pipe("snowball_candidates")

    with pytest.raises(SnowballError, match="add_pipe\\('snowball_candidates'"):
        nlp(NEW)
