"""`snowball_names`: repair a recogniser's names, and say what each stands for."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..entities.detect import find_names
from ..entities.mentions import QUANTITIES
from ..entities.tagger import entities_of
from ..lang.lexicon import lexicon
from .base import MENTIONS, REFERENCE, covering, require_entities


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
        spans = [
            covering(doc, start, end, label=label, span_id=name, kb_id=REFERENCE if refers else "")
            for start, end, label, name, refers in mentions
        ]
        doc.spans[MENTIONS] = spans
        names = filter_spans(span for span in spans if not span.kb_id)
        taken = {n for span in names for n in range(span.start, span.end)}
        quantities = [e for e in doc.ents if e.label_ in QUANTITIES and taken.isdisjoint(range(e.start, e.end))]
        doc.set_ents([*names, *quantities])
        return doc
