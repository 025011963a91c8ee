"""Arguments that have a shape and not a name: tickers, case numbers, e-mail addresses."""

import re
from collections.abc import Collection, Iterator, Sequence

import regex

from ..corpus.records import LinkedEntity

CODE = "CODE"
# Each label with its regular expression.
Regexes = tuple[tuple[str, str], ...]
# Where the seeds' runs differ in length or are letters, another code's may be this much shorter or longer.
SLACK = 2

_RUN = re.compile(r"[^\W_]+|.")
_EMAIL = r"[\w+-]+(?:\.[\w+-]+)*@[\w-]+(?:\.[\w-]+)+"
# A digit beside a letter or a mark, or capitals with a mark inside; but not "U.S." or "Rolls-Royce".
_CODE_LIKE = re.compile(r"(?=.*\d)(?!.*[A-Z][a-z]{3})\S+(?: \S+)?|[A-Z]+(?:[-./:_][A-Z]+)+")


def shape_of(cells: Collection[str]) -> str | None:
    """Return a regular expression for codes like these, or None if they are not codes of one shape."""
    if all(re.fullmatch(_EMAIL, cell) for cell in cells):
        return _EMAIL
    runs = [_RUN.findall(cell) for cell in cells]
    skeletons = {tuple("" if run.isalnum() else run for run in one) for one in runs}
    if len(skeletons) > 1 or not all(map(_CODE_LIKE.fullmatch, cells)):
        return None
    parts = "".join(map(_like, zip(*runs, strict=True)))
    return rf"(?<![\w./-]){parts}(?!\w|[./-]\w)"


def _like(runs: Sequence[str]) -> str:
    if not runs[0].isalnum():
        return regex.escape(runs[0])
    joined, lengths = "".join(runs), sorted(map(len, runs))
    kinds = {r"\d": str.isdigit, r"\p{Lu}": str.isupper, r"\p{Ll}": str.islower}
    characters = "".join(kind for kind, test in kinds.items() if any(map(test, joined))) or r"\w"
    slack = 0 if joined.isdigit() and lengths[0] == lengths[-1] and len(runs) > 1 else SLACK
    # A code of letters and digits must have a digit, or every short word in capitals would be one.
    digit = rf"(?=[{characters}]*\d)" if not joined.isdigit() and not any(map(str.isalpha, runs)) else ""
    return rf"{digit}[{characters}]{{{max(lengths[0] - slack, 1)},{lengths[-1] + slack}}}"


def find_codes(text: str, regexes: Regexes) -> Iterator[LinkedEntity]:
    for label, expression in regexes:
        for found in regex.finditer(expression, text):
            if code := found[0].strip():
                start = found.start() + found[0].index(code)
                yield LinkedEntity(start, start + len(code), label)
