"""The words around a candidate's arguments."""

from typing import NamedTuple

SIDE_TERMS = 3
LISTED, REFERRING = "listed", "referring"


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
    # How the arguments stand: LISTED among others, or REFERRING back to a name.
    traits: str = ""


def slot(argument: int) -> str:
    """Return the term that stands for an argument in a pattern: `[1]` for the first."""
    return f"[{argument + 1}]"


def describe(order: tuple[int, ...], left: str, middle: str, right: str) -> str:
    """Return a pattern as a person would read it, such as `[1] , based in [2]`."""
    return " ".join(filter(None, (left, slot(order[0]), middle, slot(order[-1]), right)))
