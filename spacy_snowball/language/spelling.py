"""Make the ways of typing one text alike."""

import re
import unicodedata
from array import array
from collections.abc import Sequence

import regex

# Stands in for characters to be passed over, so that offsets still hold. It ends a name, and is never a term.
BLANK = "\0"

_PLAIN_CHARACTERS = {
    **dict.fromkeys("‘’‚ʼ`", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("\r\t\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\ufeff\u200b", " "),
}
_PLAIN_ASCII = [pair for pair in _PLAIN_CHARACTERS.items() if pair[0].isascii()]
_SYMBOL = r"[A-Z0-9]{1,8}[a-z_]{0,2}"
_BRACKETED_TICKER = re.compile(
    rf"\(\s*(?:[A-Z][A-Za-z]{{1,7}}:\s*[A-Z.]{{1,7}}|{_SYMBOL}\.[A-Z]{{1,3}})\s*\)|<{_SYMBOL}(?:\.[A-Z]{{1,3}}){{0,2}}>"
)
# "9983.T". Searching for the full stop, and only then looking back, is ten times faster.
_TICKER_ENDING, _TICKER_BEGINNING = re.compile(r"\.[A-Z]{1,2}\b(?!\.[A-Z])"), re.compile(r"(?<=\s)[A-Z0-9]{2,8}[a-z]?$")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_TERM = regex.compile(
    rf"</?[a-z][a-z0-9]{{0,5}}>|'(?:s|ll)\b|n't\b|\d+(?:[.,]\d+)*|[^\W{_UNSPACED}]+?(?=n't\b)|[^\W{_UNSPACED}]+|[^\s<>{BLANK}]"
)
_PRINTED = re.compile(rf"[^\s{BLANK}]+")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_ACCENTS = re.compile("[\u0300-\u036f]")


def plain(text: str) -> str:
    """Return a text of the same length, with straight quotes, ordinary spaces and no stock tickers."""
    for fancy, ordinary in _PLAIN_ASCII if text.isascii() else _PLAIN_CHARACTERS.items():
        text = text.replace(fancy, ordinary)
    text = _BRACKETED_TICKER.sub(lambda match: BLANK * len(match[0]), text)
    pieces, done = [], 0
    for ending in _TICKER_ENDING.finditer(text):
        if beginning := _TICKER_BEGINNING.search(text, max(ending.start() - 9, done), ending.start()):
            pieces += [text[done : beginning.start()], BLANK * (ending.end() - beginning.start())]
            done = ending.end()
    return "".join([*pieces, text[done:]])


def one_line(text: str) -> str:
    return " ".join(text.replace(BLANK, " ").split())


def unwrapped(text: str, start: int, end: int) -> tuple[str, Sequence[int]]:
    """Return a stretch of plain text on one line, as models like it, and where each of its characters came from."""
    words = list(_PRINTED.finditer(text, start, end))
    offsets = array("i")
    for word in words:
        offsets.extend(range(word.start(), word.end() + 1))
    return " ".join(word[0] for word in words), offsets


def terms(text: str) -> list[str]:
    """Split plain text into lower-case words, punctuation marks and HTML tags. Every number becomes 0."""
    return _TERM.findall(_DIGITS.sub("0", text.lower()))


def caseless(name: str) -> str:
    """Return a name without case, accents, full stops or a possessive."""
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", plain(name)))
    return " ".join(name.casefold().replace(".", "").split()).removesuffix("'s").rstrip(" ',;:")
