"""What the components have in common: reading Docs, and for those that learn, fitting and saving."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Generic, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..corpus.records import Document, id_of
from ..entities.detect import mark
from ..entities.mentions import END, FORM, ID_PREFIX, NOUN_PHRASE, START, Form, MarkedText, Mention, MentionSources
from ..entities.tagger import entities_of
from ..errors import SnowballError
from ..execution.pipelines import needed_by
from ..lang.lexicon import Lexicon
from ..lang.text import plain
from ..relations.corpus import AnnotatedCorpus
from ..relations.occurrences import Occurrences
from .saved import STATE_FILE, Learned, decode_state, encode_state

_is_fitting = ContextVar("is_fitting", default=False)


@contextmanager
def fitting() -> Iterator[None]:
    """Read a fit's Docs in this block: they may be streaming through components that have yet to learn."""
    token = _is_fitting.set(True)
    try:
        yield
    finally:
        _is_fitting.reset(token)


class LearningPipe(Pipe, Generic[Learned]):
    """Only `learned` is saved here. Settings stay in the pipeline's config, where users can override them."""

    nlp: Language
    name: str
    kind: type[Learned]
    # Not `model`: spaCy would take that for a Thinc model.
    learned: Learned | None = None

    def annotate(self, doc: Doc, learned: Learned) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        if self.learned is not None:
            self.annotate(doc, self.learned)
        elif not _is_fitting.get():
            warnings.warn(f"{self.name!r} has learned nothing, so it finds nothing. Call its fit().", stacklevel=1)
        return doc

    @contextmanager
    def _initializing(self) -> Iterator[Callable[[Iterable[Document]], Iterator[Doc]]]:
        """Yield a function that runs the components before this one, though `spacy assemble` disables sourced ones."""
        nlp, names = self.nlp, self.nlp.component_names
        disabled = [name for name in names[: names.index(self.name)] if name in nlp.disabled]

        def annotate(documents: Iterable[Document]) -> Iterator[Doc]:
            pairs = (
                (document.text, None if document.spans is None else document.linked_spans) for document in documents
            )
            ours = [name for name in nlp.pipe_names if name in names[names.index(self.name) :]]
            for doc, spans in nlp.pipe(pairs, as_tuples=True, disable=ours, batch_size=32):
                if spans is not None:
                    doc.spans.pop(MENTIONS, None)
                    doc.set_ents(
                        filter_spans(
                            covering(doc, span.start, span.end, label=span.label, span_id=span.id) for span in spans
                        )
                    )
                yield doc

        with (
            ExitStack() as restore,
            nlp.memory_zone(),
        ):  # The zone keeps the corpus's words out of the saved vocabulary.
            for name in disabled:
                nlp.enable_pipe(name)
                restore.callback(nlp.disable_pipe, name)
            yield annotate

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return encode_state(self.learned)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.learned = decode_state(data, self.kind, self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, STATE_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, STATE_FILE).read_bytes())


# The span group in which `snowball_names` leaves its mentions. A span's id is the name that it stands for.
MENTIONS = "snowball_mentions"


def read_docs(
    docs: Iterable[Doc], nlp: Language, lexicon: Lexicon, sources: MentionSources, component: str
) -> AnnotatedCorpus:
    def parse(texts: Iterable[str]) -> Iterator[Doc]:
        parsed: Iterable[Doc] = map(nlp.make_doc, texts)
        for name in needed_by(nlp, ["parser"]):
            parsed = nlp.get_pipe(name).pipe(parsed)  # type: ignore[attr-defined]
        return iter(parsed)

    texts = [_marked(doc, nlp, lexicon, sources, component) for doc in docs]
    return AnnotatedCorpus(texts, lexicon, sources, parse if "parser" in nlp.pipe_names else None)


def argument_spans(doc: Doc, occurrences: Occurrences) -> Iterator[tuple[Span, ...]]:
    """Yield the arguments of each occurrence in a collection of one Doc."""
    rows, forms, _ = table = occurrences.corpus.tables[0]
    entities = occurrences.index.entities(table)

    def identity(form: Form, mention: int) -> str:
        """The user's own id, or else the name that a pronoun or description stands for."""
        if form.key.startswith(ID_PREFIX):
            return form.key.removeprefix(ID_PREFIX)
        return "" if form.spelling else occurrences.index.name(int(entities[mention]))

    @cache
    def span(mention: int) -> Span:
        start, end, form = rows[mention, [START, END, FORM]].tolist()
        return covering(doc, start, end, label=forms[form].label, span_id=identity(forms[form], mention))

    return (tuple(map(span, mentions)) for mentions in occurrences.mentions.tolist())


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


def _marked(doc: Doc, nlp: Language, lexicon: Lexicon, sources: MentionSources, component: str) -> MarkedText:
    if not isinstance(doc, Doc):
        raise SnowballError(f"{component!r} takes Docs, not {type(doc).__name__}. Pass nlp.pipe(texts).")
    extra = entities_of(doc, NOUN_PHRASE) if sources.noun_phrases else []
    if not sources.entities:
        return mark(plain(doc.text, lexicon), lexicon, sources, extra=extra)
    if sources.span_group and sources.span_group not in doc.spans:
        raise SnowballError(f"{component!r} needs doc.spans[{sources.span_group!r}], but nothing before it sets that.")
    if not sources.span_group:
        require_entities(doc, nlp, component)
    names = None
    if MENTIONS in doc.spans and not sources.span_group:
        ids = {entity.start_char: id_of(entity) for entity in doc.ents}
        names = [
            Mention(span.start_char, span.end_char, span.label_, span.id_, id=ids.get(span.start_char, ""))
            for span in doc.spans[MENTIONS]
        ]
    entities = entities_of(doc, sources.span_group)
    return mark(plain(doc.text, lexicon), lexicon, sources, entities=entities, names=names, extra=extra)
