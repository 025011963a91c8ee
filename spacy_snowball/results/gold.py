"""A table of true rows, and which of them a name or a row stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..language.lexicon import Lexicon
from ..mentions.identity import identity
from ..mentions.labels import PLACE
from .whirl import MIN_SIMILARITY, Whirl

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
        is_place = key in self._lexicon.gazetteer.places
        similar = {} if is_place else self._whirl.similar(key, self._similarity)
        return agreeing(self._rows[max(similar, key=similar.__getitem__)]) if similar else set()

    def _key(self, name: str) -> str:
        return identity(name, PLACE, self._lexicon)  # For anything but a known place, this is the folded name.

    def _town(self, name: str) -> str:
        return self._key(name.partition(",")[0])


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
