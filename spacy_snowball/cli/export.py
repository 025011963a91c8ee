"""The `export` command."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from . import options as o


def export(
    folder: o.RunFolder,
    output: Annotated[Path, Option("--output", "-o", help="The file to write.", show_default=False)],
    file_format: Annotated[
        str | None, Option("--format", metavar="docbin|prodigy", help="Default: by the suffix, .spacy or .jsonl.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")] = False,
    jobs: o.Jobs = None,
    cache: o.MovedCache = None,
) -> None:
    """Write the accepted mentions, with hard negatives, as training data."""
    from ..jobs.export import export_training_data

    sentences = export_training_data(folder, output, file_format, overwrite=overwrite, cache=cache, jobs=jobs)
    accepted, rejected = sum(len(one.accepted) for one in sentences), sum(len(one.rejected) for one in sentences)
    echo(f"Wrote {len(sentences):,} sentences, with {accepted:,} relations and {rejected:,} negatives, to {output}.")
