"""A learned model: for each role, its patterns, and a scorer for the phrases that they extract."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from math import log
from typing import Any, NamedTuple

from ..logistic import Features, Linear
from .lexicon import ClassLexicon
from .phrases import NounPhrase, Parsed

MIN_CONFIDENCE = 0.3
MIN_MEMBERSHIP = 0.03  # the selectional restriction
# A feature of smaller value is held back more by the penalty on its weight.
TRAIT_VALUE, WORD_VALUE, ECHO_VALUE = 0.7, 0.25, 0.7
LATE_SENTENCE = 5  # from which on the place in the document makes no difference


class Fill(NamedTuple):
    """A phrase in a role. Offsets count characters."""

    role: str
    start: int
    end: int
    confidence: float
    pattern: str
    sentence: int


class Candidate(NamedTuple):
    """A phrase that a role's pattern extracts and its selectional restriction admits."""

    phrase: NounPhrase
    pattern: str  # the strongest
    strength: float  # the pattern's, times the phrase's membership of the role's class
    features: Features


@dataclass(frozen=True, slots=True)
class RoleModel:
    """Holds words and weights, and no sentence of the corpus."""

    lexicon: ClassLexicon
    relevance: Linear
    patterns: Mapping[str, Mapping[str, float]]  # each role's patterns, with their strengths
    scorers: Mapping[str, Linear]  # by role

    def fills(self, parsed: Parsed, min_confidence: float | None = None) -> list[Fill]:
        """Return the fills in the text's order. A phrase takes its likeliest role."""
        least = MIN_CONFIDENCE if min_confidence is None else min_confidence
        relevance = self.relevance(document_features(parsed))
        best: dict[tuple[int, int], Fill] = {}
        for role, scorer in self.scorers.items():
            for phrase, pattern, _, features in self.candidates(parsed, role, relevance):
                place, confidence = (phrase.start, phrase.end), scorer(features)
                if confidence >= (best[place].confidence if place in best else least):
                    best[place] = Fill(role, *place, confidence, pattern, phrase.sentence)
        return [best[place] for place in sorted(best)]

    def candidates(self, parsed: Parsed, role: str, relevance: float) -> Iterator[Candidate]:
        strengths, number = self.patterns[role], self.lexicon.classes.index(role)
        by_word: dict[str, list[NounPhrase]] = defaultdict(list)
        for phrase in parsed.phrases:
            by_word[phrase.word].append(phrase)
        echoes = cache(lambda word: _echo_features(by_word[word]))
        for phrase in parsed.phrases:
            known = [
                (strengths[pattern.text], pattern.text) for pattern in phrase.patterns if pattern.text in strengths
            ]
            if known and (membership := self.lexicon.of(phrase)[number]) >= MIN_MEMBERSHIP:
                strength, pattern = max(known)
                features = _features(parsed, phrase) | echoes(phrase.word)
                features["strength"] = log(strength * membership + 0.1)
                features["membership"] = log(membership) / 2
                features["relevance"] = log(relevance + 0.01)
                yield Candidate(phrase, pattern, strength * membership, features)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "RoleModel":
        scorers = {role: Linear(**scorer) for role, scorer in data["scorers"].items()}
        return cls(ClassLexicon(**data["lexicon"]), Linear(**data["relevance"]), data["patterns"], scorers)


def plausibility(strength: float) -> float:
    """Return a strength as a number from 0 to 1."""
    return strength**2 / (1 + strength**2)


def _features(parsed: Parsed, phrase: NounPhrase) -> dict[str, float]:
    own = [f"head:{phrase.head}", f"label:{phrase.label}"]
    own += [name for pattern in phrase.patterns for name in (f"pattern:{pattern.text}", f"frame:{pattern.frame}")]
    return (
        dict.fromkeys((f"word:{word}" for word in parsed.sentences[phrase.sentence].words), WORD_VALUE)
        | dict.fromkeys((f"sentence:{min(phrase.sentence, LATE_SENTENCE)}", *phrase.traits), TRAIT_VALUE)
        | dict.fromkeys(own, 1.0)
    )


def _echo_features(phrases: list[NounPhrase]) -> dict[str, float]:
    """Describe all the document's phrases that have one head noun, since they are often one thing."""
    frames = dict.fromkeys(f"echo:{pattern.frame}" for phrase in phrases for pattern in phrase.patterns)
    return dict.fromkeys(frames, ECHO_VALUE / len(frames) ** 0.5) | {"mentions": log(len(phrases))}


def document_features(parsed: Parsed) -> Features:
    words = [word for sentence in parsed.sentences for word in sentence.words]
    return dict.fromkeys(words + [pattern.frame for phrase in parsed.phrases for pattern in phrase.patterns], 1.0)
