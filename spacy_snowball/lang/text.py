"""Make the ways of typing one text alike."""

import re
import unicodedata
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import regex

if TYPE_CHECKING:
    from .lexicon import Lexicon

# Stands in for characters to be passed over, so that offsets still hold. It ends a name, and is never a term.
BLANK = "\0"
# Stands in for a break inside a word. To the `regex` module it is a word character.
GLUE = "\u200d"
# Names recur so often that it pays to remember what was worked out for the latest ones.
NAMES_REMEMBERED = 40_000

_PLAIN_CHARACTERS = {
    **dict.fromkeys("‘’‚ʼ`", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("\r\t\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\ufeff\u200b", " "),
    "\u00ad": GLUE,
}
_PLAIN_ASCII = [pair for pair in _PLAIN_CHARACTERS.items() if pair[0].isascii()]
_BROKEN_WORD = re.compile(r"-(?<=[^\W\d]-) ?\n *(?=([^\W\d]+))")
_SYMBOL = r"[A-Z0-9]{1,8}[a-z_]{0,2}"
# A pattern that begins with one certain character is searched for many times faster.
_BRACKETED_TICKERS = (
    re.compile(rf"\(\s*(?:[A-Z][A-Za-z]{{1,7}}:\s*[A-Z.]{{1,7}}|{_SYMBOL}\.[A-Z]{{1,3}})\s*\)"),
    re.compile(rf"</?{_SYMBOL}(?:\.[A-Z]{{1,3}}){{0,2}}>"),  # Stray tags such as </DATE> go too.
)
# "Acme Co 9983.T". Searching for the full stop, and only then looking back, is ten times faster.
_TICKER_ENDING = re.compile(r"\.(?<=\w\w\.)[A-Z]{1,2}\b(?!\.[A-Z])")
_TICKER_BEGINNING, _NAME_AND_SYMBOL = re.compile(r"([A-Z][\w&'.-]*|plc)\s+([A-Z0-9]{2,8}(?:_?[a-z])?)$"), 36
_IDLE_STOP = re.compile(r"(\S*[\d@]\S*[^\s.]|[^\s.]\S*\d|\.\d\S*)|\.")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_TERM = regex.compile(
    rf"</?[a-z][a-z0-9]{{0,5}}>|'(?:s|ll)\b|n't\b|\d+(?:[.,]\d+)*|[^\W{_UNSPACED}]+?(?=n't\b)|[^\W{_UNSPACED}]+|[^\s<>{BLANK}]"
)
_PRINTED = re.compile(rf"[^\s{BLANK}]+")
_LETTER = regex.compile(r"\X")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_ACCENTS = re.compile("[\u0300-\u036f]")


def straightened(text: str) -> str:
    """Return a text of the same length, with straight quotes and ordinary spaces."""
    for fancy, ordinary in _PLAIN_ASCII if text.isascii() else _PLAIN_CHARACTERS.items():
        text = text.replace(fancy, ordinary)
    return text


def plain(text: str, lexicon: "Lexicon") -> str:
    """Return a straightened text of the same length, in which words that were broken at a line's end are whole."""
    text = straightened(text)

    def mend(broken: re.Match[str]) -> str:
        rest = broken[1]
        is_word = not rest.islower() or rest in lexicon.compound_endings or rest in lexicon.conjunctions
        return ("-" if is_word else GLUE) + GLUE * (len(broken[0]) - 1)

    return _BROKEN_WORD.sub(mend, text) if "-\n" in text or "- \n" in text else text


def without_tickers(text: str, lexicon: "Lexicon", keep: Sequence[Sequence[Any]] = ()) -> str:
    """Blank the stock tickers that annotate names, so that they part no wording. Those in a span to `keep` stay."""
    found = [ticker.span() for pattern in _BRACKETED_TICKERS for ticker in pattern.finditer(text)]
    for ending in _TICKER_ENDING.finditer(text):
        beginning = _TICKER_BEGINNING.search(text, max(ending.start() - _NAME_AND_SYMBOL, 0), ending.start())
        if beginning and beginning[1].lower() not in lexicon.grammar_words:  # "But C3.AI"
            found.append((beginning.start(2), ending.end()))
    if not found:
        return text
    kept = sorted((span[0], span[1]) for span in keep)
    reach = [0, *accumulate((end for _, end in kept), max)]
    pieces, done = [], 0
    for start, end in sorted(found):
        if start >= done and start >= reach[bisect_left(kept, (end,))]:
            pieces += [text[done:start], BLANK * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])


