"""What was learned: enough to score any text, as plain data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from .. import registry
from ..entities.mentions import MentionSources
from ..lang.lexicon import Lexicon, lexicon
from ..result import PatternSummary
from .combine import Combiner
from .learners.base import Learner, Scorer
from .meaning import Meaning
from .statements import Schema
from .strategy import learner_class


@dataclass(frozen=True, kw_only=True)
class Model:
    """Patterns and weights, with no sentence or name of the corpus."""

    columns: tuple[str, ...]
    schema: Schema
    sources: MentionSources
    lexicon: Lexicon
    key: int | None
    learners: Mapping[str, str]  # each one's registered name, by its section
    scorers: Mapping[str, Scorer]  # by section
    combiner_name: str
    combiner: Combiner
    meaning: Meaning | None = None

    @property
    def needs(self) -> frozenset[str]:
        return frozenset().union(*map(self.needs_of, self.learners))

    def needs_of(self, section: str) -> frozenset[str]:
        return self._classes[section].needs | self.scorers[section].needs

    @cached_property
    def _classes(self) -> dict[str, type[Learner]]:
        """A look-up searches the entry points, which is too slow to do for each Doc."""
        return {section: learner_class(name) for section, name in self.learners.items()}

    @property
    def takes_pattern_answers(self) -> bool:
        return all(learner.takes_pattern_answers for learner in self._classes.values())

    def threshold(self, min_confidence: float | None) -> float:
        """Return the user's least confidence for a row, or else the model's own."""
        return self.combiner.threshold if min_confidence is None else min_confidence

    def patterns(self) -> list[PatternSummary]:
        """Return the patterns, those that do most work first."""
        patterns = [
            PatternSummary(text=text, learner=name, confidence=confidence, support=support)
            for name, scorer in self.scorers.items()
            for text, confidence, support in scorer.patterns
        ]
        return sorted(patterns, key=lambda one: (-(one.confidence**2) * np.log1p(one.support), one.text))

    def to_data(self) -> dict[str, Any]:
        return {
            "columns": self.columns,
            "types": self.schema.types,
            "symmetric": self.schema.symmetric,
            "sources": asdict(self.sources),
            "language": [self.lexicon.language, self.lexicon.additions],
            "key": self.key,
            "meaning": self.meaning and self.meaning.model_dump(),
            "combiner": [self.combiner_name, self.combiner.model_dump()],
            "scorers": [[section, self.learners[section], one.to_data()] for section, one in self.scorers.items()],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        combiner_name, combiner = data["combiner"]
        return cls(
            columns=tuple(data["columns"]),
            schema=Schema(tuple(map(tuple, data["types"])), data["symmetric"]),
            sources=MentionSources.from_data(data["sources"]),
            lexicon=lexicon(*data["language"]),
            key=data["key"],
            meaning=data["meaning"] and Meaning(**data["meaning"]),
            combiner_name=combiner_name,
            combiner=registry.look_up(registry.combiners, combiner_name)(**combiner),
            learners={section: name for section, name, _ in data["scorers"]},
            scorers={
                section: learner_class(name).scorer_class.from_data(one) for section, name, one in data["scorers"]
            },
        )
