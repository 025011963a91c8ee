"""Show questions and results in the terminal, where the user's text must stay text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..output.answers import NO, UNDO, YES
from ..progress import progress_console
from ..result import Evidence, Result, distinct_sentences

if TYPE_CHECKING:
    from ..evaluation.metrics import Score

SKIP, QUIT = "skip", "quit"
# Choices, by the key that picks each.
CONTROLS = {"s": SKIP, "u": UNDO, "q": QUIT}
YES_OR_NO = {"y": YES, "n": NO, **CONTROLS}

SENTENCES_SHOWN = 3
_ARGUMENT_STYLES = ("bold cyan", "bold yellow", "bold magenta", "bold green")
# Characters with which a text could move the cursor, recolour the terminal or reverse a line.
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def safe_text(text: str, style: str = "") -> Text:
    """Return text that prints as it reads, whatever markup or escape codes it holds."""
    return Text(_CONTROL_CHARACTERS.sub(" ", text), style)


def describe_row(columns: Sequence[str], cells: Sequence[str]) -> Text:
    """Return the cells with their column names, in the colours that they have in the evidence."""
    return Text("   ").join(
        Text.assemble(safe_text(f"{column}: "), safe_text(cell, _style(index)))
        for index, (column, cell) in enumerate(zip(columns, cells, strict=True))
    )


def numbered(options: Sequence[str]) -> dict[str, str]:
    """Return choices that are picked by number, such as roles."""
    return {str(number): option for number, option in enumerate(options, 1)}


def ask(
    question: Text,
    evidence: Sequence[Evidence] = (),
    choices: Mapping[str, str] = YES_OR_NO,
    *,
    title: str = "",
) -> str:
    """Return the choice that the user picks by its key or its name. The end of input, or Ctrl-C, is QUIT."""
    console = Console(highlight=False)
    console.print()
    console.rule(safe_text(title, "dim"), align="left", style="dim")
    console.print(question)
    for mention in distinct_sentences(evidence, SENTENCES_SHOWN):
        console.print(Padding(_highlighted(mention), (1, 2, 0, 2), expand=False))
    replies = {reply.casefold(): choice for key, choice in choices.items() for reply in (choice, key)}
    menu = [Text.assemble(safe_text(f"[{key}] ", "bold"), safe_text(name)) for key, name in choices.items()]
    console.print("", Columns(menu, padding=(0, 2)))
    while True:
        try:
            reply = console.input("> ").strip().casefold()
        except (EOFError, KeyboardInterrupt):
            console.print()
            return QUIT
        if reply in replies:
            return replies[reply]
        console.print(safe_text(f"Type one of {', '.join(choices)}, then Enter.", "red"))


def _highlighted(mention: Evidence) -> Text:
    # The brackets show the arguments where there is no colour.
    pieces = (safe_text(text) if i is None else safe_text(f"[{text}]", _style(i)) for text, i in mention.excerpt())
    return Text.assemble(*pieces, safe_text(f"  ({mention.doc_id})", "dim"))


def _style(argument: int) -> str:
    return _ARGUMENT_STYLES[argument % len(_ARGUMENT_STYLES)]


SHOWN = 8


def busy(doing: str) -> AbstractContextManager[object]:
    """Show that work goes on, in a terminal, between and above the progress bars."""
    console = progress_console.get()
    return console.status(doing) if console and console.is_terminal else nullcontext()


def say(text: str, style: str = "") -> None:
    Console(highlight=False).print(safe_text(text, style), soft_wrap=True)


def print_scores(heading: str, scores: Mapping[str, "Score"]) -> None:
    rows = (
        (
            name,
            *("-" if share is None else f"{share:.3f}" for share in (s.precision, s.recall, s.f1)),
            s.right,
            s.judged,
            s.wanted,
        )
        for name, s in scores.items()
    )
    _print_table((heading, "precision", "recall", "F1", "right", "judged", "gold"), rows)


def print_summaries(results: Mapping[Path, Result]) -> None:
    for folder, result in results.items():
        _print_summary(result, folder)


def _print_summary(result: Result, output: Path) -> None:
    _print_table((), result.notes.items())
    if result.rounds:
        rounds = ((n, step.promoted, step.believed) for n, step in enumerate(result.rounds, 1))
        _print_table(("round", "new rows to learn from", "in all"), rounds)
    if result.patterns:
        patterns = (
            (f"{one.role}: " * bool(one.role) + one.text, f"{one.confidence:.2f}", one.rows)
            for one in result.patterns[:SHOWN]
        )
        _print_table(("busiest patterns", "confidence", "rows"), patterns)
    if found := [row for row in result.rows if row.round != 0][:SHOWN]:
        _print_table((*result.columns, "confidence"), ((*r.cells, f"{r.confidence:.2f}") for r in found))
    for seed in result.missing_seeds:
        say(f"Seed not found: {' / '.join(seed.cells)}: {seed.reason}", "yellow")
    say(f"{len(result.rows):,} rows. Open {output / 'report.html'}", "bold green")


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, show_header=bool(header), pad_edge=False)
    for name in header:
        table.add_column(safe_text(name))
    for row in rows:
        table.add_row(*(safe_text(f"{cell:,}" if isinstance(cell, int) else str(cell)) for cell in row))
    Console(highlight=False).print(table, "")
