"""Read a table of example rows: seeds, negative seeds or gold."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..errors import SnowballError
from ..progress import logger
from .peers import argument_types
from .sheets import NumberedRow, cell_text, split_rows
from .tables import read_table, read_terms, split_title, tidy

NUMBERED_COLUMN = re.compile(r"(arg|argument|e|entity|col|column)[ _]?\d", re.IGNORECASE)
INDEX_COLUMNS = ("", "#", "id", "unnamed: 0")


@dataclass(frozen=True, slots=True)
class Examples:
    """Rows with one cell for each argument. `types` holds each argument's entity label, if the file names them.

    `header_may_be_a_row` is set where the file alone cannot show whether `columns` is a header or the first example.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    types: tuple[str, ...] | None = None
    header_may_be_a_row: bool = False

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "Examples":
        checked = check_rows(rows)
        return cls(default_columns(len(checked[0])), tuple(checked))

    def in_order_of(self, columns: Sequence[str]) -> Sequence[tuple[str, ...]] | None:
        """Return the rows with their cells in the order of some columns, if the header has those names."""
        own, wanted = ([name.strip().casefold() for name in names] for names in (self.columns, columns))
        if wanted and set(wanted) <= set(own) and len(set(wanted)) == len(wanted):
            return [tuple(row[own.index(name)] for name in wanted) for row in self.rows]
        return None

    def with_header_as_row(self) -> "Examples":
        """Return the table as it reads if it has no header."""
        rows = tuple(dict.fromkeys((self.columns, *self.rows)))
        return Examples(default_columns(len(self.columns)), rows, self.types)


def read_examples(path: Path) -> Examples:
    """Read CSV, TSV, a workbook, JSON, JSON Lines or the seed format of Snowball and BREDS."""
    table, has_header = read_table(path)
    titles, table = split_title(table)
    if not table:
        raise SnowballError(f"{path} is empty. Give a header that names the arguments, then one example a row.")
    if types := argument_types("".join(row.cells) for row in titles):
        rows = [row for row in table if not row.cells[0].startswith("#")]
        return replace(_examples(f"{path}, line", default_columns(len(types)), rows), types=types)

    if not has_header and (start := _header_position(table)) is not None:
        table, has_header = split_title(table[start:])[1], True
    elif titles and not has_header:
        logger.warning(f"{path}: what stands above line {table[0].line} was taken for a title.")
    first, *rows = _arguments_only(table)
    columns = _trimmed(first.cells)
    if not has_header and _is_example(first, rows):
        return _examples(f"{path}, line", default_columns(len(columns)), [first, *rows])
    if not all(columns):
        raise SnowballError(f"{path}, line {first.line}: column {columns.index('') + 1} is empty. Give it a name.")
    return replace(_examples(f"{path}, line", columns, rows), header_may_be_a_row=not has_header)


def parse_examples(texts: Sequence[str]) -> Examples:
    """Read rows as typed on a command line: "Microsoft,Redmond" or "Microsoft;Redmond, Wash."."""
    rows = [
        NumberedRow(number, row.cells)
        for number, text in enumerate(texts, 1)
        for row in tidy(split_rows(f"Example {number}", iter(text.splitlines())))
    ]
    if not rows:
        raise SnowballError("No examples were given. Write each as its names with a comma between them.")
    return _examples("Example", default_columns(max(2, min(len(_trimmed(row.cells)) for row in rows))), rows)


def _examples(place: str, columns: tuple[str, ...], rows: list[NumberedRow]) -> Examples:
    if not rows:
        raise SnowballError(f"{place} 1: there is a header but no example. Add one example a row below it.")
    for line, cells in rows:
        values = _trimmed(cells)
        if len(values) < 2:
            problem = "is only one name. Give two or more, with a comma, a semicolon or a tab between them"
        elif len(values) > len(columns):
            problem = f"are {len(values)} cells for {len(columns)} columns. Put a name that holds a comma in quotes"
        elif len(values) < len(columns) or not all(values):
            problem = f"has no value for {columns[(*values, '').index('')]!r}. Fill it in, or remove the row or column"
        else:
            continue
        raise SnowballError(f"{place} {line}: {', '.join(map(repr, values))[:200]} {problem}.")
    return Examples(columns, tuple(dict.fromkeys(_trimmed(row.cells) for row in rows)))


