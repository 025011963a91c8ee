"""Keep a collection safe from interruption: journal each answer as it comes, and write the corpus whole."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import SnowballError


class Journal:
    """Plain values by key, in an SQLite file. Each is committed at once."""

    def __init__(self, path: Path) -> None:
        self.database = sqlite3.connect(path, isolation_level=None)
        self.database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT)")

    def get(self, key: str) -> Any:
        row = self.database.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return row and json.loads(row[0])

    def put(self, key: str, value: Any) -> None:
        self.database.execute("REPLACE INTO entries VALUES (?, ?)", (key, json.dumps(value)))

    def close(self) -> None:
        self.database.close()


def journal_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.journal")


def check_overwrite(output: Path, journal: Journal) -> None:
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
