"""Cut plain text into sentences, with no model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from statistics import median
from typing import Any

from .lexicon import Lexicon
from .text import composed

# It begins with one class of characters, which the engine can skip to.
_BREAK = re.compile(
    r"""[.!?\n。！？](?:(?<=[.!?])["')\]]*\s+(?=["'(<]*([\w\u0300-\u036f]+\.?)?)|(?<=\n) *\n\s*|(?<=[。！？])\s*)"""
)
_INDENT = re.compile(r"\n +(?=[A-Z])")
_FLUSH_WRAP, _INDENTED_WRAP = re.compile(r"\n[a-z]"), re.compile(r"\n +[a-z]")
_NO_WORDS = re.compile(r"\W*+")
_LINE_WITH_CAPITAL = re.compile(r"\n *(?=([A-Z][^\s,]*|[-*•] |\d+[.)] ))")
_WRAPPED_LINE = re.compile(r"^(.+)\n *[a-z]", re.MULTILINE)
# "OSLO, May 3 (Agency) - ". A bracket with a year in it is a lifetime or the like.
_DATELINE = re.compile(r"^ *(?:[A-Z][A-Z. ]{2}[^()\n]*)?\((?![^()]*\d{3})[^()\n]+\Z", re.MULTILINE)
_DASH = re.compile(r"\) +[-—]+ +(?=[\"'A-Z])")
LONGEST_ABBREVIATION, LONGEST_DATELINE = 10, 70
# A line that stops short of this share of the text's width, with room for the next word, was ended on purpose.
FULL_LINE = 0.7


def sentence_starts(text: str, lexicon: Lexicon, entities: Iterable[Sequence[Any]] = ()) -> list[int]:
    """Return where each sentence starts, and last of all the text's length. No entity is cut in two."""
    starts = [0, *(found.end() for found in _BREAK.finditer(text) if _ends_sentence(text, found, lexicon))]
    # Where wrapped lines start at the margin, and only there, an indented one starts a paragraph or a table's row.
    if "\n " in text and _FLUSH_WRAP.search(text) and not _INDENTED_WRAP.search(text):
        starts = sorted({*starts, *(found.end() for found in _INDENT.finditer(text))})
    if "\n" in text:
        starts = sorted({*starts, *_line_starts(text, set(starts), lexicon)})
    if after_datelines := [dash.end() for dash in _DASH.finditer(text) if _ends_dateline(text, dash.start())]:
        starts = sorted({*starts, *after_datelines})
    inside = {offset for start, end, *_ in (entities if starts[1:] else ()) for offset in range(start + 1, end)}
    return [*(start for start in starts if start not in inside and start < len(text)), len(text)]


def _line_starts(text: str, starts: set[int], lexicon: Lexicon) -> Iterator[int]:
    """Yield the starts of lines that follow a heading, a byline or a list item. Other breaks only wrap the text."""
    width = None
    for found in _LINE_WITH_CAPITAL.finditer(text):
        begin = text.rfind("\n", 0, found.start()) + 1
        line, following = text[begin : found.start()].strip(), found[1]
        begin = text.index(line[:1], begin)
        if found.end() in starts or begin not in starts or not line:
            continue
        last = line.rpartition(" ")[2]
        is_unfinished = line[-1] in ",&'" or last in lexicon.function_words or last in lexicon.name_particles
        if not following.endswith(" ") and (is_unfinished or following.lower().rstrip(".") in lexicon.legal_forms):
            continue
        if width is None:
            lengths = [len(wrapped) for wrapped in _WRAPPED_LINE.findall(text)]
            # Where no line goes on in lower case, lines with no full stop are a list. Else the longest shows the width.
            is_list = text.strip().count("\n") > 1 and not text.isupper() and text.rstrip(" \n\"')")[-1] not in ".!?"
            width = median(lengths) if lengths else inf if is_list else max(map(len, text.splitlines()))
        if following.endswith(" ") or len(line) + len(following) < FULL_LINE * width:
            starts.add(found.end())
            yield found.end()


def _ends_dateline(text: str, bracket: int) -> bool:
    return _DATELINE.search(text, max(bracket - LONGEST_DATELINE, 0), bracket) is not None


def opens_sentence(text: str, sentence_start: int, offset: int) -> bool:
    return _NO_WORDS.fullmatch(text, sentence_start, offset) is not None


def _ends_sentence(text: str, found: re.Match[str], lexicon: Lexicon) -> bool:
    mark, following = found[0][0], found[1] or ""
    if mark not in ".!?" or found[0].count("\n") > 1:
        return True
    if mark != ".":
        next_word = following.lower().rstrip(".")
        return not following.islower() and (next_word in lexicon.function_words or next_word not in lexicon.legal_forms)
    before = text[max(found.start() - LONGEST_ABBREVIATION, 0) : found.start()].rpartition(" ")[2]
    is_plain_word = len(before) > 1 and before.isalpha() and before.isascii()
    return (is_plain_word and before.lower() not in lexicon.shortened) or _is_full_stop(before, following, lexicon)


def _is_full_stop(before: str, following: str, lexicon: Lexicon) -> bool:
    word = composed(before.rpartition("\n")[2].rpartition("-")[2].lstrip("(<\"'").lower())
    next_word = following.lower().rstrip(".")
    bare, places = word.replace(".", ""), lexicon.gazetteer.places
    if bare in lexicon.legal_forms or bare in lexicon.gazetteer.abbreviations:
        is_country = bare in places and not places[bare].within  # "U.S." leads many names.
        if not is_country:
            sequels = (lexicon.titles, lexicon.title_modifiers, lexicon.legal_forms, lexicon.calendar)
            is_word = following.istitle() and next_word in lexicon.function_words  # "As", but not "AS"
            return is_word or (following[:1].isupper() and not any(next_word in words for words in sequels))
    elif bare.isdigit():
        return not (len(bare) <= len("31") and next_word in lexicon.calendar)  # "am 3. Mai"
    elif bare not in lexicon.abbreviations and not _is_initials(word):
        return True
    return following[:1].isupper() and following.lower() in lexicon.function_words


def _is_initials(word: str) -> bool:
    """Is this "j", "j.p" or "ph.d", whose last full stop has been cut off?"""
    return word.replace(".", "").isalpha() and (len(word) == 1 or "." in word[-3:])
