"""The values that `plots.html` draws."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

LABEL_CHARACTERS = 40  # that fit along the x axis


@dataclass(frozen=True, slots=True, kw_only=True)
class Plot:
    """Each series has one value for each label on the x axis, or None for a gap."""

    title: str
    x_title: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float | None]]
    bars: bool = False
    shares: bool = False  # The y axis runs from 0 to 100%.

    @property
    def ticks(self) -> Sequence[float]:
        """Round values on the y axis, from 0 to just above the data."""
        if self.shares:
            return (0, 0.2, 0.4, 0.6, 0.8, 1)
        top = max([1, *(value or 0 for values in self.series.values() for value in values)])
        power = 10 ** max(0, math.floor(math.log10(top / 4)))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= top)
        return range(0, math.ceil(top) + step, step)

    @property
    def label_step(self) -> int:
        return math.ceil(sum(len(label) + 1 for label in self.labels) / LABEL_CHARACTERS)

    def print(self, value: float) -> str:
        return f"{value:.0%}" if self.shares else f"{value:,}"
