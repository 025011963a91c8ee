"""Cut plain text into sentences, with no model."""

import re
from collections.abc import Iterable

from ..corpus.records import Entity
from .lexicon import Lexicon
from .text import composed

# A single line break ends nothing, so hard-wrapped text reads as unwrapped.
_BREAK = re.compile(r"""[.!?]["')\]]*\s+(?=["'(<]*([\w\u0300-\u036f]+\.?)?)|\n *\n\s*|[。！？]\s*""")
_INDENT = re.compile(r"\n +(?=[A-Z])")
_FLUSH_WRAP, _INDENTED_WRAP = re.compile(r"\n[a-z]"), re.compile(r"\n +[a-z]")
_NO_WORDS = re.compile(r"\W*+")
LONGEST_ABBREVIATION = 10


def sentence_starts(text: str, lexicon: Lexicon, entities: Iterable[Entity] = ()) -> list[int]:
    """Return where each sentence starts, and last of all the text's length. No entity is cut in two."""
    starts = [0, *(found.end() for found in _BREAK.finditer(text) if _ends_sentence(text, found, lexicon))]
    # Where wrapped lines start at the margin, and only there, an indented one starts a paragraph or a table's row.
    if "\n " in text and _FLUSH_WRAP.search(text) and not _INDENTED_WRAP.search(text):
        starts = sorted({*starts, *(found.end() for found in _INDENT.finditer(text))})
    inside = {offset for start, end, _ in (entities if starts[1:] else ()) for offset in range(start + 1, end)}
    return [*(start for start in starts if start not in inside and start < len(text)), len(text)]


def opens_sentence(text: str, sentence_start: int, offset: int) -> bool:
    return _NO_WORDS.fullmatch(text, sentence_start, offset) is not None


def _ends_sentence(text: str, found: re.Match[str], lexicon: Lexicon) -> bool:
    mark, following = found[0][0], found[1] or ""
    if mark not in ".!?" or found[0].count("\n") > 1:
        return True
    if mark != ".":
        return not following.islower()
    word, next_word = _word_before(text, found.start()), following.lower().rstrip(".")
    bare, places = word.replace(".", ""), lexicon.gazetteer.places
    if bare in lexicon.legal_forms or bare in lexicon.gazetteer.abbreviations:
        is_country = bare in places and not places[bare].within  # "U.S." leads many names.
        if not is_country:
            sequels = (lexicon.titles, lexicon.title_modifiers, lexicon.legal_forms, lexicon.calendar)
            return following[:1].isupper() and not any(next_word in words for words in sequels)
    elif bare.isdigit():
        return not (len(bare) <= len("31") and next_word in lexicon.calendar)  # "am 3. Mai"
    elif bare not in lexicon.abbreviations and not _is_initials(word):
        return True
    return following[:1].isupper() and following.lower() in lexicon.function_words


def _word_before(text: str, end: int) -> str:
    before = text[max(end - LONGEST_ABBREVIATION, 0) : end]
    return composed(before.rpartition(" ")[2].rpartition("\n")[2].rpartition("-")[2].lstrip("(<\"'").lower())


def _is_initials(word: str) -> bool:
    """Is this "j", "j.p" or "ph.d", whose last full stop has been cut off?"""
    return word.replace(".", "").isalpha() and (len(word) == 1 or "." in word[-3:])
