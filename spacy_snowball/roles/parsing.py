"""Parse documents of any length and case, once, into their phrases."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any

from ..compute.pipelines import Pipeline
from ..compute.shards import ShardedCorpus
from ..corpus.document import Document
from ..errors import SnowballError
from .casing import dictionary_of, has_capitals, lower_capitals, recase
from .phrases import Parsed

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Annotate = Callable[[Iterable[str], Collection[str]], Any]  # a generator of Docs, from texts and component names

SHARD_CHARACTERS = 100_000
CHARACTERS_A_SECOND = 40_000
PIECE_CHARACTERS = 20_000  # The parser needs about 1 GB for 100,000.
BREAKS = ("\n\n", "\n\r\n", ". ", "\n", " ")  # best first
BATCH_SIZE = 4
BEYOND_TAGS = frozenset({"token.dep", "doc.ents", "doc.spans"})
FORMAT = 1  # of `Parsed`, in the cache
NEEDS = {"DEP": "dependency parser", "TAG": "tagger", "POS": "attribute ruler or morphologizer", "LEMMA": "lemmatizer"}


class Parser:
    """Runs a pipeline over texts, in pieces and in their ordinary case. `annotate` replaces `nlp.pipe`."""

    def __init__(self, nlp: Language, annotate: Annotate | None = None) -> None:
        check_language(nlp.lang)
        self._nlp, self._annotate = nlp, annotate
        self._dictionary = dictionary_of(nlp)
        metas = {name: nlp.get_pipe_meta(name) for name in nlp.pipe_names}
        self._parsing = [name for name, meta in metas.items() if not meta.factory.startswith("snowball_")]
        self._tagging = [name for name in self._parsing if BEYOND_TAGS.isdisjoint(metas[name].assigns)]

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


def parse_corpus(corpus: ShardedCorpus, pipeline: Pipeline) -> Iterator[tuple[Document, Parsed]]:
    """Yield each document with its phrases, parsing only what the cache lacks."""
    shards = corpus.map(
        parse_shard,
        lambda _: (pipeline,),
        key=lambda _: (pipeline.fingerprint, FORMAT),
        characters_a_second=CHARACTERS_A_SECOND,
        description="Parsing",
    )
    for shard, packed in zip(corpus.shards, shards, strict=True):
        yield from zip(corpus.read(shard), map(Parsed.unpack, packed), strict=True)


def parse_shard(documents: Sequence[Document], pipeline: Pipeline) -> list[Parsed]:
    return _parser(pipeline)(document.text for document in documents)


@cache
def _parser(pipeline: Pipeline) -> Parser:
    return Parser(pipeline.shared(), pipeline.annotate)
