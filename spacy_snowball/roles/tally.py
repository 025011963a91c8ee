"""Count what each pattern extracts from a corpus."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats
from .lexicon import Lexicon
from .linear import feature_matrix
from .patterns import Pattern
from .phrases import Parsed


class Tally:
    """The phrases of a corpus against their patterns. Every sum has one entry for each of `patterns`."""

    def __init__(self, documents: Sequence[Parsed], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.phrases = [phrase for parsed in documents for phrase in parsed.phrases]
        self.document = np.repeat(np.arange(len(documents)), [len(parsed.phrases) for parsed in documents])
        rows = [lexicon.of(phrase) for phrase in self.phrases]
        self.memberships = np.array(rows).reshape(-1, len(lexicon.classes))  # (phrases, classes)

        by_text: dict[str, Pattern] = {}
        self._by_pattern, _ = feature_matrix(
            [by_text.setdefault(pattern.text, pattern).text for pattern in phrase.patterns] for phrase in self.phrases
        )
        self.patterns = list(by_text.values())
        self._by_frame, frames = feature_matrix(
            dict.fromkeys((pattern.frame for pattern in phrase.patterns), 1.0) for phrase in self.phrases
        )
        numbers = {frame: number for number, frame in enumerate(frames)}
        self._frame = np.array([numbers[pattern.frame] for pattern in self.patterns], dtype=int)

    def membership(self, name: str) -> Floats:
        """Return how far each phrase belongs to a class."""
        return self.memberships[:, self.lexicon.classes.index(name)]

    def own(self, values: Floats | Bools | float = 1.0) -> Floats:
        """Sum a value for each phrase over each pattern's extractions."""
        return self._by_pattern.T @ np.broadcast_to(values, len(self.phrases))

    def pooled(self, values: Floats | Bools | float = 1.0) -> Floats:
        """Sum over the extractions of each pattern's whole frame: "was hired" learns from "hires" too."""
        return (self._by_frame.T @ np.broadcast_to(values, len(self.phrases)))[self._frame]
