"""`snowball_names`: repair a recogniser's names, and say what each stands for."""

from collections import Counter, defaultdict

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..corpus.document import Document
from ..language.lexicon import lexicon
from ..language.spelling import plain
from ..mentions.census import Census
from ..mentions.labels import QUANTITIES
from ..mentions.phrases import capitals_tell, scan
from ..mentions.story import read_story
from ..mentions.tagger import entities_of
from ..mentions.voting import Election, votes_in
from .reading import MENTIONS, REFERENCE, covering, require_entities


class SnowballNames(Pipe):
    """Holds the vote that the commands hold over a corpus, within one Doc."""

    def __init__(self, nlp: Language, name: str, *, language_additions: str = "") -> None:
        self.nlp, self.name = nlp, name
        self.lexicon = lexicon(nlp.lang or "xx", language_additions)

    def __call__(self, doc: Doc) -> Doc:
        require_entities(doc, self.nlp, self.name)
        text = plain(doc.text)
        if not (self.lexicon.capitals_mark_names and capitals_tell(Document("", text))):
            return doc
        found = scan(text, self.lexicon)
        census = Census(Counter(dict.fromkeys((phrase for phrase, _, _ in found.phrases), 1)))
        census.words.update(filter(str.islower, text.split()))
        # One text has too few words to show which are common, but the tagger knows.
        census.words.update(t.lower_ for t in doc if t.is_title and t.pos_ not in ("", "PROPN") and not t.ent_type)
        election = Election(census, self.lexicon)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for name, label in votes_in(text, found, entities_of(doc), election.segments):
            votes[name][label] += 1
        spans = [
            covering(doc, start, end, label=label, span_id=name, kb_id=REFERENCE if refers else "")
            for start, end, label, name, refers in read_story(
                text, found, election.names(lambda _: votes), self.lexicon
            )
        ]
        doc.spans[MENTIONS] = spans
        names = filter_spans(span for span in spans if not span.kb_id)
        taken = {n for span in names for n in range(span.start, span.end)}
        quantities = [e for e in doc.ents if e.label_ in QUANTITIES and taken.isdisjoint(range(e.start, e.end))]
        doc.set_ents([*names, *quantities])
        return doc
