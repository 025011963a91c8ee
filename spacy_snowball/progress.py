"""Tell the user how a run is going, and what it left out."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

from rich.console import Console
from rich.progress import track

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


Item = TypeVar("Item")

progress_console: ContextVar[Console | None] = ContextVar("progress_console", default=None)


def tracked(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, with a bar if there is a terminal to show it."""
    console = progress_console.get()
    if console is None or not console.is_terminal:
        return iter(items)
    return iter(track(items, description, total=total, console=console, transient=True))
