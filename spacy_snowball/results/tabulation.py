"""Turn a model's judgement into rows with their evidence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np

from ..arrays import Ints, best_in_group, number_rows
from ..bootstrap.model import Judgement, Model
from ..bootstrap.training import Trained
from ..candidates.context import REFERRING
from .outcome import Evidence, PatternSummary, Round, Row

# Of an endless sentence, evidence quotes this much on either side of the arguments.
MARGIN = 500


def evidence_of(judgement: Judgement, chosen: Ints) -> Iterator[Evidence]:
    """Yield the evidence of some sightings, which are in the text's order."""
    sightings = judgement.sightings
    columns = (sightings.shard, sightings.document, sightings.sentence, sightings.spans, sightings.candidate)
    records = zip(*(column[chosen].tolist() for column in columns), strict=True)
    for shard, in_shard in groupby(records, key=lambda record: record[0]):
        documents = sightings.collection.documents(shard)
        for _, number, (start, end), spans, candidate in in_shard:
            first, last = min(spans)[0], max(end for _, end in spans)
            start, end = max(start, first - MARGIN), max(min(end, last + MARGIN), last)
            text = documents[number].text
            start = first - len(text[start:first].lstrip())
            yield Evidence(
                doc_id=documents[number].id,
                sentence=text[start:last] + text[last:end].rstrip(),
                sentence_start=start,
                spans=tuple(map(tuple, spans)),
                confidence=float(judgement.verdict.candidates[candidate]),
                pattern=judgement.pattern(candidate),
                scores=judgement.scores_of(candidate),
            )


def most_convincing_first(judgement: Judgement, chosen: Ints) -> Ints:
    """Order some sightings, as indices into `chosen`. A sentence that has only "the company" shows a reader little."""
    table, candidate = judgement.sightings.candidates, judgement.sightings.candidate[chosen]
    refers = [table.contexts[context].traits == REFERRING for context in table.context[candidate].tolist()]
    return np.lexsort((-judgement.verdict.candidates[candidate], refers))


def rows_of(judgement: Judgement, min_confidence: float | None, trained: Trained | None = None) -> list[Row]:
    """Return the accepted rows, best first. With `trained`, they know how they came to be believed."""
    sightings = judgement.sightings
    chosen = np.flatnonzero(judgement.accepted(min_confidence))
    by_row: dict[int, list[Evidence]] = defaultdict(list)
    evidence, row_of = list(evidence_of(judgement, chosen)), sightings.row[chosen].tolist()
    for n in most_convincing_first(judgement, chosen).tolist():
        by_row[row_of[n]].append(evidence[n])
    name = cache(sightings.directory.name)
    own = judgement.verdict.candidates[sightings.candidate]
    rows = {
        best: Row(
            cells=tuple(map(name, sightings.entities[best].tolist())),
            confidence=float(judgement.row_confidence[best]),
            evidence=by_row[row],
            pattern=judgement.pattern(sightings.candidate[best]),
        )
        for row, best in enumerate(best_in_group(own, sightings.row, len(own), chosen).tolist())
        if best >= 0
    }
    order = sorted(rows, key=lambda best: (-rows[best].confidence, -len(rows[best].evidence), rows[best].cells))
    if trained is None:
        return [rows[best] for best in order]
    origins = _origins(trained, np.array(order, dtype=int))
    return [
        replace(rows[best], round=round_, parent=parent) for best, (round_, parent) in zip(order, origins, strict=True)
    ]


def patterns_of(model: Model) -> list[PatternSummary]:
    """Return the patterns that some believed fact supports, those that do most work first."""
    patterns = [
        PatternSummary(text=text, learner=name, confidence=confidence, support=support)
        for name, scorer in model.scorers.items()
        for text, confidence, support in scorer.patterns
        if support
    ]
    return sorted(patterns, key=lambda pattern: (-(pattern.confidence**2) * np.log1p(pattern.support), pattern.text))


def rounds_of(trained: Trained) -> list[Round]:
    return [Round(patterns=g.patterns, promoted=len(g.facts), believed=g.believed) for g in trained.history.gains]


def _origins(trained: Trained, best: Ints) -> Iterator[tuple[int | None, int | None]]:
    """Yield the round of each row, given its best sighting, and the index of an earlier row that taught its pattern."""
    judgement = trained.judgement
    table, fact, credit = judgement.sightings.candidates, judgement.sightings.fact[best], judgement.credit
    never = len(trained.history.gains) + 1
    rounds = np.where(trained.given.true, 0, never)
    for number, gain in enumerate(trained.history.gains, 1):
        rounds[gain.facts] = number
    is_given = np.broadcast_to(judgement.affirmed, judgement.sightings.row.shape)[best]
    position = best_in_group(is_given - np.arange(len(best)) / (len(best) + 1), fact, len(rounds), np.arange(len(best)))

    _, pattern = number_rows(credit + 1)
    earliness = judgement.verdict.candidates / 2 - rounds[table.fact]
    teachers = np.flatnonzero((position[table.fact] >= 0) & (credit[:, 1] >= 0))
    teacher = best_in_group(earliness, pattern, len(pattern), teachers)[pattern[judgement.sightings.candidate[best]]]
    # A pattern that no earlier row has was found through its parts, which the seeds taught together.
    parent = np.where((teacher >= 0) & (rounds[table.fact[teacher]] < rounds[fact]), position[table.fact[teacher]], 0)
    parent = np.where(rounds[fact] == 0, position[fact], parent)  # A seed in another spelling.
    for given, round_, row in zip(is_given.tolist(), rounds[fact].clip(1).tolist(), parent.tolist(), strict=True):
        yield (0, None) if given else (round_ if round_ < never else None, row)
