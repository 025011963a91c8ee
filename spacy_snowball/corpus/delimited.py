"""Split CSV and its kin into cells, finding the separator."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import SnowballError
from .files import MAX_LINE_CHARACTERS, peek

# In the order that settles a tie: names often hold commas, and lists of variants hold bars.
SEPARATORS = "\t;,|"
ONE_COLUMN = "\x1f"
EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?\s*', re.IGNORECASE)
CURLY_QUOTED = re.compile(r'(^|[\t;,|] ?)[“„]([^“”„"]*)[”“](?=[\t;,|]|\s*$)')


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_rows(place: object, lines: Iterator[str], column: str | None = None) -> Iterator[Row]:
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


def _rows(place: object, lines: Iterator[str], separator: str, padded: bool, line: int = 1) -> Iterator[Row]:
    taken: list[str] = []
    returned: deque[str] = deque()

    def take() -> str:
        taken.append(returned.popleft() if returned else next(lines))
        return taken[-1]

    while True:
        try:
            # Strict, or an unclosed quote would swallow the rows after it.
            for cells in csv.reader(iter(take, None), delimiter=separator, skipinitialspace=padded, strict=True):
                yield Row(line, cells)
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
        yield Row(line, taken[0].rstrip("\r\n").split(separator))
        line += 1
        returned.extendleft(reversed(taken[1:]))
        taken.clear()
