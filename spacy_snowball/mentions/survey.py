"""Find the mentions of a whole corpus, tagging no more of it than is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..compute.cache import digest
from ..compute.pipelines import Pipeline
from ..compute.shards import ShardedCorpus
from ..corpus.document import Entity
from ..language.lexicon import Lexicon
from ..language.spelling import plain
from .census import Census, take_census
from .labels import NOUN_PHRASE
from .marking import mark_shard
from .phrases import Phrase
from .sources import Sources
from .table import Form, MentionTable
from .tagger import Occurrence, label_windows, tag_documents
from .voting import Election, Name, Votes, votes_in

# Rough rates on one core, from which to judge whether workers would pay.
SCANNED_CHARACTERS_A_SECOND = 4_000_000
TAGGED_CHARACTERS_A_SECOND = 80_000
WINDOWS_A_SECOND = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Tagging:
    """How to find mentions, in documents that bring no spans of their own."""

    pipeline: Pipeline
    lexicon: Lexicon
    sources: Sources = field(default_factory=Sources)
    # Show the tagger every word, not just a few windows around each distinct name.
    everything: bool = False

    @property
    def finds_names(self) -> bool:
        """Do we find the names ourselves? A user's own pipeline has the last word, as their spans do."""
        uses_entities = self.sources.entities and not self.sources.span_group
        return uses_entities and self.pipeline.is_stock and self.lexicon.capitals_mark_names


def survey(corpus: ShardedCorpus, tagging: Tagging) -> list[MentionTable]:
    """Return each shard's mentions."""
    surveyor = _Surveyor(corpus, tagging)
    # A name's label depends on the whole corpus. The tagger's answers, which are the costly part, do not.
    key = digest(tagging, [shard.key for shard in corpus.shards])
    tables = corpus.map(
        mark_shard,
        surveyor.arguments,
        key=lambda _: key,
        characters_a_second=SCANNED_CHARACTERS_A_SECOND / 2,
        description="Finding mentions",
    )
    return [MentionTable(rows, list(map(Form._make, forms))) for rows, forms in tables]


class _Surveyor:
    """Does each step only when a shard that is not in the cache asks for it."""

    def __init__(self, corpus: ShardedCorpus, tagging: Tagging) -> None:
        self._corpus, self._tagging = corpus, tagging
        self._finds_names = tagging.finds_names and any(shard.with_spans < shard.documents for shard in corpus.shards)

    def arguments(self, n: int) -> tuple[Any, ...]:
        names = {phrase: self._names[phrase] for phrase in self._phrases(n)} if self._finds_names else None
        return self._tagging.lexicon, names, self._tagged[n], self._noun_phrases[n], self._tagging.sources.terms

    def _phrases(self, n: int) -> Iterator[Phrase]:
        return (Phrase(text, opens) for text, opens, _, _ in self._censuses[n]["phrases"])

    @cached_property
    def _censuses(self) -> list[dict[str, Any]]:
        lexicon = self._tagging.lexicon
        censuses = self._corpus.map(
            take_census,
            lambda _: (lexicon,),
            key=lambda _: lexicon,
            characters_a_second=SCANNED_CHARACTERS_A_SECOND,
            description="Counting names",
        )
        self._census = Census()
        return [self._census.add(census) or census | {"words": None} for census in censuses]  # type: ignore[func-returns-value]

    @cached_property
    def _election(self) -> Election:
        self._censuses  # noqa: B018
        return Election(self._census, self._tagging.lexicon)

    @cached_property
    def _names(self) -> dict[Phrase, tuple[Name, ...]]:
        return self._election.names((lambda _: self._all_votes) if self._tagging.everything else self._poll)

    def _poll(self, wanted: Mapping[str, int]) -> Votes:
        """Show the tagger the first few occurrences of each wanted name."""
        needed = dict(wanted)
        asked: list[dict[Occurrence, str]] = [{} for _ in self._censuses]
        for questions, census in zip(asked, self._censuses, strict=True):
            for text, opens, _, samples in census["phrases"]:
                for segment in self._election.segments[text, opens] if samples else ():  # type: ignore[index]
                    for sample in samples[: needed.get(segment.text, 0)]:
                        questions[(*sample, segment.start, segment.end)] = segment.text
                        needed[segment.text] -= 1
        answers = self._corpus.ask(
            label_windows,
            [list(questions) for questions in asked],
            self._tagging.pipeline,
            questions_a_second=WINDOWS_A_SECOND,
            description="Typing names",
        )
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for questions, labels in zip(asked, answers, strict=True):
            for question, name in questions.items():
                votes[name][labels[question]] += 1
        return votes

    @cached_property
    def _all_votes(self) -> Votes:
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for shard, tagged in zip(self._corpus.shards, self._tagged, strict=True):
            documents = self._corpus.read(shard)
            for n, entities in tagged.items():
                text, spans = plain(documents[n].text), [Entity(*entity) for entity in entities]
                for name, label in votes_in(text, spans, self._election.segments, self._tagging.lexicon):
                    votes[name][label] += 1
        return votes

    @cached_property
    def _tagged(self) -> list[dict[int, Any]]:
        if self._finds_names and not self._tagging.everything:
            return self._tag([census["left_to_tagger"] for census in self._censuses], "")
        return self._tag([self._unmarked(n) for n in range(len(self._corpus.shards))], self._tagging.sources.span_group)

    def _unmarked(self, n: int) -> Sequence[int]:
        shard = self._corpus.shards[n]
        if shard.with_spans == shard.documents or not self._tagging.sources.entities:
            return ()
        return [number for number, document in enumerate(self._corpus.read(shard)) if document.spans is None]

    @cached_property
    def _noun_phrases(self) -> list[dict[int, Any]]:
        wanted = [range(shard.documents if self._tagging.sources.noun_phrases else 0) for shard in self._corpus.shards]
        return self._tag(wanted, NOUN_PHRASE)

    def _tag(self, numbers: Sequence[Sequence[int]], layer: str) -> list[dict[int, Any]]:
        shards = self._corpus.shards
        mean_length = (sum(shard.characters for shard in shards) + 1) / sum(shard.documents for shard in shards)
        answers = self._corpus.ask(
            tag_documents,
            numbers,
            self._tagging.pipeline,
            self._tagging.lexicon,
            layer,
            questions_a_second=TAGGED_CHARACTERS_A_SECOND / mean_length,
            description="Tagging",
        )
        return [{n: tagged[n] for n in asked} for asked, tagged in zip(numbers, answers, strict=True)]
