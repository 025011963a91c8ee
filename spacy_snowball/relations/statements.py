"""The table of statements on which all learning runs: tuples of entities, with the words around them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..entities.mentions import NOUN_PHRASE
from ..errors import SnowballError
from ..lang.lexicon import Lexicon
from ..lang.text import BLANK

MAX_GAP = 30
MAX_GAP_OF_NOUN_PHRASES = 8


@dataclass(frozen=True, slots=True)
class Schema:
    """The entity labels that each argument may have. If `symmetric`, a pair is the same either way round."""

    types: tuple[tuple[str, ...], ...]
    symmetric: bool = False

    def __post_init__(self) -> None:
        if len(self.types) < 2 or not all(labels and all(labels) for labels in self.types):
            raise SnowballError(f"Name a label for each of two or more arguments, as in ORG,GPE|LOC; not {self}.")

    @classmethod
    def parse(cls, text: str) -> "Schema":
        """Read `ORG,GPE|LOC`."""
        return cls(tuple(tuple(label.strip() for label in labels.split("|")) for labels in text.split(",")))

    def either_way_round(self) -> "Schema":
        if len(self.types) != 2:
            raise SnowballError(f"--symmetric is for pairs, but the seeds have {len(self.types)} columns.")
        return Schema((tuple(dict.fromkeys(self.types[0] + self.types[1])),) * 2, symmetric=True)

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
    def has_two_ways(self) -> bool:
        """Could a pair's reverse be a candidate too, and mean something else?"""
        return len(self.types) == 2 and not self.symmetric and not set(self.types[0]).isdisjoint(self.types[1])

    @property
    def only_noun_phrases(self) -> bool:
        return self.types == ((NOUN_PHRASE,), (NOUN_PHRASE,))


SIDE_TERMS = 3
# Inputs that a learner may need: the dependency paths, and the patterns that several statements share.
PATHS, PATTERNS = "paths", "patterns"
REFERRING = "referring"
# The patterns have learned from the verdict, so beside it they do not count in full.
BESIDE_A_VERDICT = 0.75


class Context(NamedTuple):
    """Lower-case terms joined by single spaces. Any other name stands as its label, such as `<ORG>`.

    `order` lists the arguments as the sentence has them: (1, 0) where the second comes first. `left` and `right`
    hold up to `SIDE_TERMS` terms. With more than two arguments, the inner ones stand in `middle` as `[2]`.
    """

    order: tuple[int, ...]
    left: str
    middle: str
    right: str
    # What remains of `middle` without list items and asides; see `candidates.clauses`.
    core: str = ""
    # "negated", "former", "planned" or "hypothetical", or empty for a plain statement.
    stance: str = ""
    # REFERRING if an argument points back at a name.
    traits: str = ""


class Contexts(Sequence[Context]):
    """Holds each context as one string, to save memory. The strings sort as the contexts do."""

    def __init__(self, packed: Sequence[str]) -> None:
        self.packed = packed

    @staticmethod
    def pack(order: Iterable[int], *texts: str) -> str:
        return BLANK.join((",".join(map(str, order)), *texts))

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, n: Any) -> Any:
        return Contexts(self.packed[n]) if isinstance(n, slice) else _unpacked(self.packed[n])

    def __iter__(self) -> Iterator[Context]:
        return map(_unpacked, self.packed)


def _unpacked(packed: str) -> Context:
    fields: list[Any] = packed.split(BLANK)
    fields[0] = _order(fields[0])
    return Context._make(fields)


@cache
def _order(packed: str) -> tuple[int, ...]:
    return tuple(map(int, packed.split(",")))


def slot(argument: int) -> str:
    """Return the term that stands for an argument in a pattern: `[1]` for the first."""
    return f"[{argument + 1}]"


def describe(order: tuple[int, ...], left: str, middle: str, right: str) -> str:
    """Return a pattern as a person would read it, such as `[1] , based in [2]`."""
    return " ".join(filter(None, (left, slot(order[0]), middle, slot(order[-1]), right)))


class Verdicts(NamedTuple):
    """A reader's word, in log-odds. The arrays are (statements,)."""

    said: Floats  # NaN where it has said nothing
    misfit: Floats  # 0, or less where it found, here or elsewhere, that a name is not of its column's kind
    words: Sequence[str] = ()  # of the meaning

    def joined(self, log_odds: Floats) -> Floats:
        """Return the patterns' log-odds with the verdicts."""
        return np.where(np.isnan(self.said), log_odds + self.misfit, self.said + BESIDE_A_VERDICT * log_odds)


@dataclass(frozen=True, slots=True, kw_only=True)
class Statements:
    """A statement is a fact (a tuple of entities) in a context.

    A statement that is printed many times stands once, so reprints add no evidence.
    """

    schema: Schema
    lexicon: Lexicon
    contexts: Contexts  # distinct
    facts: Ints  # (facts, arguments): distinct tuples of entity numbers
    context: Ints  # (statements,): index into `contexts`
    fact: Ints  # (statements,): index into `facts`
    document: Ints  # (statements,): a number for the document in which each first stands
    # (pairs, 2): entity numbers of a place and one that contains it. These never conflict.
    containment: Ints
    names: Sequence[str] = ()  # by entity number: what its spellings share
    # (statements,): the dependency path between the arguments, or "" where the sentence was not parsed.
    paths: Sequence[str] = ()
    verdicts: Verdicts | None = None
    # A (statements, patterns) matrix and its patterns, if the run has fetched them.
    patterns: tuple[csr_array, list[str]] | None = None

    def __len__(self) -> int:
        return len(self.fact)
