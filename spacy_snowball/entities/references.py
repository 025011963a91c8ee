"""Point "she", "its" and "the film" at the name that they stand for."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import regex

from ..lang.lexicon import NEUTER, Lexicon
from ..lang.text import any_of, caseless
from .mentions import ADJECTIVE, NOUN_PHRASE, ORGANIZATION, PEOPLE, PERSON, PLACE, PLACES, QUANTITIES, Mention
from .topics import defined_topic, leads_sentence

_APPOSITION = re.compile(r"[\s\0>]*+,[\s\0>]*+")
MEMORY = 8  # mentions of people
THING = "thing"  # the kind of any name that is no person's, organisation's or place's


def find_references(text: str, starts: Sequence[int], names: Sequence[Mention], lexicon: Lexicon) -> list[Mention]:
    """Return the references in a plain text, given its names in order. Where two names fit equally, there is none."""
    # A name in brackets is a source or an alias, not what the text is about.
    named = [one for one in names if _kind(one.label) and text[one.start - 1 : one.start] != "("]
    found = _patterns(lexicon)[0].finditer(text, named[0].end) if named else ()
    cues = [_Cue(cue.start() + 1, *cue.span(cue.lastindex or 0)) for cue in found]
    if not cues:
        return []
    discourse, references, read = _Discourse(text, starts, named[0], lexicon), [], 0
    for cue in cues:
        while read < len(named) and named[read].start < cue.end:
            discourse.hear(named[read], named[read + 1 : read + 2])
            read += 1
        if cue.head >= named[read - 1].end and (name := discourse.referent(cue, named[read - 1])):
            references.append(Mention(cue.head, cue.end, name.label, name.name, True, name.id))
            discourse.hear(references[-1], (), cue.start)
    return references


class _Cue(NamedTuple):
    """The offsets of a pronoun, or of a description and its noun."""

    start: int
    head: int
    end: int


@cache
def _kind(label: str) -> str:
    if label in QUANTITIES or label in (ADJECTIVE, NOUN_PHRASE, "NUM"):
        return ""
    return PERSON if label in PEOPLE else PLACE if label in PLACES else label if label == ORGANIZATION else THING


class _Heard(NamedTuple):
    name: Mention
    sentence: int
    rival: Mention | None  # the other half of "Ada and Grace"


class _Discourse:
    """The names so far, and which of them led their sentences."""

    def __init__(self, text: str, starts: Sequence[int], first: Mention, lexicon: Lexicon) -> None:
        self._text, self._starts, self._lexicon = text, starts, lexicon
        defined = defined_topic(text, lexicon)
        self._topic = first if defined and first.start < defined.end else None
        self._heard: list[_Heard] = []
        self._subjects: dict[str, list[_Heard]] = defaultdict(list)  # by kind, the latest last
        self._first: dict[str, Mention] = {}
        self._is_ambiguous: set[str] = set()  # kinds of which there are several
        self._led = -1  # the latest sentence that has its subject
        self._genders: dict[str, str] = {}

    def hear(self, name: Mention, following: Sequence[Mention], phrase_start: int | None = None) -> None:
        kind = _kind(name.label)
        if name.start < self._starts[self._led + 1] and kind in self._is_ambiguous and kind != PERSON:
            return  # Most names come after their sentence's subject, and change nothing.
        sentence = bisect_right(self._starts, name.start) - 1
        start = name.start if phrase_start is None else phrase_start
        first, rival = self._first.setdefault(kind, name), None
        if first.name != name.name:
            self._is_ambiguous.add(kind)
        leads = sentence > self._led and leads_sentence(self._text, self._starts[sentence], start, self._lexicon)
        if leads or (first is name and (kind == ORGANIZATION or name is self._topic)):
            if following and self._text[name.end : following[0].start].strip() in self._lexicon.conjunctions:
                rival = following[0]
            self._subjects[kind].append(_Heard(name, sentence, rival))
            self._led = sentence
        if kind == PERSON:
            self._heard.append(_Heard(name, sentence, rival))

    def referent(self, cue: _Cue, last: Mention) -> Mention | None:
        sentence, word = bisect_right(self._starts, cue.start) - 1, self._text[cue.head : cue.end].lower()
        if word not in self._lexicon.pronouns:
            return self._described(cue, self._lexicon.kinds[word], sentence, last)
        if (gender := self._lexicon.pronouns[word]) == NEUTER:
            return self._thing(cue, sentence)
        if person := self._person(gender, sentence, word in self._lexicon.object_pronouns):
            self._genders[person.name] = gender
        return person

    def _described(self, cue: _Cue, label: str, sentence: int, last: Mention) -> Mention | None:
        kind = _kind(label)
        earlier = (one for one in reversed(self._subjects[kind]) if one.sentence < sentence)
        # In "Acme, the Oslo company" the name is at hand, and the noun adds nothing.
        if (subject := next(earlier, None)) is None or _APPOSITION.fullmatch(self._text, last.end, cue.start):
            return None
        # Further on in a sentence it may as well be the object: "Acme agreed to buy the Oslo company".
        is_main = subject.name.name == self._first[kind].name and (
            self._topic or len(self._text[cue.start : cue.end].split()) == 2
        )
        is_clear = is_main or kind not in self._is_ambiguous
        is_subject = is_clear or leads_sentence(self._text, self._starts[sentence], cue.start, self._lexicon)
        return subject.name if is_subject and not subject.rival else None

    def _thing(self, cue: _Cue, sentence: int) -> Mention | None:
        latest = [subjects[-1] for kind, subjects in self._subjects.items() if subjects and kind != PERSON]
        if not latest or _patterns(self._lexicon)[1].match(self._text, cue.start):
            return None
        subject = max(latest, key=lambda one: one.name.start)
        if subject.sentence < sentence - 1:
            return self._topic if self._topic and _kind(self._topic.label) != PERSON else None
        return None if subject.rival else subject.name

    def _person(self, gender: str, sentence: int, is_object: bool) -> Mention | None:
        """Prefer the subject of this sentence or the last, then the text's topic, and then the nearest name."""

        def fits(name: Mention) -> bool:
            given = self._lexicon.genders.get(caseless(name.name.partition(" ")[0]), gender)
            return name.label in PEOPLE and self._genders.get(name.name, given) == gender

        subjects = self._subjects[PERSON][-2:]
        # In "Ada met her" it is someone else.
        excluded = {one.name.name for one in subjects if is_object and one.sentence == sentence}
        for subject in reversed(subjects):
            if subject.sentence >= sentence - 1 and subject.name.name not in excluded and fits(subject.name):
                return None if subject.rival and fits(subject.rival) else subject.name
        if self._topic and fits(self._topic) and self._topic.name not in excluded:
            return self._topic
        near = [one for one in self._heard[-MEMORY:] if one.name.name not in excluded and fits(one.name)]
        nearest = {one.name.name for one in near if one.sentence == near[-1].sentence}
        return near[-1].name if len(nearest) == 1 else None


