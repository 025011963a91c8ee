"""Keep relations on a Doc as plain records, and show them as `doc._.relations`.

A record lives on the span of its first argument, with offsets relative to it, since spaCy moves such values along
when it joins or cuts documents.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from operator import itemgetter
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import SnowballError

LINKS = "snowball_links"
_VALUES = ("label", "confidence", "scores", "pattern", "accepted")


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
    return list(_read(doc, accepted_only=False))


def relations(doc: Doc) -> list[Relation]:
    return list(_read(doc, accepted_only=True))


def set_relations(doc: Doc, found: Iterable[Relation], source: str = "gold") -> None:
    """Replace the records that `source` wrote before. Use it to put gold relations on a reference Doc."""
    store = _store(doc)
    for key in _keys(doc):
        store[key] = [record for record in store[key] or () if record["source"] != source]
    words = cache(lambda span: (span.text, span.label_, span.id_))  # A name stands in many candidates.
    for relation in found:
        start = relation.head.start_char
        args = [(span.start_char - start, *words(span)) for span in relation.args]
        store.setdefault(_key(relation), []).append({"source": source, "args": args, **_values(relation)})


def add_opinion(doc: Doc, judged: Relation) -> bool:
    """Attach a learner's opinion to the candidate with the same arguments, and say whether there is one.

    A candidate is a relation once any learner accepts it, with the highest confidence that any gives.
    """
    records = list(_store(doc).get(_key(judged)) or ())
    place = [(start - judged.head.start_char, end - start) for start, end in judged.offsets]
    same = [one for one in records if [(offset, len(text)) for offset, text, *_ in one["args"]] == place]
    if not same:
        return False
    old = next((one for one in same if one["label"] in ("", judged.label)), None)
    new = same[0] | _values(judged)
    if old is None:  # Another relation has taken the candidate, so this one gets a copy.
        records.append(new)
    else:
        both = {"scores": old["scores"] | new["scores"], "accepted": old["accepted"] or new["accepted"]}
        best = max(new, old, key=itemgetter("confidence"))
        records[records.index(old)] = best | both | {"label": judged.label, "source": old["source"]}
    _store(doc)[_key(judged)] = records
    return True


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


def _read(doc: Doc, accepted_only: bool) -> Iterator[Relation]:
    """Yield each record whose arguments are all still there."""
    span = cache(partial(_span, doc))
    for key in sorted(_keys(doc)):
        for record in _store(doc)[key] or ():
            if record["accepted"] or not accepted_only:
                args = [span(key[2] + offset, *words) for offset, *words in record["args"]]
                if all(args):
                    yield Relation(args=tuple(filter(None, args)), **{name: record[name] for name in _VALUES})


def _values(relation: Relation) -> dict[str, Any]:
    values = {name: getattr(relation, name) for name in _VALUES}
    return values | {"confidence": float(relation.confidence), "scores": dict(relation.scores)}


def _key(relation: Relation) -> tuple[Any, ...]:
    return "._.", LINKS, relation.head.start_char, relation.head.end_char


def _store(doc: Doc) -> dict[Any, Any]:
    """spaCy keeps the values of Span extensions here, under tuples."""
    return doc.user_data


def _keys(doc: Doc) -> list[tuple[Any, ...]]:
    return [key for key in _store(doc) if isinstance(key, tuple) and key[:2] == ("._.", LINKS)]


def _span(doc: Doc, start: int, text: str, label: str, span_id: str = "") -> Span | None:
    span = doc.char_span(start, start + len(text), label=label, span_id=span_id) if start >= 0 else None
    return span if span is not None and span.text == text else None


def score_relations(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Compare the labels and character offsets of relations. Gold ones go on the reference Doc."""
    total = PRFScore()
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        found, gold = ({(r.label, r.offsets) for r in relations(doc)} for doc in (example.predicted, example.reference))
        total.score_set(found, gold)
        for label in {label for label, _ in found | gold}:
            by_label[label].score_set({r for r in found if r[0] == label}, {r for r in gold if r[0] == label})
    return {
        "snowball_p": total.precision,
        "snowball_r": total.recall,
        "snowball_f": total.fscore,
        "snowball_per_type": {label: score.to_dict() for label, score in by_label.items()},
    }
