"""Give text in capitals its ordinary case again, since parsers and recognisers are lost without it."""

import re
from collections.abc import Collection

from spacy.language import Language
from spacy.tokens import Token

LINE = re.compile(r".+")
OPEN_CLASSES = frozenset({"NOUN", "VERB", "ADJ", "ADV", "X", "INTJ"})
SENTENCE_ENDS = frozenset(".!?")


class Recaser:
    """Lower-case the lines in capitals, then capitalise what the tagger or the dictionary takes for a name."""

    def __init__(self, nlp: Language, disable: Collection[str] = ()) -> None:
        self._nlp = nlp
        self._unneeded = [name for name in nlp.pipe_names if name in disable or not _helps_tagging(nlp, name)]
        self._dictionary = _dictionary(nlp)

    def __call__(self, text: str) -> str:
        """Return a text of the same length, so that offsets hold."""
        if not has_capitals(text):
            return text
        lowered = LINE.sub(lambda line: _lower(line[0]) if line[0].isupper() else line[0], text)
        characters = list(lowered)
        opens_sentence = True
        for token in self._nlp(lowered, disable=self._unneeded):
            if opens_sentence or self._is_name(token):
                characters[token.idx] = text[token.idx]
            ends_sentence = token.text in SENTENCE_ENDS or token.text.count("\n") > 1
            opens_sentence = ends_sentence or (opens_sentence and (token.is_space or token.is_punct))
        return "".join(characters)

    def _is_name(self, token: Token) -> bool:
        if token.pos_ not in OPEN_CLASSES or token.is_stop:
            return token.pos_ == "PROPN"
        return bool(self._dictionary) and token.lemma_ not in self._dictionary and token.text not in self._dictionary


def has_capitals(text: str) -> bool:
    """Is some line all in capitals?"""
    return any(map(str.isupper, LINE.findall(text)))


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # The one letter whose lower case is longer than itself.


def _helps_tagging(nlp: Language, name: str) -> bool:
    assigns = nlp.get_pipe_meta(name).assigns
    return not {"token.dep", "doc.ents", "doc.spans"} & set(assigns)


def _dictionary(nlp: Language) -> Collection[str]:
    """Return the words that the pipeline's lemmatizer knows, if it has a list."""
    lookups = [component.lookups for _, component in nlp.pipeline if hasattr(component, "lookups")]
    indexes = [tables.get_table("lemma_index") for tables in lookups if tables.has_table("lemma_index")]
    return frozenset(word for index in indexes for words in index.values() for word in words)
