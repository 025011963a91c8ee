"""Tell ordinary writing from text whose capitals say nothing about names."""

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
