"""Hand Docs to the core, and get its offsets back as Spans."""

from collections.abc import Iterable, Iterator
from functools import cache

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..candidates.collection import HeldCollection
from ..candidates.sightings import Sightings
from ..compute.pipelines import needed_by
from ..errors import SnowballError
from ..language.lexicon import Lexicon
from ..language.spelling import plain
from ..mentions.labels import NOUN_PHRASE
from ..mentions.marking import mark
from ..mentions.mention import Mention
from ..mentions.sources import Sources
from ..mentions.table import END, FORM, START, MarkedText
from ..mentions.tagger import entities_of

# The span group in which `snowball_names` leaves its mentions. A span's id is the name that it stands for.
MENTIONS = "snowball_mentions"
REFERENCE = "reference"


def collect(docs: Iterable[Doc], nlp: Language, lexicon: Lexicon, sources: Sources, component: str) -> HeldCollection:
    def parse(texts: Iterable[str]) -> Iterator[Doc]:
        parsed: Iterable[Doc] = map(nlp.make_doc, texts)
        for name in needed_by(nlp, ["parser"]):
            parsed = nlp.get_pipe(name).pipe(parsed)  # type: ignore[attr-defined]
        return iter(parsed)

    texts = [_marked(doc, nlp, lexicon, sources, component) for doc in docs]
    return HeldCollection(texts, lexicon, sources, parse if "parser" in nlp.pipe_names else None)


def arguments(doc: Doc, sightings: Sightings) -> Iterator[tuple[Span, ...]]:
    """Yield the arguments of each sighting in a collection of one Doc."""
    rows, forms = sightings.collection.tables[0]

    @cache
    def span(mention: int) -> Span:
        start, end, form = rows[mention, [START, END, FORM]].tolist()
        return covering(doc, start, end, label=forms[form].label)

    return (tuple(map(span, mentions)) for mentions in sightings.mentions.tolist())


def covering(doc: Doc, start: int, end: int, **attributes: str) -> Span:
    span = doc.char_span(start, end, alignment_mode="expand", **attributes)  # type: ignore[arg-type]
    assert span is not None
    return span


def require_entities(doc: Doc, nlp: Language, component: str) -> None:
    if len(doc) and not doc.has_annotation("ENT_IOB") and not _follows_recogniser(nlp, component):
        raise SnowballError(
            f"{component!r} needs entities, but nothing has set doc.ents. Add a recogniser before it, such as 'ner' or "
            f"'entity_ruler': nlp.add_pipe('entity_ruler', before={component!r}). A model that was learned from "
            "your own spans needs the recogniser that made them."
        )


def _follows_recogniser(nlp: Language, component: str) -> bool:
    """A ruler that matches nothing leaves no trace on a Doc, so its place in the pipeline must vouch for it."""
    before = nlp.pipe_names[: nlp.pipe_names.index(component)] if component in nlp.pipe_names else nlp.pipe_names
    return any("doc.ents" in nlp.get_pipe_meta(name).assigns for name in before)


def _marked(doc: Doc, nlp: Language, lexicon: Lexicon, sources: Sources, component: str) -> MarkedText:
    if not isinstance(doc, Doc):
        raise SnowballError(f"{component!r} takes Docs, not {type(doc).__name__}. Pass nlp.pipe(texts).")
    extra = entities_of(doc, NOUN_PHRASE) if sources.noun_phrases else []
    if not sources.entities:
        return mark(plain(doc.text), lexicon, extra=extra, terms=sources.terms)
    if sources.span_group and sources.span_group not in doc.spans:
        raise SnowballError(f"{component!r} needs doc.spans[{sources.span_group!r}], but nothing before it sets that.")
    if not sources.span_group:
        require_entities(doc, nlp, component)
    names = None
    if MENTIONS in doc.spans and not sources.span_group:
        names = [
            Mention(span.start_char, span.end_char, span.label_, span.id_, refers=span.kb_id_ == REFERENCE)
            for span in doc.spans[MENTIONS]
        ]
    entities = entities_of(doc, sources.span_group)
    text = plain(doc.text, keep=entities if names is None else ())
    return mark(text, lexicon, entities=entities, names=names, extra=extra, terms=sources.terms)
