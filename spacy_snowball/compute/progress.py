"""Progress bars, which only the command line turns on."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")

progress_console: ContextVar[Console | None] = ContextVar("progress_console", default=None)


def tracked(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, with a bar if there is a terminal to show it."""
    console = progress_console.get()
    if console is None or not console.is_terminal:
        return iter(items)
    return iter(track(items, description, total=total, console=console, transient=True))
