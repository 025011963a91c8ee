"""Sentences with accepted and rejected tuples, as training data for a supervised model."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import cast

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..corpus.document import Entity
from .table import DECIMALS

Arguments = tuple[Entity, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingSentence:
    """Entities count characters of `text`, which begins at `start` in its document."""

    doc_id: str
    start: int
    text: str
    # Each tuple with its confidence.
    accepted: dict[Arguments, float] = field(default_factory=dict)
    rejected: dict[Arguments, float] = field(default_factory=dict)


def tokenize(sentence: TrainingSentence, nlp: Language) -> tuple[Doc, Mapping[Entity, Span]]:
    """Return a Doc whose tokens break at the edges of the entities, and each entity's Span."""
    entities = sorted({entity for arguments in (*sentence.accepted, *sentence.rejected) for entity in arguments})
    edges = sorted({edge for entity in entities for edge in entity[:2]})
    words, spaces = [], []
    for token in nlp.make_doc(sentence.text):
        end = token.idx + len(token)
        cuts = [token.idx, *edges[bisect_right(edges, token.idx) : bisect_left(edges, end)], end]
        words += [sentence.text[left:right] for left, right in pairwise(cuts)]
        spaces += [False] * (len(cuts) - 2) + [bool(token.whitespace_)]
    doc = Doc(nlp.vocab, words, spaces, sent_starts=[index == 0 for index in range(len(words))])
    # A user's span may end on a space, which belongs to no token.
    spans = {entity: cast(Span, doc.char_span(*entity, alignment_mode="expand")) for entity in entities}
    doc.set_ents(filter_spans(spans.values()), default="missing")
    return doc, spans


def prodigy_task(sentence: TrainingSentence, label: str, nlp: Language) -> dict[str, object]:
    """Return a task for Prodigy's `relations` interface. Its last token of a span is inclusive."""
    doc, spans = tokenize(sentence, nlp)
    records = {
        entity: {
            "start": span.start_char,
            "end": span.end_char,
            "token_start": span.start,
            "token_end": span.end - 1,
            "label": span.label_,
        }
        for entity, span in spans.items()
    }

    def arcs(tuples: Mapping[Arguments, float]) -> list[dict[str, object]]:
        return [
            {
                "head": spans[head].end - 1,
                "child": spans[child].end - 1,
                "head_span": records[head],
                "child_span": records[child],
                "label": label,
                "score": round(confidence, DECIMALS),
            }
            for (head, *children), confidence in tuples.items()
            for child in children
        ]

    return {
        "text": doc.text,
        "tokens": [
            {"text": t.text, "start": t.idx, "end": t.idx + len(t), "id": t.i, "ws": bool(t.whitespace_)} for t in doc
        ],
        "spans": list(records.values()),
        "relations": arcs(sentence.accepted),
        "rejected_relations": arcs(sentence.rejected),
        "answer": "accept",
        "meta": {"doc_id": sentence.doc_id, "sentence_start": sentence.start},
    }
