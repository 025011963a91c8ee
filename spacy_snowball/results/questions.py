"""Choose the question whose answer is likely to change the table most."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..arrays import Floats, Ints, best_in_group, group_sum
from ..bootstrap.training import Trained
from ..candidates.clauses import NEVER_EVIDENCE
from ..learners.weighted import WeightedScorer
from .outcome import Evidence
from .tabulation import evidence_of, most_convincing_first

SENTENCES = 3
# Of so many questions, one is about a pattern and one about two names, if any is in doubt.
CYCLE, PATTERN_TURN, NAMES_TURN = 8, 3, 7
# A few more are about hedged statements: only the user knows whether a former employer counts.
HEDGE_TURN, HEDGE_QUESTIONS = 5, 4
FEWEST_ROWS_OF_A_PATTERN = 5


@dataclass(frozen=True, slots=True)
class Question:
    """`kind` is "row" (the subject is its cells), "pattern" (its text) or "same" (two names)."""

    kind: str
    subject: tuple[str, ...]
    evidence: tuple[Evidence, ...] = ()
    confidence: float | None = None


class Questions:
    """What is in doubt after one run of the learner."""

    def __init__(self, trained: Trained, min_confidence: float | None) -> None:
        self._judgement = judgement = trained.judgement
        self._sightings = sightings = judgement.sightings
        self._own = judgement.verdict.candidates[sightings.candidate]
        best = best_in_group(self._own, sightings.row, sightings.row.max() + 1, np.arange(len(self._own)))
        self._best = best[~(trained.given.true | trained.given.false)[sightings.fact[best]]]
        least = judgement.model.threshold(min_confidence)
        confidence = judgement.row_confidence[self._best]
        # The chance that each row is on the wrong side of the threshold.
        self._risk = np.where(confidence >= least, 1 - confidence, confidence)

    def next(self, turn: int, settled: Container[tuple[str, ...]], rows_only: bool) -> Question | None:
        """`settled` holds the kind and the subject, in one tuple, of each question not to ask."""
        special = {} if rows_only else {PATTERN_TURN: self._patterns, NAMES_TURN: self._names}
        special |= {HEDGE_TURN: self._hedged} if turn < HEDGE_QUESTIONS * CYCLE else {}
        for source in (special.get(turn % CYCLE), self._rows):
            for kind, subject, sightings in source() if source else ():
                if (kind, *(sorted(subject) if kind == "same" else subject)) not in settled:
                    return self._question(kind, subject, sightings)
        return None

    def _rows(self) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        """An answer settles a fact in all its spellings, and teaches a little about the others of its pattern."""
        sightings = self._sightings
        fact, pattern = sightings.fact[self._best], self._pattern_of_rows()
        alike = np.bincount(pattern, self._risk)[pattern]
        gain = group_sum(self._risk, fact, fact.max(initial=0) + 1)[fact] * (1 + np.log1p(alike) / 20)
        for best in self._best[np.lexsort((-self._own[self._best], -gain))[: np.count_nonzero(gain)]]:
            yield self._row(best)

    def _hedged(self) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        """Yield the best worded rows of the stance that keeps most of them out."""
        table, candidate = self._sightings.candidates, self._sightings.candidate[self._best]
        odds = [one.odds[candidate].sum(axis=1) for one in self._judgement.scores.values() if one.odds is not None]
        if not odds or not (self._risk > 0.3).any():
            return
        worded = np.mean(odds, axis=0)
        is_alone = np.bincount(table.fact)[table.fact[candidate]] == 1
        clear = np.flatnonzero(
            is_alone & (self._own[self._best] == 0) & (worded >= np.median(worded[self._risk > 0.3]))
        )
        stances = {n: table.contexts[table.context[candidate[n]]].stance for n in clear[np.argsort(-worded[clear])]}
        counts = Counter(stance for stance in stances.values() if stance and stance not in NEVER_EVIDENCE)
        for commonest, count in counts.most_common(1):
            if count >= FEWEST_ROWS_OF_A_PATTERN:
                yield from (self._row(self._best[n]) for n, stance in stances.items() if stance == commonest)

    def _row(self, best: int) -> tuple[str, tuple[str, ...], Ints]:
        sightings = self._sightings
        cells = tuple(map(sightings.directory.name, sightings.entities[best].tolist()))
        return "row", cells, self._surest(np.flatnonzero(sightings.row == sightings.row[best]))

    def _patterns(self) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        if not all(isinstance(scorer, WeightedScorer) for scorer in self._judgement.model.scorers.values()):
            return  # The papers' learners have no weight that an answer could set.
        pattern = self._pattern_of_rows()
        stake = np.bincount(pattern, self._risk) * (np.bincount(pattern) >= FEWEST_ROWS_OF_A_PATTERN)
        for chosen in np.argsort(-stake, kind="stable")[: np.count_nonzero(stake)]:
            rows = self._best[pattern == chosen]
            text = self._judgement.pattern(self._sightings.candidate[rows[0]])
            if text and "…" not in text:  # Nobody could say whether a vaguer one is right.
                yield "pattern", (text,), rows[:: len(rows) // SENTENCES][:SENTENCES]

    def _names(self) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        directory, entities = self._sightings.directory, self._sightings.entities
        accepted = self._judgement.accepted()
        uses = np.bincount(entities[accepted].ravel(), minlength=len(directory.keys))
        calls = sorted(directory.close_calls(), key=lambda call: -min(uses[call[1]], uses[call[2]]))
        for short, one, other in islice(calls, sum(bool(uses[a] and uses[b]) for _, a, b in calls)):
            if short != directory.name(other):
                shown = np.flatnonzero(accepted & np.isin(entities, (one, other)).any(axis=1))
                yield "same", (short, directory.name(other)), self._surest(shown)

    def _pattern_of_rows(self) -> Ints:
        learner, index = self._judgement.credit[self._sightings.candidate[self._best]].T
        return np.unique(learner + (index + 1) * len(self._judgement.scores), return_inverse=True)[1]

    def _surest(self, sightings: Ints) -> Ints:
        return sightings[most_convincing_first(self._judgement, sightings)[:SENTENCES]]

    def _question(self, kind: str, subject: tuple[str, ...], sightings: Ints) -> Question:
        evidence = sorted(evidence_of(self._judgement, np.sort(sightings)), key=lambda mention: -mention.confidence)
        confidence: Floats = self._judgement.row_confidence[sightings]
        return Question(kind, subject, tuple(evidence), float(confidence.mean()) if kind != "same" else None)
