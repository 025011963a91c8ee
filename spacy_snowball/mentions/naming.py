"""Choose the spelling by which a table shows an entity."""

from collections import Counter

from ..language.lexicon import Lexicon

# A spelling is common if it has this share of the commonest one's mentions.
COMMON_SHARE = 0.05


def best_spelling(key: str, spellings: Counter[str], lexicon: Lexicon) -> str:
    """Return the fullest of the common spellings; for a well-known place, the commonest. Headings come last."""
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[spelling.removesuffix("'s").rstrip(" ,")] += count
    del counts[""]
    enough = COMMON_SHARE * max(counts.values(), default=0)

    def merit(spelling: str) -> tuple[bool, int, int, str]:
        is_heading = spelling.isupper() and "." not in spelling
        words = sum(word.lower() not in lexicon.definite_articles for word in spelling.split())
        return not is_heading, 0 if key in lexicon.gazetteer.places else words, counts[spelling], spelling

    return max((spelling for spelling in counts if counts[spelling] >= enough), key=merit, default=key)
