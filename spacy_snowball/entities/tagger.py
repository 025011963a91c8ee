"""Ask a spaCy pipeline for entities, in whole documents or around a name; or look for a user's listed terms."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import regex

from ..config import TermLists
from ..corpus.records import Document, LinkedEntity, id_of
from ..errors import SnowballError
from ..execution.cache import stage
from ..execution.pipelines import Pipeline
from ..lang.lexicon import Lexicon
from ..lang.sentences import sentence_starts
from ..lang.text import composed, one_line, plain, straightened, unwrapped, without_tickers
from .mentions import NOUN_PHRASE, QUANTITIES, UNKNOWN
from .phrases import locate

if TYPE_CHECKING:
    from spacy.tokens import Doc

WORDS_BEFORE, WORDS_AFTER = 2, 2
_REACH = 100  # characters that surely hold those words
PIECE_CHARACTERS = 10_000
PARSING = ("tagger", "morphologizer", "parser", "attribute_ruler")

# A document's number in its shard, the offsets of a phrase in it, and which of the phrase's words are meant.
NameInPhrase = tuple[int, int, int, int, int]


def label_at(entities: Iterable[LinkedEntity], start: int, end: int) -> str:
    """Return the label of the name that covers most of a stretch."""
    overlaps = [(min(end, e.end) - max(start, e.start), e.label) for e in entities if e.label not in QUANTITIES]
    overlap, label = max(overlaps, default=(0, UNKNOWN))
    return label if overlap > 0 else UNKNOWN


@stage(version=1)
def label_windows(
    documents: Sequence[Document], occurrences: Sequence[NameInPhrase], pipeline: Pipeline, lexicon: Lexicon
) -> list[str]:
    """Return what the recogniser takes each occurrence for, from a few words around it."""
    texts = {number: plain(documents[number].text, lexicon) for number in {number for number, *_ in occurrences}}
    windows = [_window(texts[number], *locate(texts[number], *where), lexicon) for number, *where in occurrences]
    docs = pipeline.annotate(map("".join, windows), ["ner"])
    return [
        label_at(entities_of(doc), len(left), len(left) + len(name))
        for doc, (left, name, _) in zip(docs, windows, strict=True)
    ]


@stage(version=1)
def tag_documents(
    documents: Sequence[Document], numbers: Sequence[tuple[int]], pipeline: Pipeline, lexicon: Lexicon, layer: str
) -> list[list[LinkedEntity]]:
    """Return the pipeline's spans in each of the numbered documents.

    `layer` is empty for `doc.ents`, `NOUN_PHRASE` for noun chunks, or else the name of a span group.
    """
    pieces = [(n, *piece) for n, (number,) in enumerate(numbers) for piece in _pieces(documents[number].text, lexicon)]
    docs = pipeline.annotate((text for _, text, _ in pieces), PARSING if layer == NOUN_PHRASE else ["ner"])
    tagged: list[list[LinkedEntity]] = [[] for _ in numbers]
    with closing(docs):
        for doc, (n, _, offsets) in zip(docs, pieces, strict=True):
            tagged[n] += [
                LinkedEntity(offsets[start], offsets[end], *rest) for start, end, *rest in entities_of(doc, layer)
            ]
    return tagged


def entities_of(doc: "Doc", layer: str = "") -> list[LinkedEntity]:
    if layer == NOUN_PHRASE:
        return list(_noun_phrases(doc))
    spans = doc.spans.get(layer, ()) if layer else doc.ents
    return [
        LinkedEntity(span.start_char, span.end_char, span.label_ or layer, id_of(span)) for span in spans if len(span)
    ]


def _noun_phrases(doc: "Doc") -> Iterator[LinkedEntity]:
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
            yield LinkedEntity(doc[start].idx, chunk.end_char, NOUN_PHRASE)


def _pieces(text: str, lexicon: Lexicon) -> Iterator[tuple[str, Sequence[int]]]:
    """Cut a text between sentences into pieces on one line, each with its characters' offsets in the text."""
    text = plain(text, lexicon)
    cuts = [0]
    for start, end in pairwise(sentence_starts(text, lexicon)):
        if end - cuts[-1] > PIECE_CHARACTERS and start > cuts[-1]:
            cuts.append(start)
        while end - cuts[-1] > 2 * PIECE_CHARACTERS:  # One endless sentence.
            cuts.append(max(text.rfind(" ", 0, cuts[-1] + 2 * PIECE_CHARACTERS), cuts[-1] + PIECE_CHARACTERS))
    return (unwrapped(text, start, end) for start, end in pairwise([*cuts, len(text)]))


def _window(text: str, start: int, end: int, lexicon: Lexicon) -> tuple[str, str, str]:
    first = max(start - _REACH, 0)
    text, start, end = without_tickers(text[first : end + _REACH], lexicon), start - first, end - first
    # The bar keeps the space, or the lack of one, between the name and its neighbours.
    before = one_line(text[:start] + "|").split(" ")[-WORDS_BEFORE - 1 :]
    after = one_line("|" + text[end:]).split(" ")[: WORDS_AFTER + 1]
    return " ".join(before)[:-1].replace("<", ""), one_line(text[start:end]), " ".join(after)[1:].replace(">", "")


_TERM_WORD = regex.compile(r"[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|[^\s\0]")


def find_terms(text: str, lists: TermLists) -> Iterator[LinkedEntity]:
    """Yield the longest match at each place in a plain text, whatever its case or line breaks."""
    labels = _labels_by_prefix(lists)
    words = list(_TERM_WORD.finditer(text))
    first = 0
    while first < len(words):
        prefix: tuple[str, ...] = ()
        longest = None
        for last in range(first, len(words)):
            prefix += (composed(words[last][0]).lower(),)
            if prefix not in labels:
                break
            longest = (last, labels[prefix]) if labels[prefix] else longest
        if longest:
            yield LinkedEntity(words[first].start(), words[longest[0]].end(), longest[1])
        first = longest[0] + 1 if longest else first + 1


@cache
def _labels_by_prefix(lists: TermLists) -> Mapping[tuple[str, ...], str]:
    """Map each whole term to its label, and each mere beginning of one to an empty string."""
    labels: dict[tuple[str, ...], str] = {}
    for label, listed in lists:
        for term in listed:
            words = tuple(_TERM_WORD.findall(composed(straightened(term)).lower()))
            labels |= {words[:n]: "" for n in range(1, len(words)) if words[:n] not in labels}
            labels[words] = label
    return labels