@cache
def _patterns(lexicon: Lexicon) -> tuple[re.Pattern[str], regex.Pattern[str]]:
    """Return the patterns of a reference, and of an "it" that is none: "it is said that", or an object."""

    def either_case(words: Iterable[str]) -> str:
        return any_of(spelling for word in words for spelling in (word, word.capitalize()))

    # Words may stand between only if a name leads them, since that is what a relation could be about.
    described = r"(?:[A-ZÀ-Þ][\w\u0300-\u036f.,-]*+\s+){1,4}(?:[a-z-]+\s+){0,3}?"
    determiners = either_case(lexicon.definite_articles | lexicon.demonstratives)
    named = rf"""\s+(?:(?:{any_of(lexicon.of_words)})\s+)?"?[A-Z]"""  # "the city of Ulm"
    description = rf"(?:{determiners})\s+(?:{described})??({any_of(lexicon.kinds)})\b(?!-|{named})"
    # It starts one character early, as the engine can skip to a class of characters but not to a word's start.
    reference = rf"[^0-9A-Za-z\xc0-\u1fff\u200d](?:{description}|({either_case(lexicon.pronouns)})\b(?![-']))"
    clause = rf"\s+(?:{any_of(lexicon.copulas)})\s+(?:\w+\s+){{1,2}}(?:{any_of(lexicon.complementizers)})\b"
    possessive = rf"(?!(?i:{any_of(lexicon.possessives)})\b)"
    empty = rf"{possessive}(?:\w+(?:{clause}|\s*[,.;:]|\s+(?:{any_of(lexicon.prepositions | lexicon.articles)})\b))"
    return re.compile(reference), regex.compile(empty)
