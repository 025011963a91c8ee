"""Cross actors with actions."""

from collections.abc import Sequence
from itertools import product

from ..errors import SnowballError


def cross(actors: Sequence[str], actions: Sequence[str]) -> list[str]:
    """Return a query for each pair, such as '"Red Cross" "flew in"'. One list alone gives a query for each term."""
    lists = [list(dict.fromkeys(map(_phrase, terms))) for terms in (actors, actions) if terms]
    return [" ".join(phrases) for phrases in product(*lists)] if lists else []


def _phrase(term: str) -> str:
    """Quote a term so that both FTS5 and a search engine take all of it as words, and none as an operator."""
    if not any(map(str.isalnum, term)):
        raise SnowballError(f"The term {term!r} has no letter or digit to search for. Remove it.")
    return '"' + " ".join(term.replace('"', " ").replace("\0", " ").split()) + '"'
