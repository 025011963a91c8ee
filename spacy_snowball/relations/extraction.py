"""Apply a model to some text, and turn its predictions into rows with their evidence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from ..arrays import Bools, Floats, Ints, best_in_group, first_of_each, group_max
from ..entities.mentions import FORM, ID_PREFIX
from ..entities.normalize import VALUE_PREFIX
from ..lang.text import one_line
from ..logistic import sigmoid
from ..result import Evidence, Result, Row, at_work, default_label
from .bootstrap import FitResult
from .combine import Predictions
from .learners.base import Scores
from .model import Model
from .occurrences import Occurrences
from .reading import Reading

# Of an endless sentence, evidence quotes this much on either side of the arguments.
QUOTED_MARGIN = 500


def apply_model(model: Model, occurrences: Occurrences) -> "Extraction":
    """Fetch what the scorers need besides the words, and score."""
    statements = occurrences.statements
    if wanted := [one.worth_fetching(statements) for section, one in model.scorers.items() if model.needs_of(section)]:
        statements = occurrences.fetch(model.needs, np.any(wanted, axis=0))
    scores = {section: scorer.score(statements) for section, scorer in model.scorers.items()}
    return Extraction(model, occurrences, scores, model.combiner.combine(scores, statements, model.key))


def check_with(reading: Reading, extraction: "Extraction", min_confidence: float | None) -> "Extraction":
    """Have each row's statements read, best first, until one is affirmed. Rows a little short get a hearing too."""
    model, occurrences = extraction.model, extraction.occurrences
    table, confidence = occurrences.statements, extraction.predictions.statements
    is_found = confidence > model.threshold(min_confidence) / 2
    while reading.affordable > 0:
        is_affirmed = group_max(reading.verdicts.said > 0, table.fact, len(table.facts))[table.fact] > 0
        best = best_in_group(
            confidence, table.fact, len(table.facts), np.flatnonzero(is_found & ~is_affirmed & ~reading.is_read)
        )
        if not len(best := best[best >= 0]):
            break
        reading.read(best[np.argsort(-confidence[best], kind="stable")[: reading.affordable]])
    occurrences.statements = replace(table, verdicts=reading.verdicts)
    return replace(extraction, predictions=model.combiner.combine(extraction.scores, occurrences.statements, model.key))


