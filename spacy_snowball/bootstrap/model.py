"""What was learned: enough to judge any text, as plain data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Bools, Floats, group_max
from ..candidates.schema import Schema
from ..candidates.sightings import Sightings
from ..language.lexicon import Lexicon, lexicon
from ..learners.protocol import Scorer, Scores
from ..learners.weighted import PathScorer, SurfaceScorer
from ..mentions.sources import Sources
from .combiner import Combiner, Verdict
from .strategies import COMBINERS, SCORERS


@dataclass(frozen=True, kw_only=True)
class Model:
    """Patterns and weights, with no sentence or name of the corpus."""

    columns: tuple[str, ...]
    schema: Schema
    sources: Sources
    lexicon: Lexicon
    key: int | None
    scorers: Mapping[str, Scorer]
    combiner: Combiner
    # With a path learner: only statements that the surface learner scores this high are parsed.
    parse_from: float = 0.0

    def judge(self, sightings: Sightings, known: Mapping[str, Scores] | None = None) -> "Judgement":
        """Score some text. `known` holds scores that these scorers have already given it."""
        candidates = sightings.candidates
        scores = dict(known or {})
        for name, scorer in self.scorers.items():
            if name == PathScorer.name and name not in scores:
                candidates = sightings.parsed(worth_parsing(scores[SurfaceScorer.name], self.parse_from))
            if name not in scores:
                scores[name] = scorer.score(candidates)
        return Judgement(self, sightings, scores, self.combiner.combine(scores, candidates, self.key))

    def threshold(self, min_confidence: float | None) -> float:
        """Return the user's least confidence for a row, or else the model's own."""
        return self.combiner.min_confidence if min_confidence is None else min_confidence

    def to_data(self) -> dict[str, Any]:
        return {
            "columns": self.columns,
            "types": self.schema.types,
            "sources": asdict(self.sources),
            "language": [self.lexicon.language, self.lexicon.additions],
            "key": self.key,
            "parse_from": self.parse_from,
            "combiner": [self.combiner.name, self.combiner.to_data()],
            "scorers": [[name, scorer.to_data()] for name, scorer in self.scorers.items()],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            columns=tuple(data["columns"]),
            schema=Schema(tuple(map(tuple, data["types"]))),
            sources=Sources.from_data(data["sources"]),
            lexicon=lexicon(*data["language"]),
            key=data["key"],
            parse_from=data["parse_from"],
            combiner=COMBINERS[data["combiner"][0]].from_data(data["combiner"][1]),
            scorers={name: SCORERS[name].from_data(scorer) for name, scorer in data["scorers"]},
        )


def worth_parsing(surface: Scores, least: float) -> Bools:
    return surface.candidates >= least


@dataclass(frozen=True)
class Judgement:
    """A model's opinion of some text."""

    model: Model
    sightings: Sightings
    scores: Mapping[str, Scores]
    verdict: Verdict
    # The sightings of the very rows that the user called true, or false.
    affirmed: Bools | bool = False
    denied: Bools | bool = False

    def accepted(self, min_confidence: float | None = None) -> Bools:
        """Mark the sightings that make the table: of each accepted row, the confident ones, or else the best."""
        least = max(self.model.threshold(min_confidence), 1e-9)
        own = self.verdict.candidates[self.sightings.candidate]
        return (self.row_confidence >= least) & (own >= np.minimum(self._best_of_row, least))

    @cached_property
    def row_confidence(self) -> Floats:
        """(sightings,): the fact's confidence, less where this row's spelling of it has weaker statements."""
        table, fact = self.sightings.candidates, self.sightings.fact
        best_of_fact = group_max(self.verdict.candidates, table.fact, len(table.facts))[fact]
        confidence = self.verdict.facts[fact] * np.sqrt(self._best_of_row / best_of_fact.clip(1e-12))
        return np.where(self.affirmed, 1.0, confidence * ~np.asarray(self.denied))

    @cached_property
    def _best_of_row(self) -> Floats:
        row = self.sightings.row
        return group_max(self.verdict.candidates[self.sightings.candidate], row, len(row))[row]

    def scores_of(self, candidate: int) -> dict[str, float]:
        return {name: float(self.scores[name].candidates[candidate]) for name in self.model.scorers}

    def pattern(self, candidate: int) -> str:
        """Return the pattern that deserves the credit for a statement."""
        learner, index = self.credit[candidate].tolist()
        return list(self.model.scorers.values())[learner].patterns[index].text if index >= 0 else ""

    @cached_property
    def credit(self) -> np.ndarray:
        """(candidates, 2): the first learner that has a pattern for each statement, and that pattern's index."""
        patterns = np.array([self.scores[name].pattern for name in self.model.scorers])
        learner = (patterns >= 0).argmax(axis=0)
        return np.column_stack([learner, patterns[learner, np.arange(len(learner))]])
