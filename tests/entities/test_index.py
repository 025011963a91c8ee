import pytest

from spacy_snowball.entities.index import EntityIndex
from spacy_snowball.lang.lexicon import lexicon

ORG, PLACE, PERSON = range(3)
STORIES = (
    "They sued Norvane Systems Inc in Redmond, Wash., and Norvane lost.",
    "They paid Norvane Systems in Redmond, Washington, and NORVANE SYSTEMS INC again.",
    "They left Norvane for Halbrook Foods Ltd in Oslo and all of Norway.",
    "They asked Dr. Ada B. King, and King agreed.",
)


@pytest.fixture
def index(surveyed):
    def index(*texts, corrections=None):
        return EntityIndex(surveyed(*texts), [["ORG"], ["GPE"], ["PERSON"]], lexicon("en"), corrections)

    return index


def names(index, name, argument):
    return sorted(map(index.name, index.find(name, argument)))


@pytest.mark.parametrize("spelling", ["Norvane", "norvane systems", "The Norvane Systems, Inc."])
def test_variants_are_one_entity_under_the_fullest_spelling(index, spelling):
    assert names(index(*STORIES), spelling, ORG) == ["Norvane Systems Inc"]


def test_a_rare_spelling_is_not_shown_however_full(index):
    found = index("They sued Acme Corp. " * 30, "They sued Acme Corp Ltd.")

    assert names(found, "Acme", ORG) == ["Acme Corp."]


def test_a_short_name_that_two_companies_share_joins_neither(index):
    stories = [f"They sued Norvane {line} Inc, and Norvane lost." for line in ("Foods", "Steel")]

    assert names(index(*stories, "They paid Norvane."), "Norvane", ORG) == ["Norvane"]


def test_a_town_is_found_with_or_without_its_state(index):
    found = index(*STORIES)

    assert len(found.find("Redmond", PLACE)) == 1
    assert found.find("Redmond", PLACE) == found.find("Redmond, Wash", PLACE) == found.find("Redmond-Washington", PLACE)


def test_towns_of_one_name_in_two_states_stay_apart(index):
    found = index("They moved from Salem, Ore., to Salem, Mass., today.")

    assert names(found, "Salem", PLACE) == ["Salem, Mass.", "Salem, Ore."]


def test_a_place_lies_in_its_country(index):
    found = index(*STORIES)

    assert [list(map(found.name, pair)) for pair in found.containment().tolist()] == [["Oslo", "Norway"]]


def test_a_user_can_say_that_two_names_are_the_same(index):
    found = index(*STORIES, corrections={("Halbrook Foods", "Norvane"): True, ("Norvane", "Halbrook Foods"): True})

    assert found.find("Halbrook Foods", ORG) == found.find("Norvane Systems", ORG) != set()


@pytest.mark.parametrize(
    ("short", "full", "argument"), [("Norvane", "Norvane Systems Inc", ORG), ("King", "Ada B. King", PERSON)]
)
def test_a_user_can_say_that_two_names_are_not_the_same(index, short, full, argument):
    found = index(*STORIES, corrections={(short, full): False})

    assert (names(found, short, argument), names(found, full, argument)) == ([short], [full])


def test_a_narrow_decision_is_offered_as_a_close_call(index):
    found = index(*STORIES)

    assert [(short, found.name(full)) for short, _, full in found.close_calls()] == [("Norvane", "Norvane Systems Inc")]
