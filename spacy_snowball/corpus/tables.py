"""Read a small table that a person made, such as seeds, classes or terms."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import SnowballError
from .files import peek, read_lines, suffix_of
from .records import JSON_SUFFIXES, looks_like_json, read_json, records_in
from .sheets import WORKBOOK_SUFFIXES, NumberedRow, cell_text, read_sheets, restore, split_rows

TYPOGRAPHY = str.maketrans("‘’“”„", '\'\'"""', "\0\ufeff\u200b\u00ad")
MARKDOWN_RULE = re.compile(r"```\w*|[-:]*---[-:]*")


def read_rows(path: Path) -> list[list[str]]:
    """Return the header, if there is one, and the rows, all of one width. Titles and comments are left out."""
    return [row.cells for row in split_title(read_table(path)[0])[1]]


def read_terms(path: Path) -> list[str]:
    """Return the distinct lines of a text file, or the first column of a table."""
    plain = suffix_of(path) in ("", ".txt")
    rows = tidy(NumberedRow(0, [line]) for line in read_lines(path)) if plain else read_table(path)[0]
    if terms := list(dict.fromkeys(row.cells[0] for row in rows if row.cells[0])):
        return terms
    raise SnowballError(f"{path} is empty. Give one term a line.")


def read_table(path: Path) -> tuple[list[NumberedRow], bool]:
    """Return the rows that hold something, cleaned, and whether the format says that the first is a header."""
    if suffix_of(path) in WORKBOOK_SUFFIXES:
        return _only_table(path), False
    head, lines = peek(read_lines(path))
    if suffix_of(path) in JSON_SUFFIXES or looks_like_json(head):
        return _json_table(path, list(read_json(path, lines)))
    return tidy(split_rows(path, lines)), False


def tidy(rows: Iterable[NumberedRow]) -> list[NumberedRow]:
    """Clean the cells, and drop empty rows and comments."""
    cleaned = (NumberedRow(line, [clean(cell) for cell in cells]) for line, cells in rows)
    return [row for row in cleaned if any(row.cells) and not _is_comment(row.cells)]


def clean(cell: str) -> str:
    """Undo what editors and spreadsheets do to typed text."""
    words = unicodedata.normalize("NFC", cell).translate(TYPOGRAPHY).split()
    return restore(" ".join(words))


def split_title(rows: list[NumberedRow]) -> tuple[list[NumberedRow], list[NumberedRow]]:
    """Return the rows of one cell that stand above the table, and the table without its empty columns."""
    start = next((n for n, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), 0)
    used = sorted({n for row in rows[start:] for n, cell in enumerate(row.cells) if cell})
    return rows[:start], [
        NumberedRow(line, [cells[n] if n < len(cells) else "" for n in used]) for line, cells in rows[start:]
    ]


def _is_comment(cells: list[str]) -> bool:
    if MARKDOWN_RULE.fullmatch("".join(cells)):
        return True
    return cells[0].startswith("# ") or (cells[0].startswith("#") and not any(cells[1:]))


def _only_table(path: Path) -> list[NumberedRow]:
    """Return the sheet that has two columns. Sheets of one column beside it are notes."""
    sheets = {name: tidy(rows) for name, rows in read_sheets(path, as_shown=True)}
    tables = {name: rows for name, rows in sheets.items() if any(sum(map(bool, row.cells)) > 1 for row in rows)}
    if len(tables := tables or sheets) > 1:
        raise SnowballError(
            f"{path} has a table on each of the sheets {', '.join(map(repr, tables))}. "
            "Hide the others, or save the one that you mean as CSV."
        )
    return next(iter(tables.values()), [])


def _json_table(path: Path, values: list[tuple[int, Any]]) -> tuple[list[NumberedRow], bool]:
    if len(values) == 1:
        line, value = values[0]
        values = [(line, record) for record in records_in(value)]
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            values = [(line, value)]
    keys = list(dict.fromkeys(key for _, value in values if isinstance(value, dict) for key in value))
    rows = [NumberedRow(1, keys)]
    for line, value in values:
        if not isinstance(value, dict if keys else list):
            raise SnowballError(f"{path}, line {line}: {value!r:.60} is not a row. Give all objects, or all arrays.")
        cells = [value.get(key) for key in keys] if isinstance(value, dict) else value
        rows.append(NumberedRow(line, [cell_text(cell) for cell in cells]))
    return tidy(
        NumberedRow(line, [cell.encode(errors="replace").decode() for cell in cells]) for line, cells in rows
    ), any(keys)
