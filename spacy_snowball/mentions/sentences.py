"""Cut plain text into sentences, with no model."""

import re
from collections.abc import Iterable

from ..corpus.document import Entity
from ..language.lexicon import Lexicon

# A single line break ends nothing, so hard-wrapped text reads as unwrapped.
_BREAK = re.compile(r"""[.!?]["')\]]*\s+(?=["'(<]*(\w+\.?)?)|\n *\n\s*|[。！？]\s*""")
# An indented line starts a paragraph or a row of a table, except in a text that indents wrapped lines too.
_INDENT, _INDENTED_WRAP = re.compile(r"\n +(?=[A-Z])"), re.compile(r"\n +[a-z]")
LONGEST_ABBREVIATION = 10


def sentence_starts(text: str, lexicon: Lexicon, entities: Iterable[Entity] = ()) -> list[int]:
    """Return where each sentence starts, and last of all the text's length. No entity is cut in two."""
    starts = [0, *(found.end() for found in _BREAK.finditer(text) if _ends_sentence(text, found, lexicon))]
    if not _INDENTED_WRAP.search(text):
        starts = sorted({*starts, *(found.end() for found in _INDENT.finditer(text))})
    inside = {offset for start, end, _ in entities for offset in range(start + 1, end)}
    return [*(start for start in starts if start not in inside and start < len(text)), len(text)]


def _ends_sentence(text: str, found: re.Match[str], lexicon: Lexicon) -> bool:
    following = found[1] or ""
    if found[0][0] not in ".!?" or found[0].count("\n") > 1:
        return True
    if found[0][0] != ".":
        return not following.islower()
    before = text[max(found.start() - LONGEST_ABBREVIATION, 0) : found.start()]
    word = before.rpartition(" ")[2].rpartition("\n")[2].rpartition("-")[2].lstrip("(<\"'").lower()
    bare, next_word = word.replace(".", ""), following.lower().rstrip(".")
    if bare in lexicon.legal_forms or bare in lexicon.gazetteer.abbreviations:
        carries_on = next_word in lexicon.titles or next_word in lexicon.title_modifiers
        carries_on |= next_word in lexicon.legal_forms or next_word in lexicon.calendar
        if bare not in lexicon.gazetteer.places or lexicon.gazetteer.places[bare].within:  # "U.S." leads many names.
            return following[:1].isupper() and not carries_on
    elif not (bare in lexicon.abbreviations or (bare.isalpha() and (len(bare) == 1 or "." in word[-3:]))):
        return True
    return following[:1].isupper() and following.lower() in lexicon.function_words
