"""Ask a question in the terminal, with its evidence."""

import re
from collections.abc import Mapping, Sequence

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ..results.outcome import Evidence, distinct_sentences

YES, NO, SKIP, UNDO, QUIT = "yes", "no", "skip", "undo", "quit"
# Choices, by the key that picks each.
CONTROLS = {"s": SKIP, "u": UNDO, "q": QUIT}
YES_OR_NO = {"y": YES, "n": NO, **CONTROLS}

SENTENCES_SHOWN = 3
_ARGUMENT_STYLES = ("bold cyan", "bold yellow", "bold magenta", "bold green")
# Characters with which a text could move the cursor, recolour the terminal or reverse a line.
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    """Return text that prints as it reads, whatever markup or escape codes it holds."""
    return Text(_CONTROL_CHARACTERS.sub(" ", text), style)


def describe_row(columns: Sequence[str], cells: Sequence[str]) -> Text:
    """Return the cells with their column names, in the colours that they have in the evidence."""
    return Text("   ").join(
        Text.assemble(plain(f"{column}: "), plain(cell, _style(index)))
        for index, (column, cell) in enumerate(zip(columns, cells, strict=True))
    )


def numbered(options: Sequence[str]) -> dict[str, str]:
    """Return choices that are picked by number, such as roles."""
    return {str(number): option for number, option in enumerate(options, 1)}


def ask(
    console: Console,
    question: str | Text,
    evidence: Sequence[Evidence] = (),
    choices: Mapping[str, str] = YES_OR_NO,
    *,
    title: str = "",
) -> str:
    """Return the choice that the user picks by its key or its name. The end of input, or Ctrl-C, is QUIT."""
    console.print()
    console.rule(plain(title, "dim"), align="left", style="dim")
    console.print(plain(question, "bold") if isinstance(question, str) else question)
    for mention in distinct_sentences(evidence, SENTENCES_SHOWN):
        console.print(Padding(_highlighted(mention), (1, 2, 0, 2), expand=False))
    replies = {reply.casefold(): choice for key, choice in choices.items() for reply in (choice, key)}
    menu = [Text.assemble(plain(f"[{key}] ", "bold"), plain(name)) for key, name in choices.items()]
    console.print("", Columns(menu, padding=(0, 2)))
    while True:
        try:
            reply = console.input("> ").strip().casefold()
        except (EOFError, KeyboardInterrupt):
            console.print()
            return QUIT
        if reply in replies:
            return replies[reply]
        console.print(plain(f"Type one of {', '.join(choices)}, then Enter.", "red"))


def _highlighted(mention: Evidence) -> Text:
    # The brackets show the arguments where there is no colour.
    pieces = (plain(text) if i is None else plain(f"[{text}]", _style(i)) for text, i in mention.excerpt())
    return Text.assemble(*pieces, plain(f"  ({mention.doc_id})", "dim"))


def _style(argument: int) -> str:
    return _ARGUMENT_STYLES[argument % len(_ARGUMENT_STYLES)]