def composed(text: str) -> str:
    """Return a text in which a letter and its accent are one character. It may be shorter."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.replace(GLUE, ""))


def one_line(text: str) -> str:
    return composed(" ".join(text.replace(BLANK, " ").split()))


def unwrapped(text: str, start: int, end: int) -> tuple[str, Sequence[int]]:
    """Return a stretch of plain text on one line, as models like it, and the offset in the text of each position."""
    words, offsets = [], array("i")
    for found in _PRINTED.finditer(text, start, end):
        word = composed(found[0])
        if word == found[0]:
            offsets.extend(range(*found.span()))
        else:
            for letter in _LETTER.finditer(text, *found.span()):
                offsets.extend([letter.start()] * len(composed(letter[0])))
        offsets.append(found.end())
        words.append(word)
    return " ".join(words), offsets


def terms(text: str) -> list[str]:
    """Split plain text into lower-case words, punctuation marks and HTML tags. Every number becomes 0."""
    found = []
    for word in composed(text).lower().split():
        if word.isalpha() and word.isascii():
            found.append(word)
        else:
            found += _terms_of(word)
    return found


@lru_cache(maxsize=NAMES_REMEMBERED)
def _terms_of(word: str) -> list[str]:
    # A long dash stays in plain text, where a hyphen would join the names on either side.
    return _TERM.findall(_DIGITS.sub("0", word.replace("—", "-")))


@lru_cache(maxsize=NAMES_REMEMBERED)
def caseless(name: str) -> str:
    """Return a name without case, accents, a possessive, or full stops outside numbers and codes."""
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", straightened(name).replace(GLUE, "")))
    name = _IDLE_STOP.sub(r"\1", name.casefold()) if "." in name else name.casefold()
    return " ".join(name.split()).removesuffix("'s").rstrip(" ',;:")


# Only the first words are looked at, and only the longer ones count as lower case: Title Case has "of" and "the" too.
SAMPLE_WORDS, LONG_WORD = 100, 4
# Prose has about one capitalised word to two long lower-case ones. These bounds are far from that on both sides.
MOST_CAPITALS, FEWEST_CAPITALS = 12, 1 / 50


def is_sentence_case(text: str) -> bool:
    """Is this neither in Title Case nor (nearly) all in capitals, all in lower case, or in a script without case?"""
    words = text.split(maxsplit=SAMPLE_WORDS)[:SAMPLE_WORDS]
    long_lower = len([word for word in words if len(word) >= LONG_WORD and word.islower()])
    capitalised = len([word for word in words if not word.islower() and word != word.lower()])
    return 0 < FEWEST_CAPITALS * long_lower <= capitalised <= MOST_CAPITALS * long_lower


def any_of(words: Iterable[str]) -> str:
    """Return a regular expression for any of some words, the longest first, however their accents are stored."""
    return _as_tree(sorted({unicodedata.normalize(form, word) for word in words for form in ("NFC", "NFD")})) or "(?!)"


def _as_tree(words: Sequence[str]) -> str:
    """Words share their first letters, or the engine would try each in turn."""
    branches = [
        re.escape(letter) + _as_tree([word[1:] for word in alike])
        for letter, alike in groupby(filter(None, words), key=itemgetter(0))
    ]
    if branches and "" in words:
        branches.append("")
    return f"(?:{'|'.join(branches)})" if len(branches) > 1 else "".join(branches)


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
