import json
from dataclasses import replace

import pytest

from spacy_snowball.corpus.reading import read_corpus
from spacy_snowball.errors import SnowballError
from spacy_snowball.roles.inputs import Classes, Mark, read_marked
from spacy_snowball.roles.learning import learn_roles
from spacy_snowball.roles.lexicon import grow_lexicon
from spacy_snowball.roles.model import RoleModel
from spacy_snowball.roles.ranking import Expansion

STORY = "The maker recalled 200 irons. The plug can cause burns."


@pytest.fixture(scope="module")
def unmarked(assets, parse):
    return parse(*(document.text for document in read_corpus([assets / "unmarked.jsonl"])))


def added(learned):
    return {(pattern.text, pattern.role) for pattern in learned.patterns if pattern.source == "expansion"}


def test_marks_and_example_words_are_enough_to_fill_roles(learned, filled):
    assert filled(learned.model, STORY) == [("product", "200 irons"), ("hazard", "burns")]


def test_capitals_give_the_same_fills(learned, filled):
    assert filled(learned.model, STORY.upper()) == [("product", "200 IRONS"), ("hazard", "BURNS")]


def test_a_class_word_outside_the_event_fills_nothing(learned, filled):
    assert filled(learned.model, "The shop sells heaters. The firefighters put out a fire.") == []


def test_a_selectional_restriction_keeps_out_another_class(learned, filled):
    assert filled(learned.model, "The maker recalled its workers.") == []


def test_patterns_come_in_order_of_rlogf(learned):
    ranks = [pattern.rlogf for pattern in learned.patterns]

    assert ranks == sorted(ranks, reverse=True)
    assert ("<subj> was recalled", "product") in [(pattern.text, pattern.role) for pattern in learned.patterns[:6]]


def test_a_class_grows_to_nouns_that_are_used_like_its_words(learned):
    members = learned.model.lexicon.members("hazard")

    assert "laceration" in members
    assert "toaster" not in members


def test_a_class_takes_the_entity_type_that_its_words_describe(parse):
    texts = [f"They hired {name}, a pilot, in May." for name in ("Ann Lee", "John Smith", "Mary Jones")]
    phrases = [phrase for parsed in parse(*texts, "They sold a plane.") for phrase in parsed.phrases]

    lexicon = grow_lexicon(phrases, {"crew": ["pilots", "pilot"], "craft": ["plane"]}, names=())

    assert lexicon.of(parse("Peter Brown resigned.")[0].phrases[0]) == [1, 0]


def test_an_entity_type_may_be_an_example_word(parse):
    [parsed] = parse("France sold a plane.")

    assert grow_lexicon(parsed.phrases, {"craft": ["plane"], "land": ["GPE"]}, ()).of(parsed.phrases[0]) == [0, 1]


def test_keys_overrule_affinity(assets, recalls, classes, filled):
    marks = [mark for _, mark in read_marked([str(assets / "corpus.jsonl")], keys=True)]
    without_burns = [
        replace(mark, keys=mark.keys | {"hazard": [e for e in mark.keys["hazard"] if e == ["fire"]]}) for mark in marks
    ]

    assert ("hazard", "burns") in filled(learn_roles(recalls[0], marks, classes).model, STORY)
    assert ("hazard", "burns") not in filled(learn_roles(recalls[0], without_burns, classes).model, STORY)


def test_a_rejected_pattern_extracts_nothing(recalls, classes, filled):
    model = learn_roles(*recalls, classes, verdicts={"recalled <dobj>": "no"}).model

    assert filled(model, STORY) == [("hazard", "burns")]


def test_a_person_can_give_a_pattern_its_only_role(recalls, classes):
    model = learn_roles(*recalls, classes, verdicts={"sells <dobj>": "product", "cause <dobj>": "product"}).model

    assert model.patterns["product"]["sells <dobj>"] == 2.0
    assert "cause <dobj>" not in model.patterns["hazard"]


def test_a_confirmed_pattern_grows_strong(recalls, classes, learned):
    model = learn_roles(*recalls, classes, verdicts={"recall of <np>": "yes"}).model

    assert learned.model.patterns["product"]["recall of <np>"] < model.patterns["product"]["recall of <np>"]


def test_expansion_finds_a_pattern_that_the_marked_corpus_lacks(recalls, classes, learned, unmarked, filled):
    text = "The maker withdrew its heaters."

    expanded = learn_roles(*recalls, classes, expansion=Expansion(unmarked))

    assert filled(learned.model, text) == []
    assert filled(expanded.model, text) == [("product", "its heaters")]


def test_expansion_keeps_to_its_limit(recalls, classes, unmarked):
    expanded = learn_roles(*recalls, classes, expansion=Expansion(unmarked, limit=1))

    assert added(expanded) == {("withdrew <dobj>", "product"), ("led to <np>", "hazard")}


def test_expansion_refuses_what_the_marked_corpus_speaks_against(recalls, classes, parse):
    texts = parse(*["The shop sells heaters, but the maker recalled the lamps."] * 4)

    def expand(checked):
        return added(learn_roles(*recalls, classes, expansion=Expansion(texts, checked=checked)))

    assert expand(checked=False) - expand(checked=True) == {("sells <dobj>", "product")}


def test_expansion_ignores_a_pattern_that_never_meets_a_known_one(recalls, classes, parse):
    texts = parse(*["The maker painted the heaters.", "The maker recalled the lamps."] * 4)

    assert added(learn_roles(*recalls, classes, expansion=Expansion(texts))) == set()


def test_a_model_is_plain_data_without_the_names_of_the_corpus(learned, parse):
    data = json.dumps(learned.model.to_data())

    assert RoleModel.from_data(json.loads(data)).fills(parse(STORY)[0]) == learned.model.fills(parse(STORY)[0])
    assert not any(name in data.lower() for name in ("harrowgate", "dunmarrow", "pellam", "ostrava"))


def test_a_name_that_is_sometimes_taken_for_a_noun_stays_out_too(recalls, classes, parse):
    texts = ["They recalled the heaters of Vortan."] * 7 + ["The vortan was recalled."] * 3

    model = learn_roles([*recalls[0], *parse(*texts)], [*recalls[1], *[Mark(True)] * 10], classes).model

    assert "vortan" not in json.dumps(model.to_data())


def test_one_kind_of_document_is_not_enough(recalls, classes):
    with pytest.raises(SnowballError, match="72 of the 72 documents are marked relevant"):
        learn_roles(recalls[0], [Mark(True)] * 72, classes)


def test_words_that_the_corpus_lacks_are_reported(recalls):
    with pytest.raises(SnowballError, match="No example word of 'fish', such as 'trout'"):
        learn_roles(*recalls, Classes({"fish": ["trout"]}, ["fish"]))


def test_a_role_without_keys_is_reported(recalls, classes):
    marks = [replace(mark, keys={"goods": [["toys"]]}) for mark in recalls[1]]

    with pytest.raises(SnowballError, match=r"key for 'product'; those with keys are \['goods'\]"):
        learn_roles(recalls[0], marks, classes)


def test_too_little_text_is_reported(parse, classes):
    with pytest.raises(SnowballError, match="No pattern sets the 1 relevant documents apart"):
        learn_roles(parse("The heaters caused burns.", "Hello."), [Mark(True), Mark(False)], classes)
