"""Parse documents of any length and case, once, into their phrases."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from spacy.language import Language
from spacy.tokens import Doc

from ..compute.cache import Cache
from ..compute.pipelines import Pipeline
from ..compute.shards import ShardedCorpus
from ..compute.workers import Workers
from ..corpus.document import Document
from ..errors import SnowballError
from .casing import Recaser
from .phrases import Parsed

SHARD_CHARACTERS = 100_000
CHARACTERS_A_SECOND = 40_000
PIECE_CHARACTERS = 20_000  # The parser needs about 1 GB for 100,000.
BREAKS = ("\n\n", "\n\r\n", ". ", "\n", " ")  # best first
BATCH_SIZE = 8
FORMAT = 1  # of `Parsed`, in the cache
NEEDS = {"DEP": "dependency parser", "TAG": "tagger", "POS": "attribute ruler or morphologizer", "LEMMA": "lemmatizer"}


class Parser:
    """Runs a pipeline, less the components in `disable`, over texts in pieces and in their ordinary case."""

    def __init__(self, nlp: Language, disable: Sequence[str] = ()) -> None:
        check_language(nlp.lang)
        self._nlp = nlp
        self._disable = list(disable)
        self._recase = Recaser(nlp, disable)

    def __call__(self, texts: Iterable[str]) -> Iterator[Parsed]:
        pieces = ((self._recase(piece), (n, start)) for n, text in enumerate(texts) for start, piece in split(text))
        docs = self._nlp.pipe(pieces, as_tuples=True, batch_size=BATCH_SIZE, disable=self._disable)
        for _, group in groupby(docs, key=lambda item: item[1][0]):
            yield Parsed.of((start, check_annotations(doc)) for doc, (_, start) in group)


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


def store(documents: Iterable[Document], cache: Cache, workers: Workers) -> ShardedCorpus:
    """Keep only ids and texts, so that new marks or keys cost no new parse."""
    return ShardedCorpus.store((Document(d.id, d.text) for d in documents), cache, workers, SHARD_CHARACTERS)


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
    parser = _parser(pipeline)
    with pipeline.shared().memory_zone():
        return list(parser(document.text for document in documents))


@cache
def _parser(pipeline: Pipeline) -> Parser:
    nlp = pipeline.shared()
    return Parser(nlp, [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory.startswith("snowball_")])