@dataclass(frozen=True)
class Extraction:
    """A model's predictions for some text. `fit` is set if it was learned from that text."""

    model: Model
    occurrences: Occurrences
    scores: Mapping[str, Scores]
    predictions: Predictions
    fit: FitResult | None = None

    @cached_property
    def confidence(self) -> Floats:
        """(occurrences,): that of each one's statement."""
        return self.predictions.statements[self.occurrences.statement]

    @cached_property
    def row_confidence(self) -> Floats:
        """(occurrences,): the fact's confidence, less where this row's spelling of it has weaker statements."""
        table, fact = self.occurrences.statements, self.occurrences.fact
        best_of_fact = group_max(self.predictions.statements, table.fact, len(table.facts))[fact]
        confidence = self.predictions.facts[fact] * np.sqrt(self._best_of_row / best_of_fact.clip(1e-12))
        if self.fit is None:
            return confidence
        return np.where(self.fit.supervision.affirmed, 1.0, confidence * ~self.fit.supervision.denied)

    @cached_property
    def _best_of_row(self) -> Floats:
        row = self.occurrences.row
        return group_max(self.confidence, row, len(row))[row]

    def accepted(self, min_confidence: float | None = None) -> Bools:
        """Mark the occurrences that make the table: of each accepted row, the confident ones, or else the best."""
        least = self.model.threshold(min_confidence)
        if min_confidence != 0:  # Asked for that, a user gets every candidate.
            least = max(least, 1e-9)
        accepted = (self.row_confidence >= least) & (self.confidence >= np.minimum(self._best_of_row, least))
        if self.fit:
            accepted &= ~self.fit.supervision.denied
        # "Acme said it bought Bolt" states its row once, and by name.
        found, chosen = self.occurrences, np.flatnonzero(accepted)
        chosen = chosen[self.most_convincing_first(chosen)]
        is_repeat = found.refers[chosen]
        is_repeat[
            first_of_each(*(one[chosen] for one in (found.row, found.shard, found.document, found.sentence[:, 0])))
        ] = False
        accepted[chosen[is_repeat]] = False
        return accepted

    def scores_of(self, statement: int) -> dict[str, float]:
        scores = {section: float(scores.probability[statement]) for section, scores in self.scores.items()}
        if (verdicts := self.occurrences.statements.verdicts) and not np.isnan(verdicts.said[statement]):
            scores["reader"] = float(sigmoid(verdicts.said[statement]))
        return scores

    def pattern(self, statement: int) -> str:
        """Return the pattern that deserves the credit for a statement."""
        learner, index = self.credit[statement].tolist()
        return list(self.model.scorers.values())[learner].patterns[index].text if index >= 0 else ""

    @cached_property
    def credit(self) -> Ints:
        """(statements, 2): the first learner that has a pattern for each statement, and that pattern's index."""
        patterns = np.array([scores.pattern for scores in self.scores.values()])
        learner = (patterns >= 0).argmax(axis=0)
        return np.column_stack([learner, patterns[learner, np.arange(len(learner))]])

    def evidence(self, chosen: Ints) -> Iterator[Evidence]:
        """Yield the evidence of some occurrences, which are in the text's order."""
        found = self.occurrences
        columns = (
            found.shard,
            found.document,
            found.sentence,
            found.spans,
            found.statement,
            found.mentions,
            found.entities,
        )
        records = zip(*(column[chosen].tolist() for column in columns), strict=True)
        for shard, in_shard in groupby(records, key=lambda record: record[0]):
            documents, (rows, forms, _) = found.corpus.documents(shard), found.corpus.tables[shard]
            for _, number, (start, end), spans, statement, mentions, entities in in_shard:
                first, last = min(spans)[0], max(end for _, end in spans)
                start, end = max(start, first - QUOTED_MARGIN), max(min(end, last + QUOTED_MARGIN), last)
                text, offset = documents[number].text, documents[number].offset
                start = first - len(text[start:first].lstrip())
                yield Evidence(
                    doc_id=documents[number].id,
                    sentence=text[start:last] + text[last:end].rstrip(),
                    sentence_start=offset + start,
                    spans=tuple((offset + start, offset + end) for start, end in spans),
                    confidence=float(self.predictions.statements[statement]),
                    pattern=self.pattern(statement),
                    scores=self.scores_of(statement),
                    refers_to=tuple(
                        "" if forms[rows[mention, FORM]].spelling else found.index.name(entity)
                        for mention, entity in zip(mentions, entities, strict=True)
                    ),
                )

    def most_convincing_first(self, chosen: Ints) -> Ints:
        """Order some occurrences, as indices into `chosen`. A sentence with only "the company" shows little."""
        found = self.occurrences
        return np.lexsort((found.statement[chosen], -self.confidence[chosen], found.refers[chosen]))

    def rows(self, min_confidence: float | None = None) -> list[Row]:
        """Return the accepted rows, best first."""
        found, chosen = self.occurrences, np.flatnonzero(self.accepted(min_confidence))
        by_row: dict[int, list[Evidence]] = defaultdict(list)
        evidence, row_of = list(self.evidence(chosen)), found.row[chosen].tolist()
        for n in self.most_convincing_first(chosen).tolist():
            by_row[row_of[n]].append(evidence[n])
        rows = {
            best: self._row(best, by_row[row])
            for row, best in enumerate(best_in_group(self.confidence, found.row, len(found.row), chosen).tolist())
            if best >= 0
        }
        order = sorted(rows, key=lambda best: (-rows[best].confidence, -len(rows[best].evidence), rows[best].cells))
        return [rows[best] for best in order]

    def _row(self, best: int, evidence: Sequence[Evidence]) -> Row:
        index, entities = self.occurrences.index, self.occurrences.named(best)
        values = tuple(index.marked(entity, VALUE_PREFIX) for entity in entities)
        # A value is spelled as this row's own evidence has it, and not as some other text does.
        spellings = zip(entities, values, evidence[0].names, strict=True)
        return Row(
            cells=tuple(one_line(written) if value else index.name(entity) for entity, value, written in spellings),
            confidence=float(self.row_confidence[best]),
            evidence=evidence,
            values=values,
            ids=tuple(index.marked(entity, ID_PREFIX) for entity in entities),
            pattern=self.pattern(self.occurrences.statement[best]),
            round=self._round(best),
            is_confirmed=bool(self.fit and self.fit.supervision.answered[self.occurrences.fact[best]]),
        )

    def _round(self, occurrence: int) -> int | None:
        if self.fit is None:
            return None
        if self.fit.supervision.affirmed[occurrence]:
            return 0
        number = max(int(self.fit.first_believed[self.occurrences.fact[occurrence]]), 1)
        return number if number <= len(self.fit.rounds) else None

    def result(self, label: str, min_confidence: float | None) -> Result:
        result = result_of(self.model, self.occurrences, self.rows(min_confidence), label)
        result = replace(result, min_confidence=self.model.threshold(min_confidence))
        if self.fit is None:
            return result
        return replace(result, rounds=self.fit.rounds, notes={**result.notes, **self.fit.notes})


def result_of(model: Model, occurrences: Occurrences, rows: Sequence[Row], label: str) -> Result:
    types = f"{model.schema}, in {len(occurrences.statements):,} candidate statements"
    return Result(
        label=label or default_label(model.columns),
        columns=model.columns,
        rows=rows,
        patterns=at_work(model.patterns(), rows),
        notes=occurrences.corpus.describe() | {"Types": types},
    )
