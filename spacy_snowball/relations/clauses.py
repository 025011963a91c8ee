"""Read the grammar of the terms between two arguments: lists, asides, and whether the clause asserts anything."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..lang.lexicon import Lexicon

# The arguments are in one sentence, but its grammar pairs each of them with something else.
DETACHED = "detached"
NEGATED, HYPOTHETICAL = "negated", "hypothetical"
NEVER_EVIDENCE = frozenset({NEGATED, DETACHED})
OUTER_CLAUSE = 6  # terms
# A list goes on within this many terms: ", and <ORG>".
NEXT_ITEM = 3
# "Respectively" pairs lists of up to this many terms, and comes this soon after an argument.
LONGEST_LIST, RESPECTIVELY_WITHIN = 30, 10


def core(middle: list[str], first: str, last: str, lexicon: Lexicon) -> list[str]:
    """Return the terms that link two arguments, without the other members of their lists.

    `first` and `last` are the terms, such as `<ORG>`, that the arguments' like would have.
    """
    if "(" in middle or '"' in middle:
        middle = _without_brackets(middle)
    start = _list_length(middle, first, lexicon) if first in middle[:NEXT_ITEM] else 0
    end = len(middle) - (_list_length(middle[::-1], last, lexicon, leads=True) if last in middle[-NEXT_ITEM:] else 0)
    if start >= end:
        return middle[-1:]
    linking = middle[start:end]
    return _without_aside(linking, first, lexicon) if linking[0] == "," else linking


def stance(before: Sequence[str], linking: Sequence[str], after: Sequence[str], lexicon: Lexicon) -> str:
    """Return how a statement is hedged: in the last clause between its arguments, just beside them, or from outside."""
    if len(linking) > 1 and linking[0] == "," and linking[1] in lexicon.auxiliaries:
        return DETACHED  # "A, which owns B, is based in C" says nothing of B.
    opening = _last_clause(before, lexicon) if before[-1:] != [","] else []
    # In "Once based in Oslo, Acme" the wording comes first.
    clause = opening if linking == [","] and len(opening) == len(before) else _last_clause(linking, lexicon)
    previous = before[-2:-1] if before[-1:] == ["-"] else before[-1:]
    return (
        ("" if lexicon.stance_openers.isdisjoint(clause) else next(_cues(clause, lexicon), ""))
        or lexicon.stances_before.get("".join(previous))
        or (HYPOTHETICAL if len(before) == 1 and before[0] in lexicon.inverting else "")
        or lexicon.stances_after.get("".join(after[:1]))
        # A denial does not reach into an aside: "They denied that Acme, based in Oslo, cheated."
        or (
            _outer_stance(opening, lexicon)
            if not lexicon.auxiliaries.isdisjoint(linking[:1]) or _is_verb(linking, lexicon)
            else ""
        )
    )


def _cues(clause: Sequence[str], lexicon: Lexicon) -> Iterator[str]:
    pairs = list(map(" ".join, pairwise(clause)))
    idle = {n + step for n, pair in enumerate(pairs) if pair in lexicon.false_cues for step in (0, 1)}
    cues = (*pairs, *(term for n, term in enumerate(clause) if n not in idle))
    return (lexicon.stances[cue] for cue in cues if cue in lexicon.stances)


def _is_verb(linking: Sequence[str], lexicon: Lexicon) -> bool:
    return bool(linking) and linking[0].isalpha() and linking[0] not in lexicon.function_words


def _outer_stance(opening: Sequence[str], lexicon: Lexicon) -> str:
    """Read "It is not true that", "No one doubts that" and "They asked whether", just before a clause."""
    while opening and opening[-1] in lexicon.articles:
        opening = opening[:-1]
    if not opening or not (opening[-1] in lexicon.complementizers or opening[-1] in lexicon.outer_stances):
        return ""
    outer = [term.lower() for term in opening[-OUTER_CLAUSE:]]
    found = [cue for term in outer if (cue := lexicon.outer_stances.get(term))]
    denials = found.count(NEGATED) + sum(
        lexicon.stances.get(term) == NEGATED and term not in lexicon.outer_stances for term in outer
    )
    return NEGATED if denials % 2 else next((cue for cue in found if cue != NEGATED), "")


def beside(sentence: Sequence[str], start: int, end: int, lexicon: Lexicon) -> tuple[Sequence[str], Sequence[str]]:
    """Return the terms before and after some arguments or, where one is a list's member, beyond that list."""
    before, after = sentence[max(start - LONGEST_LIST, 0) : start], sentence[end : end + LONGEST_LIST]
    if sentence[start] in before[-NEXT_ITEM:]:
        before = before[: len(before) - _list_length(before[::-1], sentence[start], lexicon, leads=True)]
    if sentence[end - 1] in after[:NEXT_ITEM]:
        after = after[_list_length(after, sentence[end - 1], lexicon) :]
    return before, after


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
    openers = lexicon.clause_openers
    if openers.isdisjoint(terms):
        return terms
    while start and terms[start - 1] not in openers:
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
