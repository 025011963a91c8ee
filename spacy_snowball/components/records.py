"""Keep relations on a Doc as plain records, and show them as `doc._.relations`.

A record lives on the span of its first argument, with offsets relative to it, since spaCy moves such values along
when it joins or cuts documents.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import SnowballError

LINKS = "snowball_links"


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """`args` are in the seeds' order. `scores` maps each learner's name to its confidence."""

    args: tuple[Span, ...]
    label: str = ""
    confidence: float = 1.0
    scores: Mapping[str, float] = field(default_factory=dict)
    pattern: str = ""
    # False for a candidate that was not, or not yet, judged to be a relation.
    accepted: bool = True

    @property
    def head(self) -> Span:
        return self.args[0]

    @property
    def tail(self) -> Span:
        return self.args[1]

    @property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        return tuple((span.start_char, span.end_char) for span in self.args)


def relation_candidates(doc: Doc) -> list[Relation]:
    return [relation for _, relation in sourced_relations(doc)]


def relations(doc: Doc) -> list[Relation]:
    return [relation for _, relation in sourced_relations(doc, accepted_only=True)]


def sourced_relations(doc: Doc, accepted_only: bool = False) -> Iterator[tuple[str, Relation]]:
    """Yield each record whose arguments are all still there, with the component that wrote it."""
    for key in sorted(_keys(doc)):
        for record in _store(doc)[key] or ():
            if accepted_only and not record["accepted"]:
                continue
            args = [_span(doc, key[2] + offset, text, label) for offset, text, label in record["args"]]
            if all(span is not None for span in args):
                values = {name: record[name] for name in ("label", "confidence", "scores", "pattern", "accepted")}
                yield record["source"], Relation(args=tuple(args), **values)  # type: ignore[arg-type]


def set_relations(doc: Doc, found: Iterable[Relation], source: str = "gold") -> None:
    """Replace the records that `source` wrote before. Use it to put gold relations on a reference Doc."""
    for key in _keys(doc):
        _store(doc)[key] = [record for record in _store(doc)[key] or () if record["source"] != source]
    for relation in found:
        head = relation.head
        record: dict[str, Any] = {
            "source": source,
            "args": [[span.start_char - head.start_char, span.text, span.label_] for span in relation.args],
            "label": relation.label,
            "confidence": float(relation.confidence),
            "scores": dict(relation.scores),
            "pattern": relation.pattern,
            "accepted": relation.accepted,
        }
        _store(doc).setdefault(("._.", LINKS, head.start_char, head.end_char), []).append(record)


def register_extensions() -> None:
    if not Span.has_extension(LINKS):
        Span.set_extension(LINKS, default=None)
    for getter in (relations, relation_candidates):
        if not Doc.has_extension(getter.__name__):
            Doc.set_extension(getter.__name__, getter=getter)
        elif Doc.get_extension(getter.__name__)[2] is not getter:
            raise SnowballError(
                f"Another plugin has registered doc._.{getter.__name__}. "
                f"Call Doc.remove_extension({getter.__name__!r}) first, or keep the two in separate processes."
            )


def _store(doc: Doc) -> dict[Any, Any]:
    """spaCy keeps the values of Span extensions here, under tuples."""
    return doc.user_data


def _keys(doc: Doc) -> list[tuple[Any, ...]]:
    return [key for key in _store(doc) if isinstance(key, tuple) and key[:2] == ("._.", LINKS)]


def _span(doc: Doc, start: int, text: str, label: str) -> Span | None:
    span = doc.char_span(start, start + len(text), label=label) if start >= 0 else None
    return span if span is not None and span.text == text else None
