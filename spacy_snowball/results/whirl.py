"""Match names by their rare words, after Whirl (Cohen 1998)."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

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
