"""A text as the user gave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Entity(NamedTuple):
    """A labelled stretch of a text, in characters."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Document:
    """One text. `spans` is None where the user marked no entities, and `fields` holds the record's other keys."""

    id: str
    text: str
    spans: tuple[Entity, ...] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
