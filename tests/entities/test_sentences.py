from itertools import pairwise

import pytest

from spacy_snowball.corpus.records import Entity
from spacy_snowball.lang.lexicon import lexicon
from spacy_snowball.lang.sentences import sentence_starts
from spacy_snowball.lang.text import plain


def marked(text, language="en", entities=()):
    starts = sentence_starts(plain(text, lexicon(language)), lexicon(language), entities)
    return "|".join(text[start:end] for start, end in pairwise(starts))


@pytest.mark.parametrize(
    "text",
    [
        "It rose. |It fell! |Why? |Nobody knows.",
        '"It rose." |Then it fell.',
        "Mr. J. P. Hale of St. Louis has a Ph.D. in law.",
        "Acme Inc. rose 1.5 percent, and Acme Inc. Chairman Hale left.",
        "He joined Acme Inc. |Sales rose.",
        "He joined Acme Inc. |As sales rose, he left.",
        "The U.S. Navy left the U.S. |It came back.",
        "Yahoo! rose.",
        "OSLO  (Newswire) - |Former Acme chief Ada King left.",
        "A heading\n\n|ULM/BONN, May 3 (NW) -- |Acme rose.",
        "(Newswire) - |Acme rose.",
        "ABBA (1972-82) - Swedish group.",
        "Ada King (Acme) - Oslo's richest.",
        "A heading\n\n|A line that\nWraps.",
        "A heading\r\n\r\n|A line that\r\nWraps.",
        "Prices that were\nquoted\n    |Oslo 12\n    |Bergen 14",
        "Acme is based in\n    Oslo, and sells in\n    Bergen.",
        "Acme is\n    based in\n    Oslo.",
        "他走了。|她来了！",
        "",
    ],
)
def test_sentences_end_at_the_bars(text):
    assert marked(text.replace("|", "")) == text


def test_a_german_date_or_abbreviation_ends_nothing():
    text = "Die Firma zog am 3. Mai z. B. nach Ulm. |Sie wuchs."

    assert marked(text.replace("|", ""), "de") == text


def test_a_given_entity_is_never_cut():
    assert marked("Go! Airlines grew. It paid.", entities=[Entity(0, 12, "ORG")]) == "Go! Airlines grew. |It paid."
