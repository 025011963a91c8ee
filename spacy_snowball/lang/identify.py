"""Tell whether a text is in a given language, from its script and from spaCy's stop words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from runpy import run_path

from ..errors import SnowballError
from .lexicon import Lexicon
from .text import MOST_CAPITALS, SAMPLE_WORDS

RIVALS = "ca cs da de en es fi fr hr hu id it nb nl pl pt ro ru sv tr uk"
LETTERS = re.compile(r"[^\W\d_]+")
SAMPLE_CHARACTERS = 3000
# Related languages share many stop words, and a table has few of any, so a rival must win clearly.
MIN_RIVAL_SHARE = 0.1
MIN_RIVAL_LEAD = 1.2
CHANCE_WORDS = 3  # Any short text has a few of some language's stop words.
# Prose has several times this share of function words, so only other text needs the slower test.
FEW_FUNCTION_WORDS = 0.2
CAPITALS, FOREIGN = "are in capitals", "are in another language"


class LanguageTest:
    def __init__(self, code: str) -> None:
        self.stop_words = _stop_words(re.split("[-_]", code.lower())[0])
        self.scripts = set(_scripts(self.stop_words))

    def passes(self, text: str) -> bool:
        words = LETTERS.findall(text[:SAMPLE_CHARACTERS].lower())
        scripts = _scripts(words)
        if 2 * sum(scripts[script] for script in self.scripts) < scripts.total():
            return False
        distinct = set(words)
        own = len(distinct & self.stop_words)
        rival = max((distinct & _stop_words(code) for code in RIVALS.split()), key=len)
        share = sum(len(word) for word in words if word in rival) / max(scripts.total(), 1)
        return share < MIN_RIVAL_SHARE or len(rival) <= max(MIN_RIVAL_LEAD * own + 1, CHANCE_WORDS)


def _scripts(words: Iterable[str]) -> Counter[str]:
    """Count the letters by the first word of their Unicode names: LATIN, CYRILLIC, CJK."""
    scripts: Counter[str] = Counter()
    for letter, count in Counter("".join(words)).items():
        scripts[unicodedata.name(letter, "").partition(" ")[0]] += count
    return scripts


@cache
def _stop_words(code: str) -> frozenset[str]:
    # Importing a language would compile its whole tokenizer, which for all the rivals takes seconds.
    path = Path(str(metadata.distribution("spacy").locate_file(f"spacy/lang/{code}/stop_words.py")))
    if not (code.isalpha() and path.is_file()):
        raise SnowballError(f"spaCy has no stop words for the language {code!r}. Give a code such as en.")
    return frozenset(run_path(str(path))["STOP_WORDS"])


def unreadable(text: str, lexicon: Lexicon) -> str:
    """Say why a trained pipeline would misread a text, if it would."""
    words = text.split(maxsplit=SAMPLE_WORDS)[:SAMPLE_WORDS]
    capitals = sum(map(str.isupper, words))
    lower_case = sum(map(str.islower, words))
    if capitals > MOST_CAPITALS * lower_case and capitals > MOST_CAPITALS * (
        lower_case + sum(word[1:].islower() for word in words if word.istitle())
    ):
        return CAPITALS
    is_doubtful = sum(map(lexicon.function_words.__contains__, words)) < FEW_FUNCTION_WORDS * len(words)
    return FOREIGN if is_doubtful and not _test_for(lexicon.language).passes(text) else ""


_test_for = cache(LanguageTest)
