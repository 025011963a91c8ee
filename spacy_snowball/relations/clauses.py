"""Read the grammar of the terms between two arguments: lists, asides, and whether the clause asserts anything."""

from collections.abc import Sequence
from itertools import pairwise

from ..lang.lexicon import Lexicon

# The arguments are in one sentence, but its grammar pairs each of them with something else.
DETACHED = "detached"
NEVER_EVIDENCE = frozenset({"negated", DETACHED})
# A list goes on within this many terms: ", and <ORG>".
NEXT_ITEM = 3
# "Respectively" pairs lists of up to this many terms, and comes this soon after an argument.
LONGEST_LIST, RESPECTIVELY_WITHIN = 30, 10


def core(middle: list[str], first: str, last: str, lexicon: Lexicon) -> tuple[list[str], bool]:
    """Return the terms that link two arguments, and whether either is one of a list.

    `first` and `last` are the terms, such as `<ORG>`, that the arguments' like would have.
    """
    if "(" in middle or '"' in middle:
        middle = _without_brackets(middle)
    start = _list_length(middle, first, lexicon) if first in middle[:NEXT_ITEM] else 0
    end = len(middle) - (_list_length(middle[::-1], last, lexicon, leads=True) if last in middle[-NEXT_ITEM:] else 0)
    if start >= end:
        return middle[-1:], bool(middle)
    linking = middle[start:end]
    return _without_aside(linking, first, lexicon) if linking[0] == "," else linking, end - start < len(middle)


def stance(before: Sequence[str], linking: Sequence[str], after: Sequence[str], lexicon: Lexicon) -> str:
    """Return how a statement is hedged. Only the last clause between the arguments, and their neighbours, count."""
    if len(linking) > 1 and linking[0] == "," and linking[1] in lexicon.auxiliaries:
        return DETACHED  # "A, which owns B, is based in C" says nothing of B.
    clause = _last_clause(linking, lexicon)
    pairs = list(map(" ".join, pairwise(clause)))
    idle = {n + step for n, pair in enumerate(pairs) if pair in lexicon.false_cues for step in (0, 1)}
    for cue in (*pairs, *(term for n, term in enumerate(clause) if n not in idle)):
        if cue in lexicon.stances:
            return lexicon.stances[cue]
    previous = [term for term in before if term != "-"][-1:]
    return lexicon.stances_before.get("".join(previous)) or lexicon.stances_after.get("".join(after[:1]), "")


def paired_respectively(terms: Sequence[str], first: int, last: int, lexicon: Lexicon) -> bool | None:
    """Do the names at two positions have the same place in their lists? None, unless "respectively" pairs the lists."""
    if lexicon.respectively.isdisjoint(terms[last + 1 : last + 1 + RESPECTIVELY_WITHIN]):
        return None
    (one, length), (other, other_length) = (_place_in_list(terms, position, lexicon) for position in (first, last))
    return one == other if length == other_length > 1 else None


def _place_in_list(terms: Sequence[str], position: int, lexicon: Lexicon) -> tuple[int, int]:
    """Return how many of its like are listed before the name at `position`, and how many there are in all."""
    item = terms[position]
    sides = terms[max(position - LONGEST_LIST, 0) : position][::-1], terms[position + 1 : position + LONGEST_LIST]
    before, after = (side[: _list_length(side, item, lexicon, leads=True)].count(item) for side in sides)
    return before, before + 1 + after


def _last_clause(terms: Sequence[str], lexicon: Lexicon) -> Sequence[str]:
    start = end = len(terms) - (terms[-1:] == [","])
    while start and terms[start - 1] not in (",", ";") and terms[start - 1] not in lexicon.contrasts:
        start -= 1
    return terms[start:end]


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
