"""Write the corpus whole or not at all, and never over a file that holds someone's work."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import SnowballError
from .journal import Journal


def journal_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.journal")


def check_output(output: Path, journal: Journal) -> None:
    if output.exists() and not (output.is_file() and journal.get(_mark(output))):
        raise SnowballError(
            f"{output} was not written by collect, or has been changed since. Move it, or give another --output."
        )


def write_records(records: Iterable[dict[str, Any]], output: Path, journal: Journal) -> int:
    """Return the number of records. If there is none, an earlier output stays."""
    part = output.with_name(f".{output.name}.part")
    count = 0
    try:
        with part.open("w", encoding="utf-8", newline="\n") as file:
            for record in records:
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
                count += 1
        if count:
            journal.put(_mark(part), True)
            part.replace(output)
    finally:
        part.unlink(missing_ok=True)
    return count


def _mark(path: Path) -> str:
    with path.open("rb") as file:
        return f"output {hashlib.file_digest(file, 'sha256').hexdigest()}"
