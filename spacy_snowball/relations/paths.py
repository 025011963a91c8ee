"""The dependency path between a candidate's arguments."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from ..corpus.records import Document
from ..execution.cache import stage
from ..execution.pipelines import Pipeline
from ..lang.lexicon import Lexicon
from ..lang.text import plain, unwrapped, without_tickers

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

APART = "-"
# Of an endless sentence, only the stretch around the arguments is parsed.
LONGEST_SENTENCE, MARGIN = 1000, 100

# Stands in for every name, so that "Zappo! Inc" or "Gone with the Wind" is not parsed as part of the sentence.
PLAIN_NAME = "Smith"

# A document's number, the offsets of what to parse, those of the first two arguments, and then those of each name.
PathRequest = tuple[int, ...]
Parse = Callable[[Iterable[str]], Iterator["Doc"]]


def path_request(
    document: int, sentence: Sequence[int], pair: Sequence[Sequence[int]], names: Iterable[Sequence[int]]
) -> PathRequest:
    (start, end), (one, other) = sentence, pair
    if end - start > LONGEST_SENTENCE:
        start, end = max(start, min(one[0], other[0]) - MARGIN), min(end, max(one[1], other[1]) + MARGIN)
    inside = (offset for name in names if start <= name[0] and name[1] <= end for offset in name)
    return document, start, max(end, one[1], other[1]), *one, *other, *inside


@stage(version=1)
def parse_shard(
    documents: Sequence[Document], requests: Sequence[PathRequest], pipeline: Pipeline, lexicon: Lexicon
) -> list[str]:
    return find_paths(documents, requests, lexicon, lambda texts: pipeline.annotate(texts, ["parser"]))


def find_paths(
    documents: Sequence[Document], requests: Sequence[PathRequest], lexicon: Lexicon, parse: Parse
) -> list[str]:
    """Parse each sentence by itself, so that its path is the same wherever it stands."""
    sentences = [(sentence, list(asked)) for sentence, asked in groupby(requests, key=lambda request: request[:3])]
    lines = [
        _line(documents[n].text[start:end], [x - start for x in asked[0][7:]], lexicon)
        for (n, start, end), asked in sentences
    ]
    paths = []
    for doc, (_, offsets), ((_, start, _), asked) in zip(
        parse(line for line, _ in lines), lines, sentences, strict=True
    ):
        for request in asked:
            a, b, c, d = (min(bisect_left(offsets, offset - start), len(offsets) - 1) for offset in request[3:7])
            one, other = (doc.char_span(*span, alignment_mode="expand") for span in ((a, b), (c, d)))
            paths.append(_path(one.root, other.root) if one and other else APART)
    return paths


def _line(sentence: str, names: Sequence[int], lexicon: Lexicon) -> tuple[str, Sequence[int]]:
    """`names` holds the start and end of each in turn."""
    text, done = without_tickers(plain(sentence, lexicon), lexicon), 0
    for start, end in zip(names[::2], names[1::2], strict=True):
        if start >= done and end - start > len(PLAIN_NAME) and not text[start:end].islower():
            text, done = text[:start] + PLAIN_NAME.rjust(end - start) + text[end:], end
    return unwrapped(text, 0, len(text))


def _path(one: "Token", other: "Token") -> str:
    """Return the arcs and the words from one token to the other: `←nsubj shot →dobj`."""
    up, down = [one, *one.ancestors], [other, *other.ancestors]
    if up[-1] != down[-1] or one == other:
        return APART
    while len(up) > 1 and len(down) > 1 and up[-2] == down[-2]:
        up.pop()
        down.pop()
    steps = [(f"←{child.dep_}", head) for child, head in pairwise(up)]
    steps += [(f"→{child.dep_}", child) for child in down[-2::-1]]
    return " ".join(term for arc, token in steps for term in (arc, token.lower_)).rpartition(" ")[0]
