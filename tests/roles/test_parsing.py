import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.errors import SnowballError
from spacy_snowball.roles.parsing import PIECE_CHARACTERS, Parser, split
from spacy_snowball.roles.phrases import Parsed


@pytest.fixture(scope="module")
def recase(english):
    parser = Parser(english)
    return lambda text: parser.recase([text])[0]


def test_capitals_get_their_ordinary_case(recase):
    text = "THE MAYOR MET ANA OQUENDO IN FRANCE. THEY SIGNED A DEAL."

    assert recase(text) == "The mayor met Ana Oquendo in France. They signed a deal."


def test_lines_in_mixed_case_are_left_alone(recase):
    assert recase("PRICES FELL AGAIN\nThe IMF said so of iPhones.") == "Prices fell again\nThe IMF said so of iPhones."


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text("İẞΣÉAB .\n\r", max_size=20))
def test_recasing_keeps_every_offset(recase, text):
    assert len(recase(text)) == len(text)


@settings(derandomize=True)
@given(st.text("ab .\n\r", max_size=80), st.integers(4, 20))
def test_pieces_are_short_and_make_up_the_text(text, limit):
    pieces = list(split(text, limit))

    assert "".join(piece for _, piece in pieces) == text
    assert all(len(piece) <= limit and text.startswith(piece, start) for start, piece in pieces)


def test_a_text_is_cut_at_a_paragraph_before_a_sentence():
    assert list(split("One two.\n\nA. B c d e", limit=14)) == [(0, "One two.\n\n"), (10, "A. B c d e")]


def test_offsets_in_a_long_document_count_from_its_start(parse):
    text = "-" * (PIECE_CHARACTERS - 9) + "\n\nThe young pilot was hired."

    [parsed] = parse(text)

    phrase = parsed.phrases[-1]
    assert text[phrase.start : phrase.end] == "The young pilot"
    assert text[parsed.sentences[phrase.sentence].start :] == "The young pilot was hired."


def test_a_name_stays_whole(parse):
    text = "They sued the Bank of England."

    assert "the Bank of England" in [text[phrase.start : phrase.end] for phrase in parse(text)[0].phrases]


def test_each_text_gives_one_result_even_if_empty(parse):
    assert [len(parsed.phrases) for parsed in parse("", "Pilots resigned.", " ")] == [0, 1, 0]


def test_phrases_survive_the_cache(parse):
    [parsed] = parse("The airline hired Ann Lee, a pilot.")

    assert Parsed.unpack(srsly.msgpack_loads(srsly.msgpack_dumps(parsed), use_list=False))[:2] == parsed[:2]


def test_a_pipeline_without_a_parser_is_told_what_it_lacks(english):
    with english.select_pipes(disable="parser"), pytest.raises(SnowballError, match=r"run no dependency parser\."):
        Parser(english)(["Pilots resigned."])


def test_another_language_is_refused():
    with pytest.raises(SnowballError, match=r"for English.*'de'"):
        Parser(spacy.blank("de"))
