"""Give each distinct name one label for the whole corpus, asking the tagger as little as possible."""

import re
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..corpus.records import LinkedEntity
from ..lang.lexicon import Lexicon
from ..lang.text import caseless, checksum
from .cues import MOST_DOUBT, Cue, CueModel, cues_of, second_opinion
from .mentions import ADJECTIVE, ORGANIZATION, PERSON, PLACE, PLACES, UNKNOWN
from .phrases import SAMPLES, Phrase, PhraseCounts, Scan, locate
from .segment import POSSESSIVE, Segment, Segmenter
from .tagger import label_at

# Documents that a name must stand in to be worth more than one look.
FREQUENT = 4
SHARE_OF_THE_FREQUENT = 1 / 3  # of all looks, at most
# A word settles the names that it starts or ends once this many have voted, and this share of them alike.
MIN_PRECEDENTS, MIN_AGREEMENT = 3, 0.85
# A name of a few words is a person's if a title leads this share of its uses,
# and an organisation's if a legal form follows it in this share.
TITLED_SHARE, LONGEST_PERSON, INCORPORATED_SHARE = 1 / 3, 4, 1 / 10
SHORTEST_UNTAGGED_NAME = 3
_CODE = re.compile(r"[a-z]-\d+|\d+(?:st|nd|rd|th)")  # "M-2", "F-16", "21st"

Votes = Mapping[str, Counter[str]]
# Takes names, and how many looks at each are wanted. It may return votes for other names too.
Poll = Callable[[Mapping[str, int]], Votes]


class Name(NamedTuple):
    """A name, as words `start` to `end` of its phrase. `standing` counts documents that give it a legal form."""

    start: int
    end: int
    text: str
    label: str
    standing: int
    is_guessed: bool  # Nothing settled its label, so the words around a mention may.


