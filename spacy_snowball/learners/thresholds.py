"""The two thresholds that every learner and combiner has, and the check of a setting's range."""

import math
from dataclasses import dataclass

from ..errors import SnowballError


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """How sure a fact must be to be learned from (the papers' τ_seed), and to be reported (τ_final)."""

    promote_at: float
    min_confidence: float

    def __post_init__(self) -> None:
        self.require("promote_at", "min_confidence", least=0, most=1)

    def require(self, *names: str, least: float, most: float = math.inf) -> None:
        for name in names:
            if not least <= (value := getattr(self, name)) <= most:
                allowed = f"at least {least}" if most == math.inf else f"between {least} and {most}"
                raise SnowballError(f"{name} must be {allowed}, but is {value!r}.")
