"""Read rows of cells, from CSV and its kin or from a workbook."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ..errors import SnowballError
from .files import MAX_LINE_CHARACTERS, check_expansion, peek, read_bytes, suffix_of

# In the order that settles a tie: names often hold commas, and lists of variants hold bars.
SEPARATORS = "\t;,|"
ONE_COLUMN = "\x1f"
EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?\s*', re.IGNORECASE)
CURLY_QUOTED = re.compile(r'(^|[\t;,|] ?)[“„]([^“”„"]*)[”“](?=[\t;,|]|\s*$)')


class NumberedRow(NamedTuple):
    line: int
    cells: list[str]


def split_rows(place: object, lines: Iterator[str], column: str | None = None) -> Iterator[NumberedRow]:
    """Yield the rows. Given a `column` of texts, the header that names it shows the separator and cells stay exact."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    if column is None:
        lines = (CURLY_QUOTED.sub(r'\1"\2"', line) for line in lines)
    head, lines = peek(lines)
    if head and (hint := EXCEL_HINT.fullmatch(head[0])):
        next(lines)
        return _rows(place, lines, hint[1], padded=column is None, line=2)
    if column is not None and (header := find_header(head, column)):
        separator = max(SEPARATORS, key=header.count) if set(header) & set(SEPARATORS) else ONE_COLUMN
        return _rows(place, lines, separator, padded=f"{separator} " in header)
    return _rows(place, lines, max(SEPARATORS, key=lambda separator: _regular_rows(head, separator)), padded=True)


def find_header(lines: Iterable[str], column: str) -> str | None:
    """Return the first line that has a cell with this name."""
    cell = re.compile(rf'(^|[{SEPARATORS}])[^\S\t]*"?\s*{re.escape(column)}\s*"?\s*($|[{SEPARATORS}])', re.IGNORECASE)
    return next((line for line in lines if cell.search(line[:10_000])), None)


def _regular_rows(lines: list[str], separator: str) -> int:
    """Count the rows of the commonest width above one."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if len(cells) > 1 and not cells[0].startswith("# "):
                widths[len(cells)] += 1
    return max(widths.values(), default=0)


def _rows(place: object, lines: Iterator[str], separator: str, padded: bool, line: int = 1) -> Iterator[NumberedRow]:
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> str:
        taken.append(returned.popleft() if returned else next(lines))
        return taken[-1]

    while True:
        try:
            # Strict, or an unclosed quote would swallow the rows after it.
            for cells in csv.reader(iter(take, None), delimiter=separator, skipinitialspace=padded, strict=True):
                yield NumberedRow(line, cells)
                line += len(taken)
                taken.clear()
            return
        except csv.Error:
            if separator not in ("\t", ONE_COLUMN):
                raise SnowballError(
                    f"{place}, line {line}: the quotes do not pair up in {taken[0][:80].strip()!r}. "
                    'Put the whole cell in quotes, and write each quote inside it twice ("").'
                ) from None
        # Many programs write TSV with no quoting at all, so this quote is part of the text.
        yield NumberedRow(line, taken[0].rstrip("\r\n").split(separator))
        line += 1
        returned.extendleft(reversed(taken[1:]))
        taken.clear()


WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")


def read_sheets(path: Path, as_shown: bool = False) -> Iterator[tuple[str, list[NumberedRow]]]:
    """Yield the name and the rows of each visible sheet that holds something. Cells `as_shown` take longer."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_expansion(path, sum(member.file_size for member in archive.infolist()))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            shown = _shown_cells(data) if as_shown and suffix_of(path) != ".ods" else {}
            for name in (one.name for one in workbook.sheets_metadata if one.visible == SheetVisibleEnum.Visible):
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.start is not None:
                    rows = [
                        NumberedRow(
                            line,
                            [
                                shown.get((name, line, n)) or cell_text(cell)
                                for n, cell in enumerate(cells, sheet.start[1] + 1)
                            ],
                        )
                        for line, cells in enumerate(sheet.to_python(), sheet.start[0] + 1)
                    ]
                    yield name, rows
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeDecodeError) as error:
        raise SnowballError(
            f"{path} cannot be opened as a workbook ({error}). Save it again as xlsx with no password, or as CSV UTF-8."
        ) from None


def _shown_cells(data: bytes) -> dict[tuple[str, int, int], str]:
    """Excel stores 12% as 0.12, $5 as 5 and March 1998 as its first day. Only the format says what was typed."""
    from openpyxl import load_workbook

    shown = {}
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as workbook:
        for sheet in workbook.worksheets:
            for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value is not None):
                if text := _as_typed(cell.value, cell.number_format.partition(";")[0].lower()):
                    shown[sheet.title, cell.row, cell.column] = text
    return shown


def _as_typed(value: object, form: str) -> str:
    if isinstance(value, date) and "d" not in form:
        return f"{value:%B %Y}" if "m" in form else str(value.year)
    if isinstance(value, int | float) and "%" in form:
        return f"{value * 100:.12g}%"
    # In a format, "[$" begins a currency or a locale, and is no dollar sign.
    currency = next((sign for sign in form.replace("[$", "") if unicodedata.category(sign) == "Sc"), "")
    return currency + cell_text(value) if currency and isinstance(value, int | float) else ""


def cell_text(value: object) -> str:
    """Write a value as it was typed: 1998, not 1998.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


# Text that already looks defused gets another apostrophe, so that reading gives back exactly what was written.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-+=@])")


def defuse(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def restore(cell: str) -> str:
    """Undo `defuse`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
