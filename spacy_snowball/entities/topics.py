"""What a text is about: the thing that its first sentence defines, and the name that leads each sentence."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from ..lang.lexicon import NEUTER, Lexicon
from ..lang.text import any_of
from .mentions import PERSON, UNKNOWN, WORK

MAX_TITLE_WORDS = 14
# A definition names its kind within so many words: "is a 1930 action costume silent film".
KIND_WITHIN = 12
_LIFETIME = re.compile(r"\d{3,4}\b[^-—()]{0,50}[-—][^()]{0,50}?\d{3,4}")
_WORD = re.compile(r"[\w'-]+|\S")


class Topic(NamedTuple):
    """Where its name stands, where the brackets or aside after that end, and its label if the text shows it."""

    start: int
    end: int
    aside_end: int
    label: str


@lru_cache(maxsize=1)  # Each step that reads a text asks in turn.
def defined_topic(text: str, lexicon: Lexicon) -> Topic | None:
    """Read an opening such as "Ada King (1815-1852) was an English mathematician"."""
    if (found := _patterns(lexicon).definition.match(text)) is None:
        return None
    aside, kind = found["aside"], UNKNOWN
    for word in _WORD.findall(text[found.end() : found.end() + 20 * KIND_WITHIN])[:KIND_WITHIN]:
        if word in lexicon.prepositions or word in lexicon.relative_pronouns or word == ".":
            break
        kind = lexicon.kinds.get(word, kind)
    pronoun = _patterns(lexicon).first_pronoun.search(text, found.end())
    is_personal = pronoun is not None and lexicon.pronouns[pronoun[1].lower()] != NEUTER
    has_life = not lexicon.person_cues.isdisjoint(_WORD.findall(aside)) or _LIFETIME.search(aside)
    is_person = (has_life and (is_personal or not kind or aside.count(" ") > 2)) or (
        is_personal and kind != WORK and pronoun
    )
    return Topic(found.start("name"), found.end("name"), found.end("aside"), PERSON if is_person else kind)


def title_at(text: str, start: int, lexicon: Lexicon) -> tuple[int, int] | None:
    """Return the extent of the title whose first word, but for an article, starts at an offset."""
    found = _patterns(lexicon).title.match(text, start)
    return found and (found.start("article") if found["article"] else start, found.end())


def leads_sentence(text: str, sentence_start: int, offset: int, lexicon: Lexicon) -> bool:
    """Does a name stand where a subject does: first, or after an opening such as "In 1990," or "Born in Ulm,"?"""
    if offset == sentence_start:
        return True
    patterns = _patterns(lexicon)
    return bool(patterns.lead.fullmatch(text, sentence_start, offset)) and not patterns.governed.match(text, offset)


class _Patterns(NamedTuple):
    definition: regex.Pattern[str]
    title: regex.Pattern[str]
    first_pronoun: regex.Pattern[str]
    governed: regex.Pattern[str]  # by a preposition
    lead: re.Pattern[str]


@cache
def _patterns(lexicon: Lexicon) -> _Patterns:
    def capitalised(words: Iterable[str]) -> str:
        return any_of(word.capitalize() for word in words)

    word = r"""[\p{Lu}\d][\w'&./!?-]*+"""
    small = any_of(lexicon.prepositions | lexicon.articles | lexicon.and_words | lexicon.name_particles)
    further = rf""":?\s+(?:(?:{small})\s+){{0,3}}(?:[ae]l-|d')?"?{word}(?:"(?=\s+\p{{Lu}}))?"""
    name = rf"{word}(?:{further}){{0,{MAX_TITLE_WORDS}}}"
    brackets = r"\((?:[^()]|\([^()]{0,200}+\)){0,400}+\)"
    aside = rf"(?:\s*{brackets}|,[^,().]{{1,100}}+(?=[,(])|,|\s+or\s+{name}){{0,8}}"
    determiners = any_of(lexicon.articles)
    is_a = rf"\s+(?:{any_of(lexicon.copulas)})\s+(?=(?:{determiners})\b|\p{{Lu}})"
    dates = rf"\s*(?=[^)]{{0,200}}\d{{3}}){brackets}"  # These mark a topic, whatever the verb.
    definition = rf"""\W*+(?P<name>{name})"?(?:(?P<aside>{aside}){is_a}|(?P<aside>{dates}))"""
    inner = any_of(lexicon.of_words | lexicon.articles | lexicon.name_particles)
    words = rf"{word}(?::?\s+(?:(?:{inner})\s+){{0,2}}{word}){{0,{MAX_TITLE_WORDS}}}(?<![.!?])"
    quoted = r"""(?<="(?:\w+\s)?)[^"\n]{1,80}?(?=[,.]?")"""
    title = rf"(?:(?<=(?P<article>\b(?:{capitalised(lexicon.articles)}))\s))?(?:{quoted}|{words})"
    openers = capitalised(lexicon.function_words - lexicon.articles - lexicon.pronouns.keys())
    participle = rf"[A-ZÀ-Þ][a-zß-ÿ]*(?:{any_of(lexicon.participle_endings)})"
    opening = rf"(?:(?:{openers}|{participle})\b(?:[^;]{{0,150}},|[^,;]{{0,20}}\d)?\s+)?"
    governed = rf"(?<=\b(?i:{any_of(lexicon.prepositions - lexicon.subordinators)})\s+(?:(?:{determiners})\s+)?)"
    lead = rf"\W*+{opening}(?:(?i:{determiners}|{any_of(lexicon.titles)})\.?\s+){{0,3}}\W*"
    first_pronoun = rf"[.!?]\s+({capitalised(lexicon.pronouns)})\b"
    compiled: list[Any] = [*map(regex.compile, (definition, title, first_pronoun, governed)), re.compile(lead)]
    return _Patterns(*compiled)
