"""How the scores of any number of learners become one. The combiners here are Agichtein, Eskin and Gravano's (2000)."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeInt

from .. import registry
from ..arrays import Bools, Floats
from ..config import Settings, Share
from .constraints import best_rival, contradicted
from .learners.base import RoundState, Scores, Thresholds
from .statements import Statements


class Predictions(NamedTuple):
    """The joint probabilities. What a combiner's own rule rejects has 0."""

    statements: Floats  # (statements,)
    facts: Floats  # (facts,)
    promoted: Bools  # (facts,): sure enough to learn from in the next round


class Combiner(Settings):
    """Its settings and what it has fitted, both saved with the model. Register a subclass in `registry.combiners`."""

    learners: tuple[str, ...] = Field(min_length=1)  # their sections in the config
    max_parsed: NonNegativeInt = 15_000  # statements; a larger corpus is parsed only for a learner that needs it

    @property
    @abstractmethod
    def threshold(self) -> float:
        """The least confidence of an accepted fact, unless the user names another."""

    def start(self, thresholds: Mapping[str, Thresholds], key_is_certain: bool) -> Self:
        """Return a combiner for the first round. `thresholds` are those of the learners that take part."""
        return self

    def refit(self, scores: Mapping[str, Scores], statements: Statements, state: RoundState) -> Self:
        """Return a combiner that weighs the learners by how well they fit what is believed."""
        return self

    @abstractmethod
    def combine(self, scores: Mapping[str, Scores], statements: Statements, key: int | None) -> Predictions: ...


class _Vote(Combiner):
    """Each learner is held to its own thresholds."""

    thresholds: Mapping[str, Thresholds] = {}

    @property
    def threshold(self) -> float:
        return min(learner.min_confidence for learner in self.thresholds.values())

    def start(self, thresholds: Mapping[str, Thresholds], key_is_certain: bool) -> Self:
        return self.model_copy(update={"thresholds": thresholds})

    def _ballots(self, scores: Mapping[str, Scores], statements: Statements) -> tuple[Floats, Floats, Bools, Bools]:
        """Return, a row to a learner: the scores of statements and of facts, the facts accepted, those promoted."""
        stated = np.array([scores[name].probability for name in self.thresholds])
        facts = np.array([scores[name].fact_probability(statements) for name in self.thresholds])
        accept_at = np.array([[learner.min_confidence] for learner in self.thresholds.values()])
        promote_at = np.array([[learner.promote_at] for learner in self.thresholds.values()])
        return stated, facts, (facts > 0) & (facts >= accept_at), (facts > 0) & (facts >= promote_at)


@registry.combiners("spacy_snowball.single.v1")
class Single(_Vote):
    """One learner's word stands."""

    learners: tuple[str]

    def combine(self, scores: Mapping[str, Scores], statements: Statements, key: int | None) -> Predictions:
        (stated,), (facts,), _, (promoted,) = self._ballots(scores, statements)
        return Predictions(stated, facts, promoted)


@registry.combiners("spacy_snowball.intersection.v1")
class Intersection(_Vote):
    """A fact must satisfy every learner, and has their mean confidence."""

    def combine(self, scores: Mapping[str, Scores], statements: Statements, key: int | None) -> Predictions:
        stated, facts, accepted, promoted = self._ballots(scores, statements)
        agreed = np.logical_and.reduce(accepted)
        return Predictions(
            stated.mean(axis=0) * agreed[statements.fact], facts.mean(axis=0) * agreed, np.logical_and.reduce(promoted)
        )


@registry.combiners("spacy_snowball.union.v1")
class Union(_Vote):
    """A fact must satisfy one learner, and has the best confidence. Where learners differ on a key, both lose."""

    def combine(self, scores: Mapping[str, Scores], statements: Statements, key: int | None) -> Predictions:
        stated, facts, accepted, promoted = self._ballots(scores, statements)
        if key is not None:
            accepted &= ~_disputed(statements, key, facts, accepted)
            promoted &= ~_disputed(statements, key, facts, promoted)
        best = (stated * accepted[:, statements.fact]).max(axis=0)
        return Predictions(best, (facts * accepted).max(axis=0), np.logical_or.reduce(promoted))


def _disputed(statements: Statements, key: int, facts: Floats, passed: Bools) -> Bools:
    """Return the facts to whose key some learner gives another value as its best answer."""
    disputed = np.zeros(len(statements.facts), dtype=bool)
    for confidence, chosen in zip(facts, passed, strict=True):
        answers = chosen & (confidence >= best_rival(statements, key, chosen, confidence))
        disputed |= contradicted(statements, key, answers)
    return disputed


@registry.combiners("spacy_snowball.mixture.v1")
class Mixture(Thresholds, Combiner):
    """A weighted mean of the learners, by how well each fits what is believed."""

    promote_at: Share = 0.55
    per_fact: bool = True  # weigh by the mean log likelihood; by the sum, one learner takes all
    min_probability: float = Field(0.05, ge=1e-12, le=0.5)  # bounds what a learner loses by one confident mistake
    weights: Mapping[str, float] = {}  # by learner; they sum to 1

    @property
    def threshold(self) -> float:
        return self.min_confidence

    def refit(self, scores: Mapping[str, Scores], statements: Statements, state: RoundState) -> Self:
        """Weigh by Bayes' rule. The paper prints each learner's share of the loss, which favours the worse one."""
        fits = np.array([self._log_likelihood(one.fact_probability(statements), state) for one in scores.values()])
        weights = np.exp(fits - np.logaddexp.reduce(fits))
        return self.model_copy(update={"weights": dict(zip(scores, weights.tolist(), strict=True))})

    def combine(self, scores: Mapping[str, Scores], statements: Statements, key: int | None) -> Predictions:
        weights = np.array(list(self.weights.values()))
        stated = np.average([scores[name].probability for name in self.weights], axis=0, weights=weights)
        facts = np.average(
            [scores[name].fact_probability(statements) for name in self.weights], axis=0, weights=weights
        )
        return Predictions(stated, facts, (facts > 0) & (facts >= self.promote_at))

    def _log_likelihood(self, confidence: Floats, state: RoundState) -> float:
        least = self.min_probability
        said = np.concatenate([confidence[state.true], 1 - confidence[state.false]]).clip(least, 1 - least)
        return np.log(said).sum() / (max(len(said), 1) if self.per_fact else 1)
