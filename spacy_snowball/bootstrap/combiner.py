"""How the opinions of any number of learners become one."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from ..arrays import Bools, Floats
from ..candidates.table import Candidates
from ..learners.protocol import Beliefs, Scores


class Verdict(NamedTuple):
    """The joint opinion. What a combiner's own rule rejects has confidence 0."""

    candidates: Floats  # (candidates,)
    facts: Floats  # (facts,)
    promoted: Bools  # (facts,): sure enough to learn from in the next round


class Combiner(Protocol):
    """Plain, immutable and saved with the model. `scores` are by learner's name."""

    name: ClassVar[str]

    @property
    def min_confidence(self) -> float:
        """The least confidence of an accepted fact, unless the user names another."""

    def refit(self, scores: Mapping[str, Scores], candidates: Candidates, beliefs: Beliefs) -> Self:
        """Return a combiner that weighs the learners by how well they fit the beliefs."""

    def combine(self, scores: Mapping[str, Scores], candidates: Candidates, key: int | None) -> Verdict: ...

    def to_data(self) -> dict[str, Any]: ...

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...
