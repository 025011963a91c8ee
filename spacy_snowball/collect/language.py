"""Tell whether a text is in a given language, from its script and from spaCy's stop words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from ..errors import SnowballError

RIVALS = "ca cs da de en es fi fr hr hu id it nb nl pl pt ro ru sv tr uk"
WORD = re.compile(r"[^\W\d_]+")
SAMPLE_CHARACTERS = 3000
# Related languages share many stop words, and a table has few of any, so a rival must win clearly.
MIN_RIVAL_SHARE = 0.1
MIN_RIVAL_LEAD = 1.2


class LanguageTest:
    def __init__(self, code: str) -> None:
        self.stop_words = _stop_words(re.split("[-_]", code.lower())[0])
        self.scripts = set(_scripts(self.stop_words))

    def passes(self, text: str) -> bool:
        words = WORD.findall(text[:SAMPLE_CHARACTERS].lower())
        scripts = _scripts(words)
        if 2 * sum(scripts[script] for script in self.scripts) < scripts.total():
            return False
        distinct = set(words)
        own = len(distinct & self.stop_words)
        rival = max((distinct & _stop_words(code) for code in RIVALS.split()), key=len)
        share = sum(len(word) for word in words if word in rival) / max(scripts.total(), 1)
        return share < MIN_RIVAL_SHARE or len(rival) <= MIN_RIVAL_LEAD * own + 1


def _scripts(words: Iterable[str]) -> Counter[str]:
    """Count the letters by the first word of their Unicode names: LATIN, CYRILLIC, CJK."""
    scripts: Counter[str] = Counter()
    for letter, count in Counter("".join(words)).items():
        scripts[unicodedata.name(letter, "").partition(" ")[0]] += count
    return scripts


@cache
def _stop_words(code: str) -> frozenset[str]:
    try:
        return frozenset(import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS)
    except ImportError:
        raise SnowballError(f"spaCy has no stop words for the language {code!r}. Give a code such as en.") from None
