"""`export`: hand a run's accepted mentions, with hard negatives, to a supervised model."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.util import filter_spans

from ..arrays import Bools, number_rows
from ..corpus.records import Entity
from ..entities.mentions import FORM
from ..errors import SnowballError
from ..output.table import DECIMALS, write_jsonl
from ..pipeline.records import Relation, set_relations
from ..relations.constraints import contradicted, outdone
from ..relations.extraction import Extraction
from .relations import reopened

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


FORMATS = {".spacy": "docbin", ".jsonl": "prodigy"}


def export_training_data(
    folder: Path,
    output: Path,
    file_format: str | None = None,
    *,
    overwrite: bool = False,
    cache: Path | None = None,
    jobs: int | None = None,
) -> list[TrainingSentence]:
    """Write one example for each distinct sentence, and return them. The format defaults to the suffix's."""
    file_format = file_format or FORMATS.get(output.suffix.lower())
    if file_format not in FORMATS.values():
        raise SnowballError("Give --format docbin or prodigy, or an --output that ends in .spacy or .jsonl.")
    if output.is_dir():
        raise SnowballError(f"{output} is a folder. Name a file as --output, such as {output / 'train.spacy'}.")
    if output.exists() and not overwrite:
        raise SnowballError(f"{output} exists. Choose another --output, or pass --overwrite.")
    with reopened(folder, cache, jobs) as run:
        sentences = training_sentences(run.fit(list(run.answers)), run.config.min_confidence)
    nlp, label = spacy.blank(run.corpus.lexicon.language), run.config.label

    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output.parent, prefix=".snowball_unfinished_") as scratch:
        path = Path(scratch, output.name)
        if file_format == "docbin":
            _write_docbin(path, sentences, label, nlp)
        else:
            write_jsonl(path, (prodigy_task(sentence, label, nlp) for sentence in sentences))
        path.replace(output)
    return sentences


def _write_docbin(path: Path, sentences: Sequence[TrainingSentence], label: str, nlp: Language) -> None:
    docs = DocBin(attrs=("ORTH", "SENT_START", "ENT_IOB", "ENT_TYPE"), store_user_data=True)
    for sentence in sentences:
        doc, spans = tokenize(sentence, nlp)
        doc.user_data.update(doc_id=sentence.doc_id, sentence_start=sentence.start)
        relations = [
            Relation(args=tuple(spans[one] for one in arguments), label=label, confidence=confidence, accepted=accepted)
            for accepted, tuples in ((True, sentence.accepted), (False, sentence.rejected))
            for arguments, confidence in tuples.items()
        ]
        set_relations(doc, relations)
        docs.add(doc)
    docs.to_disk(path)


def training_sentences(extraction: Extraction, min_confidence: float | None) -> list[TrainingSentence]:
    """Return the sentences in the corpus's order. A reprint stands once."""
    occurrences = extraction.occurrences
    accepted, rejected = _choose(extraction, min_confidence)
    chosen = np.flatnonzero(accepted | rejected)
    sentences: dict[str, TrainingSentence] = {}
    for number, mention in zip(chosen.tolist(), extraction.evidence(chosen), strict=True):
        text, offset = mention.sentence, mention.sentence_start
        sentence = sentences.setdefault(text, TrainingSentence(doc_id=mention.doc_id, start=offset, text=text))
        if (sentence.doc_id, sentence.start) == (mention.doc_id, offset):
            table = occurrences.corpus.tables[occurrences.shard[number]]
            arguments = tuple(
                Entity(start - offset, end - offset, table.forms[form].label)
                for (start, end), form in zip(
                    mention.spans, table.rows[occurrences.mentions[number], FORM], strict=True
                )
            )
            (sentence.accepted if accepted[number] else sentence.rejected)[arguments] = mention.confidence
    return list(sentences.values())


def _choose(extraction: Extraction, min_confidence: float | None) -> tuple[Bools, Bools]:
    assert extraction.fit
    occurrences, key = extraction.occurrences, extraction.model.key
    statements = occurrences.statements
    fact, confidence = occurrences.fact, extraction.confidence
    denied = extraction.fit.supervision.false[fact]
    accepted = extraction.accepted(min_confidence)
    in_table = np.bincount(fact[accepted], minlength=len(statements.facts)) > 0

    # A weak mention of a true row, a vaguer place, or a firm statement that lost to a rival may well be right.
    may_be_true = in_table | outdone(statements, key or 0, in_table)
    doubted = ~may_be_true[fact] & (confidence < extraction.model.combiner.threshold)
    sentence = number_rows(np.column_stack([occurrences.shard, occurrences.document, occurrences.sentence]))[1]
    rejected = denied | (doubted & np.isin(sentence, sentence[accepted]))
    if key is not None:
        # These can be very many, so keep the most tempting, and no more than there are accepted ones.
        at_odds = np.flatnonzero(doubted & ~rejected & contradicted(statements, key, in_table)[fact])
        rejected[at_odds[np.argsort(-confidence[at_odds], kind="stable")[: accepted.sum()]]] = True
    return accepted, rejected
