"""What the loop gives a learner, and what it wants back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ...arrays import Bools, Floats, Ints, group_max
from ...config import Settings, Share
from ...logistic import sigmoid
from ..statements import Statements, Verdicts

CERTAIN = 40.0  # log-odds whose probability rounds to 1
DIGITS = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class RoundState:
    """What is held about each fact at the start of a round. The masks are (facts,)."""

    round: int = 0
    true: Bools  # given by the user, or promoted in an earlier round
    false: Bools  # denied by the user, or at odds with the key; without a key, a sample of the unknown facts
    given: Bools  # the user's own word, for or against
    key: int | None  # the argument that has only one value
    evidence: Floats  # (statements,): the last round's confidence in each statement; 0 in the first round
    # Those of the given facts that are answers to our own questions, and so no fair sample of the relation.
    answered: Bools | bool = False
    patterns: Mapping[str, bool] = field(default_factory=dict)  # the user's word on patterns, by their text
    verdicts: Verdicts | None = None

    @property
    def affirmed(self) -> Bools:
        return self.given & self.true

    @property
    def denied(self) -> Bools:
        return self.given & ~self.true

    @property
    def seeds(self) -> Bools:
        """The given facts that the user chose unasked or, if answers have denied all those, any that are true."""
        unasked = self.affirmed & ~np.asarray(self.answered)
        return unasked if unasked.any() else self.affirmed


class Pattern(NamedTuple):
    """Something that was learned, in a form to read: `[1] , based in [2]`."""

    text: str
    confidence: float
    support: int  # distinct true facts behind it


@dataclass(frozen=True, kw_only=True)
class Scores:
    """One learner's opinion, in log-odds. The arrays are (statements,), but for `fact_log_odds`."""

    log_odds: Floats
    pattern: Ints  # index of the pattern that deserves the credit, or -1
    is_evidence: Bools | bool = True  # A statement that is not, such as a denial, has probability 0.
    fact_log_odds: Floats | None = None  # by default, those of each fact's best statement
    held_out: Floats | None = None  # for the seeds' statements, the log-odds from the other seeds alone

    @classmethod
    def from_probabilities(cls, statements: Floats, pattern: Ints, facts: Floats | None = None) -> Self:
        of_facts = None if facts is None else _log_odds(facts)
        return cls(log_odds=_log_odds(statements), pattern=pattern, is_evidence=statements > 0, fact_log_odds=of_facts)

    @cached_property
    def probability(self) -> Floats:
        # Rounding lets a probability that lay exactly on a threshold come back to it.
        return sigmoid(self.log_odds).round(DIGITS) * self.is_evidence

    def fact_probability(self, statements: Statements) -> Floats:
        if self.fact_log_odds is None:
            return group_max(self.probability, statements.fact, len(statements.facts))
        return sigmoid(self.fact_log_odds).round(DIGITS)

    def without(self, facts: Bools, statements: Statements) -> Self:
        """Return these scores with no evidence for some facts."""
        of_facts = None if self.fact_log_odds is None else np.where(facts, -CERTAIN, self.fact_log_odds)
        return replace(self, is_evidence=self.is_evidence & ~facts[statements.fact], fact_log_odds=of_facts)


def _log_odds(probability: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return (np.log(probability) - np.log1p(-probability)).clip(-CERTAIN, CERTAIN)


class Scorer(ABC):
    """What a learner has learned. It scores any text's statements, does no I/O, and holds no sentence or name."""

    patterns: Sequence[Pattern]
    # What it reads besides the words and its learner's `needs`.
    needs: frozenset[str] = frozenset()

    def worth_fetching(self, statements: Statements) -> Bools:
        """Mark the statements for which its `needs` could matter."""
        return np.ones(len(statements), dtype=bool)

    @abstractmethod
    def score(self, statements: Statements) -> Scores: ...

    @abstractmethod
    def to_data(self) -> dict[str, Any]:
        """Return plain data that JSON can hold."""

    @classmethod
    @abstractmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...


class Thresholds(Settings):
    """How sure a fact must be to be learned from (the papers' τ_seed), and to be reported (τ_final)."""

    promote_at: Share = 0.6
    min_confidence: Share = 0.4


class Learner(ABC):
    """Built once for a table of statements, and asked once a round. Register a subclass in `registry.learners`."""

    scorer_class: ClassVar[type[Scorer]]
    settings_class: ClassVar[type[Thresholds]] = Thresholds
    # What it reads besides the words. The run fetches that into the statements before any learning or scoring.
    needs: ClassVar[frozenset[str]] = frozenset()
    # What it would read too, if the corpus is small enough and can give it.
    wishes: ClassVar[frozenset[str]] = frozenset()
    takes_pattern_answers: ClassVar[bool] = False

    def __init__(self, statements: Statements, settings: Any) -> None:
        self.statements, self.settings = statements, settings

    def has_pattern(self, text: str) -> bool:
        """Would an answer about this pattern change anything?"""
        return False

    @abstractmethod
    def learn(self, state: RoundState) -> tuple[Scorer, Scores]:
        """Return what the state teaches, and its scores for the learner's own statements."""
