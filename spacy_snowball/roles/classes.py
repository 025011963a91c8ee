"""Read the classes file: a few example words for each role, and for each class that only distracts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..corpus.tables import read_rows
from ..errors import SnowballError
from .marks import truth

EXAMPLE = "class,extract,words\nproduct,yes,toys helmets heaters\nmaker,no,company manufacturer importer"


@dataclass(frozen=True, slots=True)
class Classes:
    """Example nouns or entity types for each class. Those in `roles` are to be filled."""

    words: Mapping[str, Sequence[str]]
    roles: Sequence[str]

    def __post_init__(self) -> None:
        if not self.roles:
            raise SnowballError(f"None of the classes {list(self.words)} is a role. Put yes under `extract` for one.")
        for name in (*self.roles, *self.words):
            if not self.words.get(name) or isinstance(self.words[name], str):
                raise SnowballError(f"The class {name!r} has no list of example words. Give it about ten nouns.")


def read_classes(path: Path) -> Classes:
    """Without an `extract` column every class is a role. A class may take several rows, and its words several cells."""
    header, *rows = read_rows(path) or [[]]
    header = [cell.lower() for cell in header]
    if not {"class", "words"} <= set(header):
        raise SnowballError(f"{path} needs the columns class and words, but has {header}. For example:\n{EXAMPLE}")
    word_columns = [n for n in range(header.index("words"), len(header)) if header[n] in ("words", "")]
    words: dict[str, list[str]] = {}
    extracted: dict[str, bool] = {}
    for row in rows:
        name = row[header.index("class")]
        mark = row[header.index("extract")] if "extract" in header else "yes"
        if not name:
            raise SnowballError(f"{path}: the row {row} names no class. Fill in its first cell.")
        if (extract := truth(mark)) is None or extracted.setdefault(name, extract) != extract:
            raise SnowballError(f"{path}: `extract` is {mark!r} for {name!r}. Give each class either yes or no.")
        words.setdefault(name, []).extend(word for n in word_columns for word in re.findall(r"[^\s,;|]+", row[n]))
    return Classes(words, [name for name in words if extracted[name]])
