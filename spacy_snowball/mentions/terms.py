"""Find the entries of a user's list of terms, for fields that have no recogniser."""

from collections.abc import Iterator, Mapping
from functools import cache

import regex

from ..corpus.document import Entity
from ..language.spelling import composed, plain

_WORD = regex.compile(r"[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|[^\s\0]")

# Each label with its terms.
TermLists = tuple[tuple[str, tuple[str, ...]], ...]


def find_terms(text: str, lists: TermLists) -> Iterator[Entity]:
    """Yield the longest match at each place in a plain text, whatever its case or line breaks."""
    labels = _labels_by_prefix(lists)
    words = list(_WORD.finditer(text))
    first = 0
    while first < len(words):
        prefix: tuple[str, ...] = ()
        longest = None
        for last in range(first, len(words)):
            prefix += (composed(words[last][0]).lower(),)
            if prefix not in labels:
                break
            longest = (last, labels[prefix]) if labels[prefix] else longest
        if longest:
            yield Entity(words[first].start(), words[longest[0]].end(), longest[1])
        first = longest[0] + 1 if longest else first + 1


@cache
def _labels_by_prefix(lists: TermLists) -> Mapping[tuple[str, ...], str]:
    """Map each whole term to its label, and each mere beginning of one to an empty string."""
    labels: dict[tuple[str, ...], str] = {}
    for label, listed in lists:
        for term in listed:
            words = tuple(_WORD.findall(composed(plain(term)).lower()))
            labels |= {words[:n]: "" for n in range(1, len(words)) if words[:n] not in labels}
            labels[words] = label
    return labels
