"""What can be an argument."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from .labels import NOUN_PHRASE
from .terms import TermLists


@dataclass(frozen=True, slots=True, kw_only=True)
class Sources:
    """Entities (or the spans of a group), noun phrases, and the entries of lists."""

    entities: bool = True
    span_group: str = ""
    noun_phrases: bool = False
    terms: TermLists = ()

    def for_labels(self, labels: Collection[str]) -> Self:
        """Use just the sources that these labels need."""
        others = set(labels) - {NOUN_PHRASE} - {label for label, _ in self.terms}
        return replace(self, entities=bool(others), noun_phrases=NOUN_PHRASE in labels)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return replace(cls(**data), terms=tuple((label, tuple(listed)) for label, listed in data["terms"]))
