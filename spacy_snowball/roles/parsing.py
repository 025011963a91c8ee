"""Parse documents of any length and case, once, into their phrases."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..config import Resources
from ..corpus.records import Document
from ..errors import SnowballError
from ..execution.cache import stage
from ..execution.pipelines import Pipeline, own_components
from ..execution.shards import stored_corpus
from .phrases import Parsed

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Annotate = Callable[[Iterable[str], Collection[str]], Any]  # a generator of Docs, from texts and component names

PARSED_SHARD_CHARACTERS = 100_000
CHARACTERS_A_SECOND = 40_000
PIECE_CHARACTERS = 20_000  # The parser needs about 1 GB for 100,000.
BREAKS = ("\n\n", "\n\r\n", ". ", "\n", " ")  # best first
BATCH_SIZE = 4
BEYOND_TAGS = frozenset({"token.dep", "doc.ents", "doc.spans"})
NEEDS = {"DEP": "dependency parser", "TAG": "tagger", "POS": "attribute ruler or morphologizer", "LEMMA": "lemmatizer"}


class Parser:
    """Runs a pipeline over texts, in pieces and in their ordinary case. `annotate` replaces `nlp.pipe`."""

    def __init__(self, nlp: Language, annotate: Annotate | None = None) -> None:
        check_language(nlp.lang)
        self._nlp, self._annotate = nlp, annotate
        self._dictionary = dictionary_of(nlp)
        self._parsing = [name for name in nlp.pipe_names if name not in own_components(nlp)]
        self._tagging = [name for name in self._parsing if BEYOND_TAGS.isdisjoint(nlp.get_pipe_meta(name).assigns)]

    def __call__(self, texts: Iterable[str]) -> list[Parsed]:
        splits = [list(split(text)) for text in texts]
        with self._docs(self.recase([piece for pieces in splits for _, piece in pieces]), self._parsing) as docs:
            return [Parsed.of((start, check_annotations(next(docs))) for start, _ in pieces) for pieces in splits]

    def recase(self, texts: Sequence[str]) -> list[str]:
        """Return texts of the same lengths, with any lines in capitals in their ordinary case."""
        with self._docs(map(lower_capitals, filter(has_capitals, texts)), self._tagging) as docs:
            return [recase(text, next(docs), self._dictionary) if has_capitals(text) else text for text in texts]

    def _docs(self, texts: Iterable[str], components: Collection[str]) -> closing[Any]:
        if self._annotate:
            return closing(self._annotate(texts, components))
        unused = [name for name in self._nlp.pipe_names if name not in components]
        return closing(doc for doc in self._nlp.pipe(texts, disable=unused, batch_size=BATCH_SIZE))


def check_language(language: str | None) -> None:
    if language != "en":
        raise SnowballError(f"Role patterns are for English, but the pipeline's language is {language!r}.")


def check_annotations(doc: Doc) -> Doc:
    if len(doc) and (missing := [component for name, component in NEEDS.items() if not doc.has_annotation(name)]):
        raise SnowballError(
            f"Role patterns need a parse, but the pipeline has run no {', no '.join(missing)}. "
            "Use one such as en_core_web_sm with all its components, and put snowball_roles after them."
        )
    return doc


def split(text: str, limit: int = PIECE_CHARACTERS) -> Iterator[tuple[int, str]]:
    """Yield pieces of at most `limit` characters, with their offsets. An empty text is one piece."""
    start = 0
    while len(text) - start > limit:
        cuts = (text.rfind(mark, start + limit // 2, start + limit) + len(mark) for mark in BREAKS)
        end = next((cut for cut in cuts if cut > start + limit // 2), start + limit)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def parse_corpus(
    documents: Iterable[Document], pipeline: Pipeline, resources: Resources, files: Iterable[Path] = ()
) -> Iterator[tuple[Document, Parsed]]:
    """Yield each document with its phrases. Only ids and texts go into the cache, so new marks cost no new parse."""
    texts = (Document(document.id, document.text) for document in documents)
    with stored_corpus(texts, resources, characters=PARSED_SHARD_CHARACTERS, files=files) as corpus:
        shards = corpus.map(
            parse_shard,
            lambda _: (pipeline,),
            key=lambda _: pipeline.fingerprint,
            characters_a_second=CHARACTERS_A_SECOND,
            description="Parsing",
        )
        for shard, packed in zip(corpus.shards, shards, strict=True):
            yield from zip(corpus.read(shard), map(Parsed.unpack, packed), strict=True)


@stage(version=1)
def parse_shard(documents: Sequence[Document], pipeline: Pipeline) -> list[Parsed]:
    return _parser(pipeline)(document.text for document in documents)


@cache
def _parser(pipeline: Pipeline) -> Parser:
    return Parser(pipeline.shared(), pipeline.annotate)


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
