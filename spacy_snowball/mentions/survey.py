"""Find the mentions of a whole corpus, tagging no more of it than is needed."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..compute.cache import digest
from ..compute.garbage import seldom_collected
from ..compute.pipelines import Pipeline
from ..compute.shards import ShardedCorpus
from ..corpus.document import Entity
from ..language.lexicon import Lexicon
from .census import Census, ShardScan, add_up, scan_shard
from .labels import NOUN_PHRASE
from .marking import Tagged, mark_shard
from .phrases import Phrase
from .sources import Sources
from .table import Form, MentionTable
from .tagger import Occurrence, label_windows, tag_documents
from .voting import Election, Name, Votes, votes_in

# Rough rates on one core, from which to judge whether workers would pay.
SCANNED_CHARACTERS_A_SECOND = 4_000_000
MARKED_CHARACTERS_A_SECOND = 2_000_000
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


@seldom_collected()
def survey(corpus: ShardedCorpus, tagging: Tagging) -> list[MentionTable]:
    """Return each shard's mentions."""
    surveyor = _Surveyor(corpus, tagging)
    # A name's label depends on the whole corpus. The tagger's answers, which are the costly part, do not.
    key = digest(tagging, [shard.key for shard in corpus.shards])
    tables = corpus.map(
        mark_shard,
        surveyor.arguments,
        key=lambda _: key,
        characters_a_second=MARKED_CHARACTERS_A_SECOND,
        description="Finding mentions",
    )
    return [MentionTable(rows, list(map(Form._make, forms))) for rows, forms in tables]


class _Surveyor:
    """Does each step only when a shard that is not in the cache asks for it."""

    def __init__(self, corpus: ShardedCorpus, tagging: Tagging) -> None:
        self._corpus, self._tagging = corpus, tagging
        self._finds_names = tagging.finds_names and any(shard.with_spans < shard.documents for shard in corpus.shards)

    def arguments(self, n: int) -> tuple[Any, ...]:
        scanned = self._scanned[0][n] if self._finds_names else None
        names = {phrase: self._names[phrase] for phrase in scanned.phrases} if scanned else {}
        return (
            self._tagging.lexicon,
            scanned,
            names,
            self._tagged[n],
            self._noun_phrases[n],
            self._tagging.sources.terms,
        )

    @cached_property
    def _scanned(self) -> tuple[list[ShardScan], Census]:
        lexicon = self._tagging.lexicon
        scanned = self._corpus.map(
            scan_shard,
            lambda _: (lexicon,),
            key=lambda _: lexicon,
            characters_a_second=SCANNED_CHARACTERS_A_SECOND,
            description="Counting names",
        )
        return add_up(scanned)

    @cached_property
    def _names(self) -> dict[Phrase, tuple[Name, ...]]:
        election = Election(self._scanned[1], self._tagging.lexicon)
        if not self._tagging.everything:
            return election.names(partial(self._poll, election))
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for shard, scanned, tagged in zip(self._corpus.shards, self._scanned[0], self._tagged, strict=True):
            for n, (document, scan) in enumerate(zip(self._corpus.read(shard), scanned.scans(), strict=True)):
                for name, label in votes_in(document.text, scan, tagged[n], election.segments) if scan else ():
                    votes[name][label] += 1
        return election.names(lambda _: votes)

    def _poll(self, election: Election, wanted: Mapping[str, int]) -> Votes:
        """Show the tagger the first few occurrences of each wanted name."""
        needed = dict(wanted)
        segments = {p: found for p, found in election.segments.items() if any(one.text in needed for one in found)}
        asked: list[dict[Occurrence, str]] = [{} for _ in self._corpus.shards]
        for questions, scanned in zip(asked, self._scanned[0], strict=True):
            is_wanted = np.array([phrase in segments for phrase in scanned.phrases], dtype=bool)
            for phrase, document, start, end in scanned.samples[is_wanted[scanned.samples[:, 0]]].tolist():
                for segment in segments[scanned.phrases[phrase]]:
                    if needed.get(segment.text):
                        questions[document, start, end, segment.start, segment.end] = segment.text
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
    def _tagged(self) -> list[Tagged]:
        if self._finds_names and not self._tagging.everything:
            return self._tag([scanned.left_to_tagger for scanned in self._scanned[0]], "")
        return self._tag([self._unmarked(n) for n in range(len(self._corpus.shards))], self._tagging.sources.span_group)

    def _unmarked(self, n: int) -> Sequence[int]:
        shard = self._corpus.shards[n]
        if shard.with_spans == shard.documents or not self._tagging.sources.entities:
            return ()
        return [number for number, document in enumerate(self._corpus.read(shard)) if document.spans is None]

    @cached_property
    def _noun_phrases(self) -> list[Tagged]:
        wanted = [range(shard.documents if self._tagging.sources.noun_phrases else 0) for shard in self._corpus.shards]
        return self._tag(wanted, NOUN_PHRASE)

    def _tag(self, numbers: Sequence[Sequence[int]], layer: str) -> list[Tagged]:
        shards = self._corpus.shards
        mean_length = (sum(shard.characters for shard in shards) + 1) / sum(shard.documents for shard in shards)
        answers = self._corpus.ask(
            tag_documents,
            [[(number,) for number in asked] for asked in numbers],
            self._tagging.pipeline,
            self._tagging.lexicon,
            layer,
            questions_a_second=TAGGED_CHARACTERS_A_SECOND / mean_length,
            description="Tagging",
        )
        return [{n: list(map(Entity._make, spans)) for (n,), spans in tagged.items()} for tagged in answers]
