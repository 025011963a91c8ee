import pytest

from spacy_snowball.errors import SnowballError
from spacy_snowball.lang.lexicon import lexicon


@pytest.mark.parametrize(
    ("name", "folded"),
    [
        ("The Acme Co., Ltd.", "acme"),
        ("ACME's", "acme"),
        ("Hale and Dorr", "hale & dorr"),
        ("Hale & Co", "hale"),
        ("Corp", "corp"),
    ],
)
def test_folding_leaves_what_the_spellings_of_a_name_share(name, folded):
    assert lexicon("en").fold(name) == folded


def test_forms_of_a_word_share_a_stem_and_short_words_stay_whole():
    assert [lexicon("en").stem(word) for word in ("killed", "killing", "sing")] == ["kill", "kill", "sing"]


def test_a_language_file_adds_to_lists_cues_and_places():
    added = lexicon("en", 'legal_forms = "Sp.K."\n[stances]\nformer = "at_one_time"\n[countries]\nNorway = "Bodø"')

    assert added.legal_forms == lexicon("en").legal_forms | {"spk"}
    assert added.stances["at one time"] == added.stances["formerly"] == "former"
    assert added.gazetteer.places["bodø"].within == ("norway",)
    assert added.gazetteer.places["oslo"].within == ("norway",)


def test_added_function_words_join_those_that_spacy_knows():
    assert lexicon("de", 'function_words = "laut"').function_words >= {"laut", "aber"}


def test_only_english_finds_names_by_their_capitals():
    assert [lexicon(language).capitals_mark_names for language in ("en", "de", "zh")] == [True, False, False]


@pytest.mark.parametrize(
    ("additions", "message"),
    [
        ("titles = ", "not valid TOML"),
        ('title = "dame"', "no list called 'title'"),
        ('titles = ["dame"]', "titles must be one string"),
        ('capitals_mark_names = "no"', "must be true or false"),
        ('[stances]\nformer = ["late"]', "not laid out like"),
    ],
)
def test_a_faulty_language_file_is_refused_with_the_cause(additions, message):
    with pytest.raises(SnowballError, match=message):
        lexicon("en", additions)
