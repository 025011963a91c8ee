"""`snowball_roles`: fill roles with learned patterns."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from ..errors import SnowballError, checked_confidence
from ..roles.casing import has_capitals
from ..roles.classes import Classes
from ..roles.expansion import Expansion
from ..roles.learning import learn_roles
from ..roles.marks import Mark, as_keys, truth
from ..roles.model import RoleModel
from ..roles.parsing import Parser, check_annotations, check_language
from ..roles.phrases import Parsed
from .learning import LearningPipe, fitting
from .reading import covering


class SnowballRoles(LearningPipe[RoleModel]):
    """Put the fills in `doc.spans[spans_key]`, labelled by role. Its `attrs` list their "scores" and "patterns"."""

    kind = RoleModel

    def __init__(
        self, nlp: Language, name: str, *, spans_key: str = "roles", min_confidence: float | None = None
    ) -> None:
        check_language(nlp.lang)
        self.nlp, self.name, self.spans_key = nlp, name, spans_key
        self.min_confidence = checked_confidence(min_confidence)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.learned.patterns) if self.learned else ()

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