class NameLabeler:
    """The names of a corpus, and their labels."""

    def __init__(self, phrase_counts: PhraseCounts, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._terms, self._surroundings = phrase_counts.terms, phrase_counts.surroundings
        self._first_names: set[str] = set()
        self._guessed: set[str] = set()
        self._odds: Mapping[str, Sequence[float]] = {}
        self._segmenter = Segmenter(phrase_counts, lexicon)
        self.segments: dict[Phrase, list[Segment]] = dict(self._segmenter)
        self._counts: Counter[str] = Counter()
        self._titled: Counter[str] = Counter()
        for phrase, segments in self.segments.items():
            for segment in segments:
                self._counts[segment.text] += phrase_counts.phrases[phrase]
                self._titled[segment.text] += phrase_counts.phrases[phrase] * segment.titled
        self._words = {name: caseless(name).replace(",", "").split() or [name] for name in self._counts}
        self._folded = {name: lexicon.fold(name) for name in self._counts}
        self._standing: Counter[str] = Counter()
        for name, words in self._words.items():
            if len(words) > 1 and words[-1] in lexicon.legal_forms:
                self._standing[self._folded[name]] += self._counts[name]

    def names(self, poll: Poll, looks: int = sys.maxsize) -> dict[Phrase, tuple[Name, ...]]:
        """Settle names by rule, then poll the frequent ones, whose votes settle many of the rare ones.

        The rest of about so many `looks` go where the corpus's own cues would get the most mentions wrong.
        """
        labels = {name: label for name in self._counts if (label := self._by_rule(name)) is not None}
        frequent = [name for name, count in self._counts.items() if count >= FREQUENT and name not in labels]
        frequent = _highest(frequent, self._counts, int(SHARE_OF_THE_FREQUENT * looks) // (SAMPLES - 1))
        votes = dict(poll(dict.fromkeys(frequent, SAMPLES - 1)))
        votes |= poll({name: SAMPLES for name in frequent if len(votes.get(name, ())) > 1})
        labels |= self._by_vote(frequent, votes)
        labels |= self._by_likeness(labels)
        rare = [name for name in self._counts if name not in labels]
        cues = CueModel(self._cues())
        doubts = cues.doubts(labels)
        stakes = {name: doubts.get(name, MOST_DOUBT) * self._counts[name] for name in rare}
        asked = _highest(rare, stakes, looks - (SAMPLES - 1) * len(frequent))
        labels |= dict.fromkeys(rare, UNKNOWN) | self._by_vote(asked, poll(dict.fromkeys(asked, 1)))
        self._guessed, self._odds = set(rare), cues.log_odds(labels)
        people = (words for name, words in self._words.items() if labels[name] == PERSON and len(words) > 1)
        self._first_names = {word for word, count in Counter(words[0] for words in people).items() if count > 1}
        self._first_names.update(self._lexicon.genders)
        name_of = cache(lambda segment: self._name(segment, labels[segment.text]))
        return {phrase: tuple(map(name_of, segments)) for phrase, segments in self.segments.items()}

    def names_from_entities(
        self, tagged: Iterable[tuple[str, Scan, Sequence[LinkedEntity]]]
    ) -> dict[Phrase, tuple[Name, ...]]:
        """Let every mention vote, in texts that were tagged in full."""
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for text, scan, entities in tagged:
            starts = [entity.start for entity in entities]
            for phrase, first, last in scan.phrases:
                for segment in self.segments[phrase]:
                    start, end = locate(text, first, last, segment.start, segment.end)
                    near = entities[max(bisect_left(starts, start) - 1, 0) : bisect_left(starts, end)]
                    votes[segment.text][label_at(near, start, end)] += 1
        return self.names(lambda _: votes)

    def _name(self, segment: Segment, label: str) -> Name:
        words, standing = self._words[segment.text], self._standing[self._folded[segment.text]]
        if segment.titled and label in (UNKNOWN, PLACE) and not self._is_common(segment.text):
            return Name(segment.start, segment.end, segment.text, PERSON, standing, False)
        ends = (words[-1], words[0]) if label != ORGANIZATION else words[-1:]  # "Lake Orta"
        if len(words) > 1 and not self._lexicon.place_endings.isdisjoint(ends) and label not in PLACES and not standing:
            return Name(segment.start, segment.end, segment.text, PLACE, standing, False)
        is_guessed = segment.text in self._guessed and not standing
        label = ORGANIZATION if self._is_doubtful(segment, label) else label
        is_open = is_guessed and label not in (UNKNOWN, ADJECTIVE) and segment.text in self._odds
        if is_open and not any(map(str.isdigit, segment.text)):
            label = second_opinion(self._odds[segment.text], label)
        return Name(segment.start, segment.end, segment.text, label, standing, is_guessed and label != UNKNOWN)

    def _cues(self) -> Iterator[tuple[str, list[Cue]]]:
        """Return the cues of one mention of each name that is a whole phrase."""
        seen = (
            (around, found[0].text, phrase.text)
            for phrase, around in self._surroundings.items()
            if len(found := self.segments[phrase]) == 1
        )
        chosen = {
            name: (before, phrase[len(name) :] + after)
            for (_, before, after), name, phrase in sorted(seen, reverse=True)
            if phrase.removesuffix(POSSESSIVE) == name
        }
        return ((name, cues_of(name, *around)) for name, around in chosen.items())

    def _by_likeness(self, labels: Mapping[str, str]) -> dict[str, str]:
        precedents = self._precedents(labels)
        found = {
            name: precedents.get((-1, words[-1])) or self._by_given_name(words) or precedents.get((0, words[0]))
            for name, words in self._words.items()
            if len(words) > 1 and name not in labels
        }
        return {name: label for name, label in found.items() if label}

    def _by_given_name(self, words: Sequence[str]) -> str | None:
        if words[-1] in self._lexicon.name_suffixes and not any(map(self._segmenter.is_common, words[:-1])):
            return PERSON  # "Yazdegerd II"
        is_person = words[0].partition("-")[0] in self._lexicon.genders and self._lexicon.of_takers.isdisjoint(words)
        return PERSON if is_person and not self._segmenter.is_common(words[-1]) and "&" not in words else None

    def _is_doubtful(self, segment: Segment, label: str) -> bool:
        """Most names that the tagger cannot place are organisations', and so are its people with no first name."""
        if label == UNKNOWN:
            is_name = not (self._is_common(segment.text) or self._is_generic(segment.text))
            return is_name and len(segment.text) >= SHORTEST_UNTAGGED_NAME
        words = self._words[segment.text]
        is_rare = self._counts[segment.text] < FREQUENT
        if label == PERSON and not self._lexicon.and_words.isdisjoint(words):
            return True
        if len(words) == 1 and any(map(str.isdigit, words[0])) and (label in (PERSON, PLACE) or "." in words[0]):
            return True  # "C3.AI"
        is_odd = len(words) == 1 or any(map(self._segmenter.is_common, words[1:]))
        return label == PERSON and not segment.titled and is_rare and is_odd and words[0] not in self._first_names

    def _by_rule(self, name: str) -> str | None:
        lexicon, words = self._lexicon, self._words[name]
        spelling = " ".join(words)
        if spelling in lexicon.gazetteer.places:
            return PLACE
        if spelling in lexicon.gazetteer.adjectives:
            return ADJECTIVE
        if self._is_generic(name) or (len(words) == 1 and (len(name) < 2 or self._is_common(name))):
            return UNKNOWN
        head = next((word for word, after in pairwise(words) if after in lexicon.of_words), "")  # "University of Ulm"
        if len(words) > 1 and (words[-1] in lexicon.company_endings or head in lexicon.organization_endings):
            return ORGANIZATION
        if len(words) > 2 and not lexicon.named_after.isdisjoint(words[1:]) and words[-1] not in lexicon.place_endings:
            return ORGANIZATION  # "Loyola University Chicago"
        is_titled = self._titled[name] > TITLED_SHARE * self._counts[name]
        if is_titled and 1 < len(words) <= LONGEST_PERSON and not self._is_common(name):
            return PERSON
        if self._is_incorporated(name):
            return ORGANIZATION
        return None

    def _by_vote(self, names: Iterable[str], votes: Votes) -> dict[str, str]:
        labels = {}
        for name in names:
            cast = [(count, label) for label, count in votes.get(name, Counter()).items() if label]
            labels[name] = max(cast)[1] if cast else UNKNOWN
        return labels

    def _precedents(self, labels: Mapping[str, str]) -> dict[tuple[int, str], str]:
        """Return the label that a first or last word all but guarantees: "John" starts a person's name."""
        tallies: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        for name, label in labels.items():
            words = self._words[name]
            if len(words) > 1 and words[-1] not in self._lexicon.legal_forms:
                tallies[0, words[0]][label] += 1
                tallies[-1, words[-1]][label] += 1
        leaders = {word: tally.most_common(1)[0] for word, tally in tallies.items()}
        return {
            word: label
            for word, (label, count) in leaders.items()
            if count >= max(MIN_PRECEDENTS, MIN_AGREEMENT * tallies[word].total())
        }

    def _is_incorporated(self, name: str) -> bool:
        return self._standing[self._folded[name]] > INCORPORATED_SHARE * self._counts[name]

    def _is_generic(self, name: str) -> bool:
        """Is this a bare "Inc" or "Council", a code, or a term that the corpus also writes in lower case?"""
        lexicon, words = self._lexicon, self._words[name]
        if lexicon.legal_forms.issuperset(words):
            return True
        spelling = " ".join(words)
        is_term = spelling in self._terms or spelling.removesuffix("s") in self._terms
        is_generic = is_term or spelling in lexicon.organization_endings or bool(_CODE.fullmatch(spelling))
        return is_generic and not self._is_incorporated(name)

    def _is_common(self, name: str) -> bool:
        return all(map(self._segmenter.is_common, self._words[name]))


def _highest(names: Iterable[str], scores: Mapping[str, float], count: int) -> list[str]:
    return sorted(names, key=lambda name: (-scores[name], checksum(name)))[:count]
