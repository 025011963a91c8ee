"""The `spacy-snowball` command. Each command imports its work when it runs, so that --help answers at once."""

import io
import os
import sys
from itertools import pairwise
from typing import Annotated

from rich.console import Console
from typer import Exit, Option, Typer

from .. import __version__
from ..errors import SnowballError
from ..progress import progress_console
from .learn import annotate, collect, compare, extract, learn, learn_roles_command
from .results import evaluate, export, package, review, serve

app = Typer(
    help="Learn a table from a pile of text and five example rows.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (learn, extract, review, serve, evaluate, compare, export, package, annotate, collect):
    app.command()(command)
roles = Typer(help="Learn patterns that fill roles in each document.", no_args_is_help=True)
roles.command("learn")(learn_roles_command)
app.add_typer(roles, name="roles")


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(__version__)
        raise Exit


@app.callback()
def _options(
    _: Annotated[bool, Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def _unquoted(argument: str) -> str:
    """On Windows, `spacy project run` passes on the quotes that project.yml needs around a path with spaces."""
    return argument[1:-1] if len(argument) > 1 and argument[0] == argument[-1] == '"' else argument


def _with_default_reader(arguments: list[str]) -> list[str]:
    """Let `--reader` stand alone, which Typer cannot."""
    return [
        "--reader=default" if word == "--reader" and following.startswith("-") else word
        for word, following in pairwise([*arguments, "-"])
    ]


def main(arguments: list[str] | None = None) -> None:
    # Our matrices are small: more threads would only spin, and fight the worker processes for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from ..execution.workers import seldom_collected

    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the terminal cannot spell must not end the run.
        sys.stdout.reconfigure(errors="replace")
    arguments = sys.argv[1:] if arguments is None else arguments
    progress_console.set(Console(stderr=True))
    try:
        with seldom_collected():
            app(
                _with_default_reader(list(map(_unquoted, arguments)) if os.name == "nt" else arguments),
                prog_name="spacy-snowball",
            )
    except SnowballError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
