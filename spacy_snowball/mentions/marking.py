"""Put together one document's mentions, from whichever sources apply to it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

from ..corpus.document import Document, Entity
from ..language.lexicon import Lexicon
from ..language.spelling import one_line, plain
from .census import ShardScan
from .labels import QUANTITIES
from .mention import Mention
from .phrases import Phrase
from .sentences import sentence_starts
from .story import read_story
from .table import MarkedText, tabulate
from .terms import TermLists, find_terms
from .voting import Name

# A pipeline's spans, by the number of their document.
Tagged = Mapping[int, Sequence[Entity]]


def mark(
    text: str,
    lexicon: Lexicon,
    *,
    entities: Sequence[Entity] = (),
    names: Sequence[Mention] | None = None,
    starts: Sequence[int] = (),
    extra: Sequence[Entity] = (),
    terms: TermLists = (),
) -> MarkedText:
    """Take a plain text's `entities` as they are or, given its `names`, only the quantities; then add the rest."""
    starts = starts or sentence_starts(text, lexicon, entities if names is None else ())
    kept = [entity for entity in entities if names is None or entity[2] in QUANTITIES]
    spans = {*kept, *extra, *(find_terms(text, terms) if terms else ())}
    mentions = [Mention(start, end, label, one_line(text[start:end])) for start, end, label in spans]
    return MarkedText(text, starts, sorted([*(names or ()), *mentions]), as_given=names is None)


def mark_shard(
    documents: Sequence[Document],
    lexicon: Lexicon,
    scanned: ShardScan | None,
    names: Mapping[Phrase, Sequence[Name]],
    tagged: Tagged,
    extra: Tagged,
    terms: TermLists,
) -> tuple[Any, ...]:
    """Return the shard's `MentionTable`."""

    def marked() -> Iterator[MarkedText]:
        for n, (document, scan) in enumerate(
            zip(documents, scanned.scans() if scanned else repeat(None), strict=False)
        ):
            text = plain(document.text, keep=document.spans or ())
            yield mark(
                text,
                lexicon,
                entities=tagged.get(n, ()) if document.spans is None else document.spans,
                names=read_story(text, scan, names, lexicon) if scan else None,
                starts=scan.sentence_starts if scan else (),
                extra=extra.get(n, ()),
                terms=terms,
            )

    return tuple(tabulate(marked(), lexicon))
