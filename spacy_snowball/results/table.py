"""Write and read `table.csv`, and any other CSV file that is bound for a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import SnowballError
from .outcome import Outcome, Row

TABLE = "table.csv"
DECIMALS = 4
# Text that already looks defused gets another apostrophe, so that reading gives back exactly what was written.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-+=@])")


def defuse(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def restore(cell: str) -> str:
    """Undo `defuse`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write text defused and floats rounded. Without the byte order mark, Excel would garble accents."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(defuse, header))
        writer.writerows(map(_printed, row) for row in rows)


def _printed(cell: object) -> object:
    if isinstance(cell, float):
        return round(float(cell), DECIMALS)
    return defuse(cell) if isinstance(cell, str) else cell


def write_table(path: Path, outcome: Outcome) -> None:
    write_csv(
        path,
        (*outcome.columns, "confidence", "mentions", "documents", "given"),
        (
            (*row.cells, row.confidence, len(row.evidence), len({e.doc_id for e in row.evidence}), row.round == 0)
            for row in outcome.rows
        ),
    )


def read_table(path: Path) -> Outcome:
    """Return the columns and the rows, without evidence. The user's own rows have `round` 0."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *records = filter(any, csv.reader(file))
        width = len(header) - 1 - header[::-1].index("confidence")  # An argument may have that name too.
        rows = [
            Row(
                cells=tuple(map(restore, record[:width])),
                confidence=float(record[width]),
                evidence=(),
                round=0 if header[-1] == "given" and record[-1].lower() == "true" else None,
            )
            for record in records
        ]
    except (FileNotFoundError, NotADirectoryError):
        raise SnowballError(f"There is no {path}. Name the --output folder of `learn` or `extract`.") from None
    except (ValueError, IndexError, csv.Error) as error:
        raise SnowballError(
            f"{path} is no longer comma-separated UTF-8 with the arguments and then a confidence in each row "
            f"({error}). If a spreadsheet saved it, run the command that wrote it again."
        ) from None
    return Outcome(label="", columns=tuple(map(restore, header[:width])), rows=rows)
