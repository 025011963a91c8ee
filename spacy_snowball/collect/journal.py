"""Remember each answer from the network as it comes, so that a run can be killed and resumed."""

import json
import sqlite3
from pathlib import Path
from typing import Any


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
