"""`snowball_names`: repair a recogniser's names, and say what each stands for."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..corpus.records import id_of
from ..entities.detect import find_names
from ..entities.mentions import QUANTITIES, Mention, clear_of
from ..entities.tagger import entities_of
from ..lang.lexicon import lexicon
from .base import MENTIONS, covering, require_entities


class SnowballNames(Pipe):
    """Finds names as the commands do, with the Doc for its corpus."""

    def __init__(self, nlp: Language, name: str, language_additions: str) -> None:
        self.nlp, self.name = nlp, name
        self.lexicon = lexicon(nlp.lang or "xx", language_additions)

    def __call__(self, doc: Doc) -> Doc:
        require_entities(doc, self.nlp, self.name)
        mentions = find_names(doc.text, entities_of(doc), self.lexicon) if self.lexicon.capitals_mark_names else None
        if mentions is None:
            return doc
        # An entity with an id comes from the user's own ruler or linker, and stays as it is.
        linked = [entity for entity in doc.ents if id_of(entity)]
        given = [Mention(span.start_char, span.end_char, span.label_, span.text) for span in linked]
        mentions = sorted([*given, *clear_of(mentions, given)])
        doc.spans[MENTIONS] = [covering(doc, *one[:2], label=one.label, span_id=one.name) for one in mentions]
        names = filter_spans(
            [*linked, *(covering(doc, *one[:2], label=one.label) for one in mentions if one not in given)]
        )
        taken = {n for span in names for n in range(span.start, span.end)}
        quantities = [e for e in doc.ents if e.label_ in QUANTITIES and taken.isdisjoint(range(e.start, e.end))]
        doc.set_ents([*names, *quantities])
        return doc
