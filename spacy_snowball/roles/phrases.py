"""Boil a parsed Doc down to its noun phrases and their patterns, as plain data that can be cached."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple

from .patterns import NAME, NOUNS, WORDS, SyntacticPattern, patterns_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

NUMBER = "NUMBER"
MAX_CONJUNCTS = 8
CONTENT_WORDS = ("NOUN", "VERB", "ADJ", "ADV")
MODIFIERS = ("det", "predet", "poss", "amod", "compound", "nummod", "nmod", "quantmod")


class NounPhrase(NamedTuple):
    """A noun phrase that at least one pattern extracts. Offsets count characters."""

    start: int
    end: int
    sentence: int
    word: str  # the head noun, in lower case
    lemma: str
    label: str  # for a name, its entity type or NAME; NUMBER for a number; else empty
    patterns: tuple[SyntacticPattern, ...]
    descriptions: tuple[str, ...]  # titles and nouns in apposition
    traits: tuple[str, ...]  # "kind:word", for what else stands in and around it

    @property
    def head(self) -> str:
        """What decides the phrase's class."""
        return self.label if self.label == NUMBER or self.label in WORDS["opaque_labels"] else self.lemma


class Sentence(NamedTuple):
    start: int
    end: int
    words: tuple[str, ...]  # the lemmas of its content words, without names


class Parsed(NamedTuple):
    """All that role patterns need of a document."""

    sentences: Sequence[Sentence]
    phrases: Sequence[NounPhrase]
    names: Sequence[str]  # the words of its proper nouns, in lower case

    @classmethod
    def of(cls, pieces: Iterable[tuple[int, Doc]]) -> Parsed:
        """Read the consecutive pieces of one document, each with its offset."""
        sentences: list[Sentence] = []
        phrases: list[NounPhrase] = []
        names: set[str] = set()
        for offset, doc in pieces:
            names.update(token.lemma_.lower() for token in doc if token.pos_ == "PROPN")
            for span in doc.sents:
                phrases += filter(None, (_phrase(token, offset, len(sentences)) for token in span))
                words = (token.lemma_.lower() for token in span if token.pos_ in CONTENT_WORDS and token.is_alpha)
                sentences.append(Sentence(offset + span.start_char, offset + span.end_char, _distinct(words)))
        return cls(sentences, phrases, sorted(names))

    @classmethod
    def unpack(cls, data: Any) -> Parsed:
        """Rebuild from nested tuples. Equal strings are shared, which saves most of the memory."""
        sentences, phrases, names = data
        return cls(
            [Sentence(start, end, _shared(words)) for start, end, words in sentences],
            [
                NounPhrase._make(
                    (*place, *_shared((word, lemma, label)), _patterns(found), _shared(titles), _shared(traits))
                )
                for *place, word, lemma, label, found, titles, traits in phrases
            ],
            _shared(names),
        )


def _phrase(noun: Token, offset: int, sentence: int) -> NounPhrase | None:
    if noun.pos_ not in (*NOUNS, "NUM") or (noun.dep_ in MODIFIERS and noun.dep_ != "poss"):
        return None
    if not (patterns := patterns_of(noun)):
        return None
    first = next((child.left_edge for child in noun.lefts if child.dep_ in MODIFIERS), noun)
    last = _end_of_name(noun) if noun.pos_ == "PROPN" else noun
    label = NUMBER if noun.pos_ == "NUM" else (noun.ent_type_ or NAME) if noun.pos_ == "PROPN" else ""
    beside = [child for child in noun.rights if child.dep_ == "appos"] + [noun.head] * (noun.dep_ == "appos")
    titles = [child for child in noun.lefts if child.dep_ == "compound" and child.ent_type_ != noun.ent_type_]
    return NounPhrase(
        start=offset + first.idx,
        end=offset + last.idx + len(last),
        sentence=sentence,
        word=noun.lower_,
        lemma=noun.lemma_.lower(),
        label=label,
        patterns=tuple(patterns),
        descriptions=_distinct(token.lemma_.lower() for token in titles + beside) if label else (),
        traits=_distinct(_traits(noun, first, beside)),
    )


def _end_of_name(noun: Token) -> Token:
    """Return the last proper noun of the entity, so that "the Bank of Italy" stays whole."""
    rest = takewhile(lambda token: token.ent_iob_ == "I", noun.doc[noun.i + 1 :])
    return [noun, *(token for token in rest if token.pos_ == "PROPN")][-1]


def _traits(noun: Token, first: Token, beside: list[Token]) -> Iterator[str]:
    yield from (f"tag:{noun.tag_}", f"place:{noun.dep_}", f"entity:{noun.ent_type_}")
    for token in noun.doc[first.i : noun.i]:
        yield from (f"modifier:{token.lemma_.lower()}", f"left:{token.dep_}")
    for token in noun.rights:
        yield f"right:{token.lower_ if token.dep_ == 'prep' else token.dep_}"
        yield from (f"pronoun:{child.lower_}" for child in token.lefts if child.lower_ in WORDS["relative_pronouns"])
    yield from (f"beside:{token.ent_type_ or token.lemma_.lower()}" for token in beside)
    yield from (f"and:{token.ent_type_ or token.lemma_.lower()}" for token in noun.conjuncts[:MAX_CONJUNCTS])
    yield from (f"mood:{token.lower_}" for token in noun.head.lefts if token.dep_ in ("neg", "aux", "mark"))
    if noun.dep_ == "pobj" and noun.head.head.pos_ in NOUNS:  # "The roof of <np> was damaged."
        yield from (f"above:{pattern.frame}" for pattern in patterns_of(noun.head.head))


def _distinct(words: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))


def _shared(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(intern, words))


@lru_cache(maxsize=100_000)
def _patterns(patterns: tuple[tuple[str, str, str], ...]) -> tuple[SyntacticPattern, ...]:
    return tuple(map(SyntacticPattern._make, patterns))
