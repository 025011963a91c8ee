"""Read the grammar of the terms between two arguments: lists, asides, and whether the clause asserts anything."""

from collections.abc import Sequence
from itertools import pairwise

from ..language.lexicon import Lexicon

# The arguments are in one sentence, but its grammar pairs each of them with something else.
DETACHED = "detached"
NEVER_EVIDENCE = frozenset({"negated", DETACHED})


def core(middle: list[str], first: str, last: str, lexicon: Lexicon) -> tuple[list[str], bool]:
    """Return the terms that link two arguments, and whether either is one of a list.

    `first` and `last` are the terms, such as `<ORG>`, that the arguments' like would have.
    """
    if "(" in middle or '"' in middle:
        middle = _without_brackets(middle)
    start = _list_length(middle, first, lexicon) if first in middle[:3] else 0
    end = len(middle) - (_list_length(middle[::-1], last, lexicon, leads=True) if last in middle[-3:] else 0)
    if start >= end:
        return middle[-1:], bool(middle)
    linking = middle[start:end]
    return _without_aside(linking, first, lexicon) if linking[0] == "," else linking, end - start < len(middle)


def stance(before: Sequence[str], linking: Sequence[str], after: Sequence[str], lexicon: Lexicon) -> str:
    """Return how a statement is hedged. Only the last clause between the arguments, and their neighbours, count."""
    if len(linking) > 1 and linking[0] == "," and linking[1] in lexicon.auxiliaries:
        return DETACHED  # "A, which owns B, is based in C" says nothing of B.
    end = len(linking) - (linking[-1:] == [","])
    start = end
    while start and linking[start - 1] not in (",", ";"):
        start -= 1
    clause = linking[start:end]
    for cue in (*map(" ".join, pairwise(clause)), *clause):
        if cue in lexicon.stances:
            return lexicon.stances[cue]
    previous = [term for term in before if term != "-"][-1:]
    return lexicon.stances_before.get("".join(previous)) or lexicon.stances_after.get("".join(after[:1]), "")


def place_in_list(terms: Sequence[str], position: int, lexicon: Lexicon) -> tuple[int, int]:
    """Return how many of its like are listed before the name at `position`, and how many there are in all."""
    counts = []
    for others in (terms[:position][::-1], terms[position + 1 :]):
        counts.append(others[: _list_length(others, terms[position], lexicon, leads=True)].count(terms[position]))
    return counts[0], sum(counts) + 1


def _list_length(terms: Sequence[str], item: str, lexicon: Lexicon, leads: bool = False) -> int:
    """Return how many terms go on listing items. Commas alone make a list only where it `leads` up to an argument."""
    length = closed = 0
    separators: list[str] = []
    for n, term in enumerate(terms):
        if term == "," or term in lexicon.conjunctions:
            separators.append(term)
        elif term == item and separators:
            length = n + 1
            closed = length if separators != [","] else closed
            separators = []
        else:
            break
    return length if leads else closed


def _without_brackets(terms: list[str]) -> list[str]:
    kept: list[str] = []
    opened: list[int] = []
    for term in terms:
        if term == ")" and opened:
            del kept[opened.pop() :]
        elif term != '"':
            opened += [len(kept)] if term == "(" else []
            kept.append(term)
    return kept


def _without_aside(terms: list[str], first: str, lexicon: Lexicon) -> list[str]:
    """Turn ", a maker of toys , is based in" into "is based in"."""
    if "," not in terms[2:-1] or not (terms[1] in lexicon.articles or terms[1] in lexicon.relative_pronouns):
        return terms
    end = len(terms) - 2 - terms[-2::-1].index(",")
    if terms[end + 1] in lexicon.auxiliaries:
        return terms[end + 1 :]
    # What follows may be about a name in the aside.
    return terms if first in terms[:end] else terms[end:]
