"""Turn a model's judgement into rows with their evidence."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ..arrays import Ints, best_in_group
from ..bootstrap.model import Judgement, Model
from ..bootstrap.training import Trained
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


def rows_of(judgement: Judgement, min_confidence: float | None, trained: Trained | None = None) -> list[Row]:
    """Return the accepted rows, best first. With `trained`, the user's word stands and rows know their origin."""
    sightings, confidence = judgement.sightings, judgement.verdict.facts
    fact_of = sightings.candidates.fact[sightings.candidate]
    accepted = judgement.accepted(min_confidence, trained.given.true if trained else None)
    if trained:
        accepted &= ~trained.given.false[fact_of]
        confidence = np.where(trained.given.true, 1.0, confidence)
    chosen = np.flatnonzero(accepted)
    by_row: dict[tuple[int, ...], list[tuple[Evidence, int]]] = defaultdict(list)
    entities, candidates = sightings.entities[chosen].tolist(), sightings.candidate[chosen].tolist()
    for evidence, row, candidate in zip(evidence_of(judgement, chosen), entities, candidates, strict=True):
        by_row[tuple(row)].append((evidence, candidate))

    names = {entity: sightings.directory.name(entity) for entity in np.unique(sightings.entities[chosen]).tolist()}
    entries = []
    for row, mentions in by_row.items():
        mentions.sort(key=lambda mention: -mention[0].confidence)
        best = mentions[0][1]
        fact = int(sightings.candidates.fact[best])
        entries.append((-float(confidence[fact]), -len(mentions), tuple(names[e] for e in row), fact, best, mentions))
    entries.sort(key=lambda entry: entry[:3])

    position = {entry[3]: n for n, entry in reversed(list(enumerate(entries)))}
    rounds, parents = _origins(trained, list(position)) if trained else (None, None)
    return [
        Row(
            cells=cells,
            confidence=-doubt,
            evidence=[evidence for evidence, _ in mentions],
            pattern=mentions[0][0].pattern,
            round=None if rounds is None or rounds[fact] < 0 else int(rounds[fact]),
            parent=None if parents is None else position.get(int(parents[best])),
        )
        for doubt, _, cells, fact, best, mentions in entries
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


def _origins(trained: Trained, in_table: list[int]) -> tuple[Ints, Ints]:
    """Return each fact's round (or -1), and for each statement an earlier fact that taught its pattern (or -1)."""
    table, credit = trained.judgement.sightings.candidates, trained.judgement.credit
    rounds = np.where(trained.given.true, 0, -1)
    for number, gain in enumerate(trained.history.gains, 1):
        rounds[gain.facts] = number
    of_statement = rounds[table.fact]
    teachers = np.flatnonzero((of_statement >= 0) & np.isin(table.fact, in_table) & (credit[:, 1] >= 0))
    pattern = credit[:, 0] * (credit[:, 1].max(initial=0) + 2) + credit[:, 1] + 1
    earliness = trained.judgement.verdict.candidates / 2 - of_statement
    teacher = best_in_group(earliness, pattern, pattern.max(initial=0) + 1, teachers)[pattern]
    is_earlier = (teacher >= 0) & ((of_statement < 0) | (of_statement[teacher] < of_statement))
    # A pattern that no earlier row has was found through its parts, which the seeds taught.
    seeds = np.flatnonzero(of_statement == 0)
    surest_seed = table.fact[seeds[np.argmax(earliness[seeds])]]
    return rounds, np.where(of_statement == 0, -1, np.where(is_earlier, table.fact[teacher], surest_seed))
