"""`snowball_roles`: fill roles with learned patterns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ..config import Threshold
from ..errors import SnowballError
from ..roles.inputs import Classes, Mark, as_keys, read_classes, read_marked, truth
from ..roles.learning import learn_roles
from ..roles.model import RoleModel
from ..roles.parsing import Parser, check_annotations, check_language, has_capitals
from ..roles.phrases import Parsed
from ..roles.ranking import Expansion
from .base import LearningPipe, covering, fitting


class SnowballRoles(LearningPipe[RoleModel]):
    """Put the fills in `doc.spans[spans_key]`, labelled by role. Its `attrs` list their "scores" and "patterns"."""

    kind = RoleModel

    def __init__(self, nlp: Language, name: str, spans_key: str, min_confidence: float | None) -> None:
        check_language(nlp.lang)
        self.nlp, self.name, self.spans_key = nlp, name, spans_key
        self.min_confidence = Threshold(min_confidence=min_confidence).min_confidence

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.learned.patterns) if self.learned else ()

    def initialize(
        self,
        get_examples: Callable | None = None,
        *,
        nlp: Language | None = None,
        corpus: str | list[str] | None = None,
        classes: str | None = None,
        keys: bool = False,
        text_field: str | None = None,
    ) -> None:
        """Learn from the files in `[initialize.components.NAME]`, if it names any. They are as for `roles learn`."""
        if corpus is None and classes is None:
            return
        if corpus is None or classes is None:
            raise SnowballError(f"Give both `corpus` and `classes` in [initialize.components.{self.name}].")
        sources = [corpus] if isinstance(corpus, str) else corpus
        documents, marks = zip(*read_marked(sources, keys=keys, text_field=text_field), strict=True)
        with self._initializing() as annotate:
            parsed = list(map(self._read, annotate(documents)))
        self.learned = learn_roles(parsed, marks, read_classes(Path(classes))).model

    def fit(
        self,
        docs: Iterable[Doc],
        relevant: Iterable[bool],
        roles: Mapping[str, Sequence[str]],
        *,
        distractors: Mapping[str, Sequence[str]] | None = None,
        keys: Iterable[Mapping[str, Any] | None] | None = None,
        expand: Iterable[Doc] | None = None,
    ) -> Self:
        """Learn from parsed Docs, with a mark and perhaps keys for each, and example nouns for each class."""
        classes = Classes({**(distractors or {}), **roles}, list(roles))
        truths = list(map(truth, relevant))
        answers = [None] * len(truths) if keys is None else [found and as_keys(found) for found in keys]
        with fitting():
            documents = list(map(self._read, docs))
            expansion = None if expand is None else Expansion(list(map(self._read, expand)))
        if None in truths or not len(documents) == len(truths) == len(answers):
            raise SnowballError(
                f"Give True or False in `relevant` for each of the {len(documents):,} Docs, and as many `keys` if any."
            )
        marks = [Mark(bool(mark), found) for mark, found in zip(truths, answers, strict=True)]
        self.learned = learn_roles(documents, marks, classes, expansion=expansion).model
        return self

    def annotate(self, doc: Doc, learned: RoleModel) -> None:
        fills = learned.fills(self._read(doc), self.min_confidence)
        spans = [covering(doc, fill.start, fill.end, label=fill.role) for fill in fills]
        attrs = {"scores": [fill.confidence for fill in fills], "patterns": [fill.pattern for fill in fills]}
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs=attrs, spans=spans)

    def _read(self, doc: Doc) -> Parsed:
        """Use the Doc's own parse, unless it was made from capitals."""
        text = check_annotations(doc).text
        return self._parser([text])[0] if has_capitals(text) else Parsed.of([(0, doc)])

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self.nlp)