def _header_position(table: list[NumberedRow]) -> int | None:
    """Find a row that is plainly a header: the first, or one that a gap parts from a title of several cells."""
    for n, row in enumerate(table[:4]):
        names = [cell for cell in row.cells if cell]
        if len(names) < 2 or (n and row.line == table[n - 1].line + 1):
            continue
        below = zip(*(other.cells for other in table[n + 1 :] if other.cells != row.cells), strict=True)
        capitalised = sum(any(column) and not any(map(str.islower, column)) for column in below)
        lower_over_capitals = "".join(names).islower() and capitalised > 1
        if lower_over_capitals or all(map(NUMBERED_COLUMN.fullmatch, names[:2])) or "confidence" in names[2:]:
            return n
    return None


def _is_example(first: NumberedRow, rows: list[NumberedRow]) -> bool:
    """A header has rows below it, holds no number, and is not repeated in its own column."""
    return not rows or any(
        cell.isdigit() or any(row.cells[n] == cell for row in rows) for n, cell in enumerate(first.cells) if cell
    )


def _arguments_only(table: list[NumberedRow]) -> list[NumberedRow]:
    """Drop row numbers, repeats of the header, and what follows the arguments in a table.csv."""
    header = [cell.lower() for cell in table[0].cells]
    start = int(len(header) > 2 and header[0] in INDEX_COLUMNS and all(row.cells[0] for row in table[1:]))
    end = header.index("confidence", 2) if "confidence" in header[2:] else None
    rows = [table[0], *(row for row in table[1:] if row.cells != table[0].cells)]
    return [NumberedRow(line, cells[start:end]) for line, cells in rows]


def _trimmed(cells: list[str]) -> tuple[str, ...]:
    return tuple(cells[: max((n + 1 for n, cell in enumerate(cells) if cell), default=0)])


def default_columns(count: int) -> tuple[str, ...]:
    return tuple(f"arg{n + 1}" for n in range(count))


def check_rows(rows: Iterable[Sequence[str]], width: int | None = None) -> list[tuple[str, ...]]:
    """Return rows of `width` names each. Without a width they are the seeds, of which there must be some."""
    checked = [(row,) if isinstance(row, str) else tuple(row) for row in rows]
    if width is None and not checked:
        raise SnowballError("There are no seeds. Give a few true rows, such as ('Microsoft', 'Redmond').")
    for row in checked:
        expected = width or max(len(checked[0]), 2)
        if len(row) != expected or not all(isinstance(cell, str) and cell.strip() for cell in row):
            raise SnowballError(f"Each example must have {expected} names, but one is {row!r}.")
    return checked


Seeds = str | Path | Examples | Iterable[Any]


def as_examples(seeds: Seeds | None, columns: Sequence[str] | None = None) -> Examples:
    """Take a file, a DataFrame, records, named tuples or plain rows. `columns` are their names, if they have none."""
    if seeds is None or isinstance(seeds, Examples):
        examples = seeds or Examples((), ())
    elif isinstance(seeds, str | Path):
        examples = read_examples(Path(seeds))
    else:
        examples = _from_memory(seeds)
    if columns is None:
        return examples
    if isinstance(columns, str) or len(columns) != len(examples.columns):
        raise SnowballError(f"Give a name for each of the seeds' {len(examples.columns)} columns, not {columns!r}.")
    return replace(examples, columns=tuple(columns))


def _from_memory(table: Any) -> Examples:
    if hasattr(table, "isna"):  # pandas
        table = table.astype(object).where(table.notna(), None).to_dict("records")
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in table]
    if not (rows and all(isinstance(row, Mapping) for row in rows)):
        return Examples.of(rows)
    names = tuple(takewhile("confidence".__ne__, rows[0]))  # An earlier table may serve as seeds.
    examples = Examples.of([cell_text(row.get(name)) for name in names] for row in rows)
    return replace(examples, columns=names) if all(isinstance(name, str) for name in names) else examples


def read_seeds(seeds: Seeds | None, negative_seeds: Seeds | None, terms: Mapping[str, str | Path]) -> dict[str, Any]:
    """Return the seeds, negative seeds and lists of terms, from files or rows, under their names in a `RunConfig`."""
    examples = as_examples(seeds)
    if isinstance(negative_seeds, Iterator):  # It may turn out to be empty.
        negative_seeds = list(negative_seeds)
    denied = as_examples(None if isinstance(negative_seeds, Sized) and not len(negative_seeds) else negative_seeds)
    lists = [(label, read_terms(Path(path))) for label, path in terms.items()]
    # A header that is taken for a row matches nothing, and does no harm.
    by_position = denied.with_header_as_row() if denied.header_may_be_a_row else denied
    return {
        "seeds": examples,
        "negative_seeds": denied.in_order_of(examples.columns) or by_position.rows,
        "terms": lists,
    }
