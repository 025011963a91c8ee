"""Choose the question whose answer is likely to change the table most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from ..arrays import Floats, Ints, best_in_group, group_sum
from ..corpus.records import Document
from ..lang.lexicon import Lexicon
from ..output.answers import NO, Answer
from ..relations.clauses import NEVER_EVIDENCE
from ..relations.extraction import Extraction
from ..result import Evidence
from ..roles.fills import evidence_of_fill
from ..roles.inputs import Keys, head_noun, key_heads
from ..roles.learning import RoleFit
from ..roles.model import Fill, plausibility
from ..roles.phrases import Parsed

SENTENCES = 3
# Of so many questions, one is about a pattern and one about two names, if any is in doubt.
CYCLE, PATTERN_TURN, NAMES_TURN = 8, 3, 7
# The very first are about the wordings that carry most rows, since one answer there settles them all.
OPENING_PATTERNS, MANY_ROWS = 3, 50
# A few more are about hedged statements: only the user knows whether a former employer counts.
HEDGE_TURN, HEDGE_QUESTIONS = 5, 4
FEWEST_ROWS_OF_A_PATTERN = 5
MIN_STRENGTH_ASKED = 0.5
MIN_PRECISION = 0.25  # A role pattern adds to F1 if its precision is above half of F1.


@dataclass(frozen=True, slots=True)
class Question:
    """`kind` is "row" (the subject is its cells), "pattern" (its text) or "same" (two names)."""

    kind: str
    subject: tuple[str, ...]
    evidence: tuple[Evidence, ...] = ()
    confidence: float | None = None
    role: str = ""  # that a role pattern is taken to give


class RelationQuestions:
    """What is in doubt after one run of the learner."""

    def __init__(self, extraction: Extraction, min_confidence: float | None) -> None:
        assert extraction.fit
        self._extraction, known = extraction, extraction.fit.supervision
        self._occurrences = occurrences = extraction.occurrences
        self._own = extraction.confidence
        best = best_in_group(self._own, occurrences.row, occurrences.row.max() + 1, np.arange(len(self._own)))
        self._best = best[~(known.true | known.false)[occurrences.fact[best]]]
        self._least = least = extraction.model.threshold(min_confidence)
        confidence = extraction.row_confidence[self._best]
        # The chance that each row is on the wrong side of the threshold.
        self._risk = np.where(confidence >= least, 1 - confidence, confidence)

    def next(self, turn: int, settled: Container[tuple[str, ...]], rows_only: bool) -> Question | None:
        """`settled` holds the kind and the subject, in one tuple, of each question not to ask."""
        special: dict[int, Callable[[], Iterator[tuple[str, tuple[str, ...], Ints]]]]
        special = {} if rows_only else {PATTERN_TURN: self._patterns, NAMES_TURN: self._names}
        special |= {turn: partial(self._patterns, MANY_ROWS)} if turn < OPENING_PATTERNS and not rows_only else {}
        special |= {HEDGE_TURN: self._hedged} if turn < HEDGE_QUESTIONS * CYCLE else {}
        for source in (special.get(turn % CYCLE), self._rows):
            for kind, subject, occurrences in source() if source else ():
                if Answer(kind, subject, NO).question not in settled:
                    return self._question(kind, subject, occurrences)
        return None

    def _rows(self) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        """An answer settles a fact in all its spellings, and teaches a little about the others of its pattern."""
        occurrences = self._occurrences
        fact, pattern = occurrences.fact[self._best], self._pattern_of_rows()
        alike = np.bincount(pattern, self._risk)[pattern]
        gain = group_sum(self._risk, fact, fact.max(initial=0) + 1)[fact] * (1 + np.log1p(alike) / 20)
        for best in self._best[np.lexsort((-self._own[self._best], -gain))[: np.count_nonzero(gain)]]:
            yield self._row(best)

    def _hedged(self) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        """Yield the best worded rows of the stance that keeps most of them out."""
        table, statement = self._occurrences.statements, self._occurrences.statement[self._best]
        if not (self._risk > 0.3).any():
            return
        worded = np.mean([one.log_odds[statement] for one in self._extraction.scores.values()], axis=0)
        is_alone = np.bincount(table.fact)[table.fact[statement]] == 1
        clear = np.flatnonzero(
            is_alone & (self._own[self._best] == 0) & (worded >= np.median(worded[self._risk > 0.3]))
        )
        stances = {n: table.contexts[table.context[statement[n]]].stance for n in clear[np.argsort(-worded[clear])]}
        counts = Counter(stance for stance in stances.values() if stance and stance not in NEVER_EVIDENCE)
        for commonest, count in counts.most_common(1):
            if count >= FEWEST_ROWS_OF_A_PATTERN:
                yield from (self._row(self._best[n]) for n, stance in stances.items() if stance == commonest)

    def _row(self, best: int) -> tuple[str, tuple[str, ...], Ints]:
        occurrences = self._occurrences
        cells = tuple(map(occurrences.index.name, occurrences.entities[best].tolist()))
        return "row", cells, self._surest(np.flatnonzero(occurrences.row == occurrences.row[best]))

    def _patterns(self, fewest_rows: int = FEWEST_ROWS_OF_A_PATTERN) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        if not self._extraction.model.takes_pattern_answers:
            return
        pattern = self._pattern_of_rows()
        carried = np.bincount(pattern, self._extraction.row_confidence[self._best] >= self._least / 2)
        stake = np.bincount(pattern, self._risk) * (carried >= fewest_rows)
        for chosen in np.argsort(-stake, kind="stable")[: np.count_nonzero(stake)]:
            rows = self._best[pattern == chosen]
            text = self._extraction.pattern(self._occurrences.statement[rows[0]])
            if _can_be_judged(text, self._extraction.model.lexicon):
                yield "pattern", (text,), rows[:: len(rows) // SENTENCES][:SENTENCES]

    def _names(self) -> Iterator[tuple[str, tuple[str, ...], Ints]]:
        index, entities = self._occurrences.index, self._occurrences.entities
        accepted = self._extraction.accepted()
        uses = np.bincount(entities[accepted].ravel(), minlength=len(index.keys))
        calls = sorted(index.close_calls(), key=lambda call: -min(uses[call[1]], uses[call[2]]))
        for short, one, other in islice(calls, sum(bool(uses[a] and uses[b]) for _, a, b in calls)):
            if short != index.name(other):
                shown = np.flatnonzero(accepted & np.isin(entities, (one, other)).any(axis=1))
                yield "same", (short, index.name(other)), self._surest(shown)

    def _pattern_of_rows(self) -> Ints:
        learner, index = self._extraction.credit[self._occurrences.statement[self._best]].T
        return np.unique(learner + (index + 1) * len(self._extraction.scores), return_inverse=True)[1]

    def _surest(self, occurrences: Ints) -> Ints:
        return occurrences[self._extraction.most_convincing_first(occurrences)[:SENTENCES]]

    def _question(self, kind: str, subject: tuple[str, ...], occurrences: Ints) -> Question:
        evidence = sorted(self._extraction.evidence(np.sort(occurrences)), key=lambda mention: -mention.confidence)
        confidence: Floats = self._extraction.row_confidence[occurrences]
        return Question(kind, subject, tuple(evidence), float(confidence.mean()) if kind != "same" else None)


def _can_be_judged(pattern: str, lexicon: Lexicon) -> bool:
    """Nobody could say whether "[1] … of [2]" is right. A whole wording will do, and so will a word with a meaning."""
    has_meaning = any(term[0].isalpha() and term not in lexicon.function_words for term in pattern.split())
    return bool(pattern) and " * " not in pattern and "←" not in pattern and (has_meaning or "…" not in pattern)


class RoleQuestions:
    """A question for each pattern that matters, in its strongest role, from the top of the RlogF ranking."""

    def __init__(self, fitted: RoleFit, documents: Iterable[tuple[Document, Parsed]]) -> None:
        strongest = {pattern.text: pattern for pattern in sorted(fitted.patterns, key=lambda pattern: pattern.strength)}
        examples: dict[tuple[str, str], list[Evidence]] = defaultdict(list)
        for document, parsed in documents:
            for role in fitted.model.patterns:
                for phrase, pattern, strength, _ in fitted.model.candidates(parsed, role, relevance=1.0):
                    if strength >= MIN_STRENGTH_ASKED:
                        fill = Fill(role, phrase.start, phrase.end, plausibility(strength), pattern, phrase.sentence)
                        examples[pattern, role].append(evidence_of_fill(fill, document, parsed))
        self.all = [
            Question("pattern", (one.text,), tuple(examples[one.text, one.role]), role=one.role)
            for one in fitted.patterns
            if one is strongest[one.text] and (one.text, one.role) in examples
        ]

    def next(self, turn: int, settled: Container[tuple[str, ...]], rows_only: bool) -> Question | None:
        return next((question for question in self.all if (question.kind, *question.subject) not in settled), None)


def answer_from_keys(gold: Mapping[str, Keys], question: Question) -> bool | None:
    """Judge a role pattern as a person who knew the keys would, or return None if they cover none of its examples."""
    known = [mention for mention in question.evidence if mention.doc_id in gold]
    right = sum(head_noun(mention.names[0]) in key_heads(gold[mention.doc_id], question.role) for mention in known)
    return right >= MIN_PRECISION * len(known) if known else None
