"""A table of true rows, and which of them a name or a row stands for."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..corpus.examples import read_examples
from ..entities.mentions import PLACE
from ..entities.normalize import VALUE_PREFIX, normalizer
from ..entities.values import DATE
from ..errors import SnowballError
from ..lang.lexicon import Lexicon
from ..result import Row

MIN_SIMILARITY = 0.8
TOLERANCE = 1e-9


class Whirl:
    """Names as unit vectors over their `words`, weighted (1 + ln tf) ln(N / df). An unseen word has df 1."""

    def __init__(self, names: Iterable[str], words: Callable[[str], Iterable[str]] = str.split) -> None:
        distinct = dict.fromkeys(names)
        self._words, self._size = words, len(distinct)
        self._names_with: dict[str, list[str]] = defaultdict(list)
        for name in distinct:
            for word in set(words(name)):
                self._names_with[word].append(name)
        self._vectors = {name: self._vector(name) for name in distinct}

    def similar(self, name: str, least: float = MIN_SIMILARITY) -> dict[str, float]:
        """Return the names whose cosine with this one is at least `least`, which must be above 0."""
        if not any(word in self._names_with for word in self._words(name)):
            return {}
        vector, least = self._vector(name), least - TOLERANCE
        # A name that lacks all the heaviest words cannot reach `least`, so common words are never looked up.
        others: set[str] = set()
        remaining = 1.0
        for word in sorted(vector, key=vector.__getitem__, reverse=True):
            if remaining < least**2:
                break
            others.update(self._names_with.get(word, ()))
            remaining -= vector[word] ** 2
        cosines = {
            other: sum(weight * self._vectors[other].get(word, 0) for word, weight in vector.items())
            for other in sorted(others)
        }
        return {other: cosine for other, cosine in cosines.items() if cosine >= least}

    def _vector(self, name: str) -> dict[str, float]:
        weights = {
            word: (1 + math.log(count)) * math.log(self._size / (len(self._names_with.get(word, ())) or 1))
            for word, count in Counter(self._words(name)).items()
        }
        length = math.hypot(*weights.values())
        return {word: weight / length for word, weight in weights.items() if weight}


_WORD = re.compile(r"\w+")


class GoldColumn:
    """The names in one column. `keys` holds, for each row, what the spellings of its name share."""

    def __init__(self, names: Sequence[str], lexicon: Lexicon, similarity: float) -> None:
        self._lexicon, self._similarity = lexicon, similarity
        self.keys = [self._key(name) for name in names]
        self._rows: dict[str, set[int]] = defaultdict(set)
        self._rows_by_town: dict[str, set[int]] = defaultdict(set)
        for row, (name, key) in enumerate(zip(names, self.keys, strict=True)):
            self._rows[key].add(row)
            self._rows_by_town[self._town(name)].add(row)
        self._whirl = Whirl(self._rows, lambda key: map(lexicon.stem, _WORD.findall(key)))
        self._has_region = ["," in name for name in names]
        self._found: dict[str, frozenset[int]] = {}

    def find(self, name: str) -> frozenset[int]:
        """Return the rows that have this name."""
        if name not in self._found:
            self._found[name] = frozenset(self._find(name))
        return self._found[name]

    def _find(self, name: str) -> set[int]:
        def agreeing(rows: Iterable[int]) -> set[int]:
            # "Portland" is either town, but "Portland, Maine" is not "Portland, Ore.".
            return {row for row in rows if not ("," in name and self._has_region[row])}

        key = self._key(name)
        town = self._town(name) if "," in name else key
        if rows := self._rows.get(key, set()) | agreeing(self._rows_by_town.get(town, ())):
            return rows
        # A well-known place is itself: "New Mexico" is not "Mexico", nor "India" a firm called "Oil India".
        # So is a number: "$1.7 billion" is not like "$17 billion".
        is_exact = key in self._lexicon.gazetteer.places or key.startswith(VALUE_PREFIX) or any(map(str.isdigit, key))
        similar = {} if is_exact else self._whirl.similar(key, self._similarity)
        return agreeing(self._rows[max(similar, key=similar.__getitem__)]) if similar else set()

    def _key(self, name: str) -> str:
        if (key := normalizer(DATE, self._lexicon).key(name)).startswith(VALUE_PREFIX):
            return key
        return normalizer(PLACE, self._lexicon).key(name)  # For anything but a known place, this is the folded name.

    def _town(self, name: str) -> str:
        return key if (key := self._key(name)).startswith(VALUE_PREFIX) else self._key(name.partition(",")[0])


class Gold:
    """True rows. Names match if they fold alike, or else if one is the other's best match in Whirl."""

    def __init__(self, rows: Sequence[Sequence[str]], lexicon: Lexicon, similarity: float = MIN_SIMILARITY) -> None:
        self.lexicon = lexicon
        self.columns = [GoldColumn(names, lexicon, similarity) for names in zip(*rows, strict=True)]
        # Rows that differ only in spelling are one fact.
        self.facts = list(zip(*(column.keys for column in self.columns), strict=True))

    def find(self, cells: Sequence[str]) -> set[tuple[str, ...]]:
        """Return the facts that a row states."""
        rows = frozenset.intersection(*(column.find(cell) for column, cell in zip(self.columns, cells, strict=True)))
        return {self.facts[row] for row in rows}


def read_gold_rows(path: Path, columns: Sequence[str], rows: Sequence[Row] = ()) -> Sequence[Sequence[str]]:
    """Return the gold in a table's columns: by name if the gold has them all, or else by position."""
    gold = read_examples(path)
    if by_name := gold.in_order_of(columns):
        return by_name
    theirs = [name.casefold() for name in gold.columns]
    if len(theirs) != len(columns):
        raise SnowballError(
            f"{path} has the columns {list(gold.columns)}, but the table has {list(columns)}. "
            "Give the gold the same header."
        )
    is_headless = gold.header_may_be_a_row and any(cell.casefold() in theirs for row in rows for cell in row.cells)
    return gold.with_header_as_row().rows if is_headless else gold.rows
