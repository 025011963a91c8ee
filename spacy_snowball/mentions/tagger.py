"""Ask a spaCy pipeline for entities, in whole documents or in a few words around a name."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import TYPE_CHECKING

from ..compute.pipelines import Pipeline
from ..corpus.document import Document, Entity
from ..errors import SnowballError
from ..language.lexicon import Lexicon
from ..language.spelling import one_line, plain, unwrapped
from .labels import NOUN_PHRASE, QUANTITIES, UNKNOWN
from .phrases import locate
from .sentences import sentence_starts

if TYPE_CHECKING:
    from spacy.tokens import Doc

WORDS_BEFORE, WORDS_AFTER = 2, 2
_REACH = 100  # characters that surely hold those words
PIECE_CHARACTERS = 10_000
PARSING = ("tagger", "morphologizer", "parser", "attribute_ruler")

# A document's number in its shard, the offsets of a phrase in it, and which of the phrase's words are meant.
Occurrence = tuple[int, int, int, int, int]


def label_at(entities: Iterable[Entity], start: int, end: int) -> str:
    """Return the label of the name that covers most of a stretch."""
    overlaps = [(min(end, e.end) - max(start, e.start), e.label) for e in entities if e.label not in QUANTITIES]
    overlap, label = max(overlaps, default=(0, UNKNOWN))
    return label if overlap > 0 else UNKNOWN


def label_windows(documents: Sequence[Document], occurrences: Sequence[Occurrence], pipeline: Pipeline) -> list[str]:
    """Return what the recogniser takes each occurrence for, from a few words around it."""
    windows = [
        _window(documents[number].text, *locate(documents[number].text, *where)) for number, *where in occurrences
    ]
    docs = pipeline.annotate(map("".join, windows), ["ner"])
    return [
        label_at(entities_of(doc), len(left), len(left) + len(name))
        for doc, (left, name, _) in zip(docs, windows, strict=True)
    ]


def tag_documents(
    documents: Sequence[Document], numbers: Sequence[tuple[int]], pipeline: Pipeline, lexicon: Lexicon, layer: str
) -> list[list[Entity]]:
    """Return the pipeline's spans in each of the numbered documents.

    `layer` is empty for `doc.ents`, `NOUN_PHRASE` for noun chunks, or else the name of a span group.
    """
    pieces = [(n, *piece) for n, (number,) in enumerate(numbers) for piece in _pieces(documents[number].text, lexicon)]
    docs = pipeline.annotate((text for _, text, _ in pieces), PARSING if layer == NOUN_PHRASE else ["ner"])
    tagged: list[list[Entity]] = [[] for _ in numbers]
    with closing(docs):
        for doc, (n, _, offsets) in zip(docs, pieces, strict=True):
            tagged[n] += [Entity(offsets[start], offsets[end], label) for start, end, label in entities_of(doc, layer)]
    return tagged


def entities_of(doc: "Doc", layer: str = "") -> list[Entity]:
    if layer == NOUN_PHRASE:
        return list(_noun_phrases(doc))
    spans = doc.spans.get(layer, ()) if layer else doc.ents
    return [Entity(span.start_char, span.end_char, span.label_ or layer) for span in spans if len(span)]


def _noun_phrases(doc: "Doc") -> Iterator[Entity]:
    """Yield the noun chunks without their determiners, quantifiers and possessors."""
    if len(doc) and not (doc.has_annotation("DEP") and doc.has_annotation("POS")):
        raise SnowballError("Noun phrases need a pipeline with a tagger and a parser, such as en_core_web_sm.")
    for chunk in doc.noun_chunks:
        start = chunk.end
        while start > chunk.start and doc[start - 1].pos_ in ("NOUN", "PROPN", "ADJ") and not doc[start - 1].is_stop:
            start -= 1
            if start - 2 >= chunk.start and doc[start - 1].text == "-" and not doc[start - 1].whitespace_:
                start -= 2
        if start < chunk.end and chunk.root.pos_ in ("NOUN", "PROPN"):
            yield Entity(doc[start].idx, chunk.end_char, NOUN_PHRASE)


def _pieces(text: str, lexicon: Lexicon) -> Iterator[tuple[str, Sequence[int]]]:
    """Cut a text between sentences into pieces on one line, each with its characters' offsets in the text."""
    text = plain(text)
    cuts = [0]
    for start, end in pairwise(sentence_starts(text, lexicon)):
        if end - cuts[-1] > PIECE_CHARACTERS and start > cuts[-1]:
            cuts.append(start)
        while end - cuts[-1] > 2 * PIECE_CHARACTERS:  # One endless sentence.
            cuts.append(max(text.rfind(" ", 0, cuts[-1] + 2 * PIECE_CHARACTERS), cuts[-1] + PIECE_CHARACTERS))
    return (unwrapped(text, start, end) for start, end in pairwise([*cuts, len(text)]))


def _window(text: str, start: int, end: int) -> tuple[str, str, str]:
    # The bar keeps the space, or the lack of one, between the name and its neighbours.
    before = one_line(plain(text[max(start - _REACH, 0) : start]) + "|").split(" ")[-WORDS_BEFORE - 1 :]
    after = one_line("|" + plain(text[end : end + _REACH])).split(" ")[: WORDS_AFTER + 1]
    name = one_line(plain(text[start:end]))
    return " ".join(before)[:-1].replace("<", ""), name, " ".join(after)[1:].replace(">", "")
