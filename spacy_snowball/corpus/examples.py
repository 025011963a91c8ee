"""Read a table of example rows: seeds, negative seeds or gold."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Examples:
    """Rows with one cell for each argument. `types` holds each argument's entity label, if the file names them."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    types: tuple[str, ...] | None = None


def read_examples(path: Path) -> Examples:
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = map(tuple, csv.reader(file))
    return Examples(header, tuple(rows))
