"""Tell the user what was left out or changed, in one line for each reason."""

import logging
from collections import Counter, defaultdict

logger = logging.getLogger("spacy_snowball")

SHOWN = 3


class Notes:
    """Counts by reason, with the first few cases of each."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.cases: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, reason: str, case: object) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= SHOWN:
            self.cases[reason].append(str(case))

    def lines(self) -> list[str]:
        return [
            f"{reason}: {count:,} ({', '.join(self.cases[reason])}{', …' * (count > SHOWN)})."
            for reason, count in self.counts.items()
        ]

    def log(self) -> None:
        for line in self.lines():
            logger.warning(line)
