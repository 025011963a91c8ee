"""A stretch of text that refers to something."""

from typing import NamedTuple


class Mention(NamedTuple):
    """`name` is what it stands for: the full name behind a surname or "the company", or else its own words."""

    start: int
    end: int
    label: str
    name: str
    # A common noun that points back at a name.
    refers: bool = False
