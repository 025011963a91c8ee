"""Find the abbreviations that a text defines in lower case, and that therefore name nothing."""

import re
from collections.abc import Iterator

from ..language.spelling import one_line

# Two letters are too often something else's initials as well.
_BRACKETED = re.compile(r"\(([A-Z]{3,6})s?\)")
_REACH = 150  # characters that surely hold the words


def common_terms(text: str) -> Iterator[str]:
    """Yield "rom" and "read only memory" for a plain text that has "read-only memory (ROM)"."""
    for found in _BRACKETED.finditer(text):
        before = one_line(text[max(found.start() - _REACH, 0) : found.start()])
        words = before.replace("-", " ").split()[-len(found[1]) :]
        if "".join(word[0] for word in words) == found[1].lower():
            yield from (found[1].lower(), " ".join(words))
