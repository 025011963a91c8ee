"""A weighted mean of the learners, by how well each fits the beliefs (Agichtein, Eskin and Gravano 2000)."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats
from ..candidates.table import Candidates
from ..learners.protocol import Beliefs, Scores
from ..learners.thresholds import Thresholds
from .combiner import Verdict


@dataclass(frozen=True, kw_only=True)
class MixtureSettings(Thresholds):
    promote_at: float = 0.55
    min_confidence: float = 0.4
    per_fact: bool = True  # weigh by the mean log likelihood; by the sum, one learner takes all
    min_probability: float = 0.05  # bounds what a learner loses by one confident mistake

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require("min_probability", least=1e-12, most=0.5)


@dataclass(frozen=True, slots=True)
class Mixture:
    name: ClassVar[str] = "mixture"

    weights: Mapping[str, float]  # by learner's name; they sum to 1
    settings: MixtureSettings

    @property
    def min_confidence(self) -> float:
        return self.settings.min_confidence

    def refit(self, scores: Mapping[str, Scores], candidates: Candidates, beliefs: Beliefs) -> Self:
        """Weigh by Bayes' rule. The paper prints each learner's share of the loss, which favours the worse one."""
        fits = np.array([self._log_likelihood(scores[name].facts, beliefs) for name in self.weights])
        weights = np.exp(fits - np.logaddexp.reduce(fits))
        return replace(self, weights=dict(zip(self.weights, weights.tolist(), strict=True)))

    def combine(self, scores: Mapping[str, Scores], candidates: Candidates, key: int | None) -> Verdict:
        weights = np.array(list(self.weights.values()))
        statements = np.average([scores[name].candidates for name in self.weights], axis=0, weights=weights)
        facts = np.average([scores[name].facts for name in self.weights], axis=0, weights=weights)
        return Verdict(statements, facts, (facts > 0) & (facts >= self.settings.promote_at))

    def to_data(self) -> dict[str, Any]:
        return {"weights": dict(self.weights), "settings": asdict(self.settings)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(data["weights"], MixtureSettings(**data["settings"]))

    def _log_likelihood(self, confidence: Floats, beliefs: Beliefs) -> float:
        least = self.settings.min_probability
        said = np.concatenate([confidence[beliefs.true], 1 - confidence[beliefs.false]]).clip(least, 1 - least)
        return np.log(said).sum() / (max(len(said), 1) if self.settings.per_fact else 1)
