"""The `spacy-snowball` command. Each command imports its work when it runs, so that --help answers at once."""

import logging
import os
import sys

from typer import Typer

from ..errors import SnowballError
from .collect import collect
from .extract import extract, package
from .learn import annotate, learn

app = Typer(
    help="Learn a table from a pile of text and five example rows.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (learn, extract, annotate, package, collect):
    app.command()(command)


def main() -> None:
    # Our matrices are small: more threads would only spin, and fight the worker processes for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from rich.console import Console

    from ..compute.progress import progress_console

    logging.getLogger("spacy_snowball").addHandler(logging.StreamHandler())
    progress_console.set(Console(stderr=True))
    try:
        app(prog_name="spacy-snowball")
    except SnowballError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
