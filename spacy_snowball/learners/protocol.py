"""What the loop gives a learner, and what it wants back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..candidates.table import Candidates


@dataclass(frozen=True, slots=True, kw_only=True)
class Beliefs:
    """What is held about each fact at the start of a round. The masks are (facts,)."""

    true: Bools  # given by the user, or promoted in an earlier round
    false: Bools  # denied by the user, or at odds with the key; without a key, a sample of the unknown facts
    given: Bools  # the user's own word, for or against
    key: int | None  # the argument that has only one value
    evidence: Floats  # (candidates,): the last round's confidence in each statement; 0 in the first round
    # Those of the given facts that are answers to our own questions, and so no fair sample of the relation.
    answered: Bools | bool = False
    patterns: Mapping[str, bool] = field(default_factory=dict)  # the user's word on patterns, by their text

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


class Scores(NamedTuple):
    """One learner's opinion of a table of candidates."""

    candidates: Floats  # (candidates,)
    facts: Floats  # (facts,)
    pattern: Ints  # (candidates,): index of the pattern that deserves the credit, or -1
    # For learners that can be stacked, (candidates, 2): the log-odds that were expected, and those that were learned.
    odds: Floats | None = None
    # The same, each from a model that saw nothing of the candidate's fact.
    held_out_odds: Floats | None = None
    # The learned log-odds of a statement that resembles nothing.
    blank_odds: float = 0.0


class Scorer(Protocol):
    """What a learner has learned. It scores any text's candidates, and holds no sentence or name."""

    name: ClassVar[str]

    @property
    def patterns(self) -> Sequence[Pattern]: ...

    def score(self, candidates: Candidates) -> Scores: ...

    def to_data(self) -> dict[str, Any]:
        """Return plain data that JSON can hold."""

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...


class Learner(Protocol):
    """Built once for a table of candidates, and asked once a round."""

    def learn(self, beliefs: Beliefs) -> tuple[Scorer, Scores]:
        """Return what the beliefs teach, and its scores for the learner's own table."""
