"""Cut a phrase wherever the language alone says that a name ends."""

from typing import NamedTuple

from ..language.lexicon import Lexicon

# In this many words of capitals, "IN" is a preposition. In fewer, it may be part of a name.
WORDS_OF_A_HEADING = 4
LONGEST_PORTFOLIO = 3


class Chunk(NamedTuple):
    """Words `start` to `end` of a phrase. `link` is the "of", "and" or comma that may join it to the chunk before."""

    start: int
    end: int
    link: str
    titled: bool


def bare_words(phrase: str) -> list[str]:
    return phrase.lower().replace(".", "").replace(",", "").split(" ")


def cut(phrase: str, lexicon: Lexicon) -> list[Chunk]:
    """Leave out titles, dates and function words, and stop after a legal form."""
    written, words = phrase.split(" "), bare_words(phrase)
    titles = _titles(words, written, lexicon)
    chunks: list[Chunk] = []
    start, link = 0, ""

    def close(end: int, resume: int, next_link: str = "") -> None:
        nonlocal start, link
        while start < end and written[start] in lexicon.name_particles:
            start += 1
        if start < end:
            chunks.append(Chunk(start, end, link, start > 0 and titles[start - 1]))
        start, link = resume, next_link

    for n, word in enumerate(words):
        if written[n] in lexicon.of_words or written[n] in lexicon.and_words:
            close(n, n + 1, word if start < n else "")
        elif written[n] in lexicon.definite_articles:
            start = n + 1
        elif titles[n] or _is_filler(n, start, words, written, lexicon):
            close(n, n + 1)
        elif n > start and word in lexicon.legal_forms and not _carries_on("".join(words[n + 1 : n + 2]), lexicon):
            close(n + 1, n + 1)
        elif written[n].endswith(",") and words[n + 1] not in lexicon.legal_forms:
            close(n + 1, n + 1, ",")
    close(len(words), len(words))
    return chunks


def _carries_on(word: str, lexicon: Lexicon) -> bool:
    return any(word in words for words in (lexicon.legal_forms, lexicon.of_words, lexicon.and_words))


def _is_filler(n: int, start: int, words: list[str], written: list[str], lexicon: Lexicon) -> bool:
    """A capitalised "But" or "Monday" is no part of a name, unless it leads a company's: "May Stores Co"."""
    word = words[n]
    is_date = word in lexicon.calendar or ("-" in word and lexicon.calendar.issuperset(word.split("-")))
    if not is_date and word not in lexicon.function_words:
        return False
    if not is_date and written[n][1:] != word[1:]:  # "IT", "ON Semiconductor"
        is_heading = len(words) >= WORDS_OF_A_HEADING and all(map(str.isupper, written))
        return is_heading and word not in lexicon.and_words | lexicon.of_words | lexicon.legal_forms
    if n > start:
        return is_date or word in lexicon.definite_articles
    leads_company = len(words) > n + 1 and words[n + 1] in lexicon.legal_forms | lexicon.organization_endings
    return word in lexicon.articles or not leads_company


def _titles(words: list[str], written: list[str], lexicon: Lexicon) -> list[bool]:
    is_title = [word.rpartition("-")[2] in lexicon.titles for word in words]
    if not any(is_title):
        return is_title
    for n, word in enumerate(words):
        if n and is_title[n - 1] and f"{words[n - 1].rpartition('-')[2]} {word}" in lexicon.titles:
            is_title[n] = True
        if word in lexicon.portfolio_titles:
            for inside in _portfolio(n, words, lexicon):
                is_title[inside] = True
    for n in reversed(range(len(words) - 1)):
        is_field = words[n] in lexicon.title_fields and (n == 0 or is_title[n - 1])
        is_title[n] |= is_title[n + 1] and (is_field or words[n] in lexicon.title_modifiers)
        # "President Enterprises Corp" is a company.
        if words[n + 1] in lexicon.legal_forms or words[n + 1] in lexicon.organization_endings:
            is_title[n] &= is_title[n + 1]
    return is_title


def _portfolio(title: int, words: list[str], lexicon: Lexicon) -> range:
    """Return the positions of a title with its field: "Mines and Energy Minister", but not the "Dutch" before it."""
    gazetteer = lexicon.gazetteer
    start = title
    while start and title - start < LONGEST_PORTFOLIO:
        endings = (words[start - 1], " ".join(words[max(start - 2, 0) : start]))
        if any(ending in gazetteer.places or ending in gazetteer.adjectives for ending in endings):
            break
        start -= 1
    # In "Minister of Trade Ada King" nothing shows where the field ends, so only a short rest is taken for one.
    rest = words[title + 1 :]
    is_field = 0 < len(rest) <= LONGEST_PORTFOLIO and rest[0] in lexicon.of_words
    return range(start, len(words) if is_field else title + 1)
