"""Tell the user, briefly, that a run is under way and what it found."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from rich.console import Console
from rich.table import Table

from ..compute.progress import progress_console
from ..results.outcome import Outcome
from .asking import plain

SHOWN = 8


def busy(doing: str) -> AbstractContextManager[object]:
    """Show that work goes on, in a terminal, between and above the progress bars."""
    console = progress_console.get()
    return console.status(doing) if console and console.is_terminal else nullcontext()


def print_summary(outcome: Outcome, output: Path) -> None:
    console = Console(highlight=False)
    _print_table(console, (), outcome.notes.items())
    if outcome.rounds:
        rounds = ((n, step.patterns, step.promoted, step.believed) for n, step in enumerate(outcome.rounds, 1))
        _print_table(console, ("round", "patterns", "new rows to learn from", "in all"), rounds)
    if outcome.patterns:
        best = [one for one in outcome.patterns[:SHOWN] if one.confidence >= outcome.patterns[0].confidence / 2]
        patterns = ((one.text, f"{one.confidence:.2f}", one.support) for one in best)
        _print_table(console, ("best patterns", "confidence", "rows"), patterns)
    if found := [row for row in outcome.rows if row.round != 0][:SHOWN]:
        _print_table(console, (*outcome.columns, "confidence"), ((*r.cells, f"{r.confidence:.2f}") for r in found))
    for seed in outcome.missing_seeds:
        console.print(plain(f"Seed not found: {' / '.join(seed.cells)}: {seed.reason}", "yellow"), soft_wrap=True)
    console.print(plain(f"{len(outcome.rows):,} rows. Open {output / 'report.html'}", "bold green"), soft_wrap=True)


def _print_table(console: Console, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, show_header=bool(header), pad_edge=False)
    for name in header:
        table.add_column(plain(name))
    for row in rows:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else str(cell)) for cell in row))
    console.print(table)
    console.print()
