import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.lang.text import caseless, is_sentence_case, one_line, plain, terms, unwrapped, without_tickers

AWKWARD = st.text(st.sampled_from("aZ9 .\n\r\t(<>):’“—\u00a0\ufeff\u0301é東\u3099か"), max_size=40)
PROSE = "Norvane Systems, a maker of radar sets, said on Monday that it will open an office in Oslo with Halbrook."


@settings(derandomize=True, deadline=None)
@given(AWKWARD)
def test_plain_text_keeps_every_offset(text):
    assert len(plain(text, lexicon("en"))) == len(text)


@settings(derandomize=True, deadline=None)
@given(AWKWARD)
def test_each_word_of_an_unwrapped_line_points_back_at_its_own_text(text):
    text = plain(text, lexicon("en"))
    line, offsets = unwrapped(text, 0, len(text))

    start = 0
    for word in line.split():
        assert one_line(text[offsets[start] : offsets[start + len(word)]]) == word
        start += len(word) + 1
    assert line == one_line(text)


@pytest.mark.parametrize("ticker", ["(NYSE: ACM)", "(Nasdaq:ACM)", "(ACM.N)", "<ACM>", "<ACM.L>", "9983.T", "ACM_u.TO"])
def test_a_ticker_is_passed_over(ticker):
    assert terms(without_tickers(f"Acme {ticker} rose", lexicon("en"))) == ["acme", "rose"]


@pytest.mark.parametrize(
    "text", ["the U.S. unit", "Acme (ACM) rose", "Acme S.A. rose", "in <b>bold</b>", "But C3.AI rose"]
)
def test_what_only_looks_like_a_ticker_stays(text):
    assert without_tickers(text, lexicon("en")) == text


def test_terms_are_words_marks_and_tags_with_numbers_made_alike():
    assert terms("Isn't Acme's <td> 1,200.5—or 東京") == ["is", "n't", "acme", "'s", "<td>", "0", "-", "or", "東", "京"]


def test_terms_are_the_same_however_an_accent_is_stored():
    assert terms(unicodedata.normalize("NFD", "gegründet")) == ["gegründet"]


def test_a_caseless_name_has_no_accent_full_stop_or_possessive():
    assert caseless("Nestlé  S.A.’s") == "nestle sa"


@pytest.mark.parametrize("text", [PROSE, f"NORVANE TO OPEN OSLO OFFICE\n\n{PROSE}", "Acme Corp is based in Oslo."])
def test_prose_is_in_sentence_case(text):
    assert is_sentence_case(text)


@pytest.mark.parametrize(
    "text",
    [
        PROSE.lower(),
        PROSE.upper(),
        PROSE.title(),
        "Norvane Systems to Open an Office in Oslo",
        f"{PROSE.upper()} {PROSE.upper()} by wire",
        f"I think {PROSE.lower() * 8}",
        "東京に本社を置く",
        "",
    ],
    ids=["lower", "upper", "title", "headline", "mostly upper", "mostly lower", "no case", "empty"],
)
def test_other_text_is_not(text):
    assert not is_sentence_case(text)
