"""Give text in capitals its ordinary case again, since parsers and recognisers are lost without it."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token


LINE = re.compile(r".+")
OPEN_CLASSES = frozenset({"NOUN", "VERB", "ADJ", "ADV", "X", "INTJ"})
SENTENCE_ENDS = frozenset(".!?")


def has_capitals(text: str) -> bool:
    """Is some line all in capitals?"""
    return any(map(str.isupper, LINE.findall(text)))


def lower_capitals(text: str) -> str:
    """Lower-case the lines in capitals. Offsets hold: İ is the one letter whose lower case would be longer."""
    return LINE.sub(lambda line: line[0].replace("İ", "i").lower() if line[0].isupper() else line[0], text)


def recase(text: str, lowered: Doc, dictionary: Collection[str]) -> str:
    """Give back its capital to each word of the tagged, lowered text that opens a sentence or looks like a name."""
    characters = list(lower_capitals(text))
    opens_sentence = True
    for token in lowered:
        if opens_sentence or _is_name(token, dictionary):
            characters[token.idx] = text[token.idx]
        ends_sentence = token.text in SENTENCE_ENDS or token.text.count("\n") > 1
        opens_sentence = ends_sentence or (opens_sentence and (token.is_space or token.is_punct))
    return "".join(characters)


def dictionary_of(nlp: Language) -> frozenset[str]:
    """Return the words that the pipeline's lemmatizer knows, if it has a list."""
    lookups = [component.lookups for _, component in nlp.pipeline if hasattr(component, "lookups")]
    indexes = [tables.get_table("lemma_index") for tables in lookups if tables.has_table("lemma_index")]
    return frozenset(word for index in indexes for words in index.values() for word in words)


def _is_name(token: Token, dictionary: Collection[str]) -> bool:
    if token.pos_ not in OPEN_CLASSES or token.is_stop:
        return token.pos_ == "PROPN"
    return bool(dictionary) and token.lemma_ not in dictionary and token.text not in dictionary
