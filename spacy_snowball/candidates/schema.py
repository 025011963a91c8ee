"""What makes a candidate."""

from dataclasses import dataclass

from ..errors import SnowballError
from ..mentions.labels import NOUN_PHRASE

MAX_GAP = 30
MAX_GAP_OF_NOUN_PHRASES = 8


@dataclass(frozen=True, slots=True)
class Schema:
    """The entity labels that each argument may have."""

    types: tuple[tuple[str, ...], ...]

    def __post_init__(self) -> None:
        if len(self.types) < 2 or not all(labels and all(labels) for labels in self.types):
            raise SnowballError(f"Name a label for each of two or more arguments, as in ORG,GPE|LOC; not {self}.")

    @classmethod
    def parse(cls, text: str) -> "Schema":
        """Read `ORG,GPE|LOC`."""
        return cls(tuple(tuple(label.strip() for label in labels.split("|")) for labels in text.split(",")))

    def __str__(self) -> str:
        return ",".join(map("|".join, self.types))

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(label for labels in self.types for label in labels)

    @property
    def max_gap(self) -> int:
        """The most terms between a candidate's first argument and its last. A name counts as one."""
        return MAX_GAP_OF_NOUN_PHRASES if self.only_noun_phrases else MAX_GAP

    @property
    def only_noun_phrases(self) -> bool:
        return self.types == ((NOUN_PHRASE,), (NOUN_PHRASE,))
