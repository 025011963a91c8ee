"""Read the sheets of a workbook as rows of text."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from ..errors import SnowballError
from .delimited import Row
from .files import check_expansion, read_bytes

SUFFIXES = (".xlsx", ".xlsm", ".ods")


def read_sheets(path: Path) -> Iterator[tuple[str, list[Row]]]:
    """Yield the name and the rows of each sheet that holds something."""
    from python_calamine import CalamineError, CalamineWorkbook

    data = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_expansion(path, sum(member.file_size for member in archive.infolist()))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.start is not None:
                    rows = enumerate(sheet.to_python(), sheet.start[0] + 1)
                    yield name, [Row(line, [cell_text(cell) for cell in cells]) for line, cells in rows]
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeDecodeError) as error:
        raise SnowballError(
            f"{path} cannot be opened as a workbook ({error}). Save it again as xlsx with no password, or as CSV UTF-8."
        ) from None


def cell_text(value: object) -> str:
    """Write a value as it was typed: 1998, not 1998.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
