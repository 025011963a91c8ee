"""The stages of the job as components: `snowball_candidates`, then `snowball_vs` and `snowball_smt`."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..bootstrap.model import Model
from ..candidates.schema import Schema
from ..candidates.sightings import Sightings
from ..errors import SnowballError
from ..language.lexicon import lexicon
from ..mentions.sources import Sources
from .reading import arguments, collect
from .records import Relation, add_opinion, register_extensions, set_relations
from .relations import SnowballRelations


class SnowballCandidates(Pipe):
    """Mark every tuple of the given `types` in `doc._.relation_candidates`; by default, every pair of entities."""

    def __init__(self, nlp: Language, name: str, *, types: str | None = None, span_group: str = "") -> None:
        register_extensions()
        self.nlp, self.name = nlp, name
        self._schema = Schema.parse(types) if types else None
        sources = Sources(span_group=span_group)
        self._sources = sources.for_labels(self._schema.labels) if self._schema else sources

    def __call__(self, doc: Doc) -> Doc:
        collection = collect([doc], self.nlp, lexicon(self.nlp.lang or "xx"), self._sources, self.name)
        labels = tuple(sorted({form.label for form in collection.tables[0].forms}))
        found = arguments(doc, Sightings(collection, self._schema or Schema((labels, labels)))) if labels else ()
        set_relations(doc, (Relation(args=args, confidence=0.0, accepted=False) for args in found), self.name)
        return doc


class SnowballLearner(SnowballRelations):
    """Attach one learner's confidence to the candidates that an earlier component marked."""

    def annotate(self, doc: Doc, learned: Model) -> None:
        was_marked = [add_opinion(doc, judged) for judged in self._judged(doc, learned)]
        if was_marked and not any(was_marked) and "snowball_candidates" not in self.nlp.pipe_factories.values():
            raise SnowballError(
                f"{self.name!r} scores candidates, but nothing marks them. "
                f"Add that stage first: nlp.add_pipe('snowball_candidates', before={self.name!r})."
            )
