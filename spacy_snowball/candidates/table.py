"""The table of candidates, on which all learning runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..arrays import Ints
from .context import Context


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidates:
    """Each candidate is one statement that might be made: a fact (a tuple of entities) in a context.

    A statement that is printed many times stands once, so reprints add no evidence.
    """

    contexts: Sequence[Context]  # distinct
    facts: Ints  # (facts, arguments): distinct tuples of entity numbers
    context: Ints  # (candidates,): index into `contexts`
    fact: Ints  # (candidates,): index into `facts`
    document: Ints  # (candidates,): a number for the document in which each first stands
    # (pairs, 2): entity numbers of a place and one that contains it. These never conflict.
    containment: Ints
    # (candidates,): the dependency path between the arguments, or "" where the sentence was not parsed.
    paths: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.fact)
