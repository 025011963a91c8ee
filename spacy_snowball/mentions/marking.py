"""Put together one document's mentions, from whichever sources apply to it."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..corpus.document import Document, Entity
from ..language.lexicon import Lexicon
from ..language.spelling import one_line, plain
from .labels import QUANTITIES
from .mention import Mention
from .phrases import Phrase, capitals_tell
from .sentences import sentence_starts
from .story import read_story
from .table import MarkedText, tabulate
from .terms import TermLists, find_terms
from .voting import Name


def mark(
    text: str,
    lexicon: Lexicon,
    *,
    entities: Sequence[Entity] = (),
    names: Mapping[Phrase, Sequence[Name]] | Sequence[Mention] | None = None,
    extra: Sequence[Entity] = (),
    terms: TermLists = (),
) -> MarkedText:
    """Take the `entities` as they are or, given `names`, only those that are quantities. Add `extra` and `terms`.

    `names` are those of each phrase, or mentions that are already found.
    """
    text = plain(text)
    starts = sentence_starts(text, lexicon, entities if names is None else ())
    mentions = read_story(text, starts, names, lexicon) if isinstance(names, Mapping) else list(names or ())
    kept = [entity for entity in entities if names is None or entity.label in QUANTITIES]
    spans = {*kept, *extra, *(find_terms(text, terms) if terms else ())}
    mentions += [Mention(start, end, label, one_line(text[start:end])) for start, end, label in spans]
    return MarkedText(text, starts, sorted(mentions), as_given=names is None)


def mark_shard(
    documents: Sequence[Document],
    lexicon: Lexicon,
    names: Mapping[Phrase, Sequence[Name]] | None,
    tagged: Mapping[int, Sequence[Sequence[Any]]],
    extra: Mapping[int, Sequence[Sequence[Any]]],
    terms: TermLists,
) -> tuple[Any, ...]:
    """Return a `MentionTable`. `tagged` and `extra` hold a pipeline's spans, by the number of their document."""
    marked = (
        mark(
            document.text,
            lexicon,
            entities=[Entity(*span) for span in tagged.get(n, ())] if document.spans is None else document.spans,
            names=names if capitals_tell(document) else None,
            extra=[Entity(*span) for span in extra.get(n, ())],
            terms=terms,
        )
        for n, document in enumerate(documents)
    )
    return tuple(tabulate(marked, lexicon))
