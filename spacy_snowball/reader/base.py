"""What every reader does, and the store that spares it from answering twice."""

import hashlib
import json
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..errors import SnowballError
from ..execution.cache import Cache

VERDICTS = "verdicts.sqlite"


class ReaderQuestion(NamedTuple):
    passage: str
    claim: str


Keep = Callable[[ReaderQuestion, float], None]


class Reader(ABC):
    """A verdict is the log-odds that the passage states the claim."""

    name: str
    identity: str  # changes whenever the verdicts could

    def __init__(self, cache: Path) -> None:
        self._cache = cache

    @abstractmethod
    def check(self) -> None:
        """Fail now if reading would fail later. None of the user's text is needed for that."""

    @abstractmethod
    def _read(self, questions: Sequence[ReaderQuestion], keep: Keep) -> None:
        """Call `keep` with each verdict as soon as it is in, from any thread."""

    def describe(self) -> str:
        return self.name

    def ask(self, questions: Sequence[ReaderQuestion]) -> Floats:
        """Return the verdicts, with NaN where there is none. Each is stored at once, to outlast an interruption."""
        path, lock = Cache(self._cache).folder / "entries" / VERDICTS, Lock()
        try:
            with closing(sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)) as store:
                store.executescript(
                    "pragma synchronous = off; create table if not exists verdicts (key blob primary key, verdict real)"
                )

                def stored(question: ReaderQuestion) -> float:
                    found = store.execute("select verdict from verdicts where key = ?", [self._key(question)])
                    return (found.fetchone() or [np.nan])[0]

                def keep(question: ReaderQuestion, verdict: float) -> None:
                    with lock:
                        store.execute("replace into verdicts values (?, ?)", [self._key(question), verdict])

                if new := [question for question in dict.fromkeys(questions) if np.isnan(stored(question))]:
                    self._read(new, keep)
                return np.array(list(map(stored, questions)), dtype=float)
        except sqlite3.DatabaseError as error:
            raise SnowballError(f"The stored verdicts cannot be used ({error}). Move {path} away.") from error

    def _key(self, question: ReaderQuestion) -> bytes:
        return hashlib.sha256(json.dumps([self.identity, *question]).encode()).digest()[:16]
