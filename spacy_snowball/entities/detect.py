"""Find the mentions of a whole corpus, tagging no more of it than is needed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import repeat
from typing import Any

import numpy as np

from ..config import TermLists
from ..corpus.records import Document, Entity
from ..execution.cache import digest
from ..execution.pipelines import Pipeline
from ..execution.shards import ShardedCorpus
from ..execution.workers import seldom_collected
from ..lang.lexicon import Lexicon
from ..lang.sentences import sentence_starts
from ..lang.text import one_line, plain
from .coref import resolve_names
from .label import Name, NameLabeler, Votes
from .mentions import NOUN_PHRASE, QUANTITIES, Form, MarkedText, Mention, MentionSources, MentionTable, tabulate
from .phrases import Phrase, PhraseCounts, ShardScan, add_up, scan_shard
from .tagger import NameInPhrase, find_terms, label_windows, tag_documents

# A pipeline's spans, by the number of their document.
Tagged = Mapping[int, Sequence[Entity]]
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
    sources: MentionSources = field(default_factory=MentionSources)
    # Show the tagger every word, not just a few windows around each distinct name.
    everything: bool = False

    @property
    def finds_names(self) -> bool:
        """Do we find the names ourselves? A user's own pipeline has the last word, as their spans do."""
        uses_entities = self.sources.entities and not self.sources.span_group
        return uses_entities and self.pipeline.is_stock and self.lexicon.capitals_mark_names


@seldom_collected()
def find_mentions(corpus: ShardedCorpus, tagging: Tagging) -> list[MentionTable]:
    """Return each shard's mentions."""
    finder = _MentionFinder(corpus, tagging)
    # A name's label depends on the whole corpus. The tagger's answers, which are the costly part, do not.
    key = digest(tagging, [shard.key for shard in corpus.shards])
    tables = corpus.map(
        mark_shard,
        finder.arguments,
        key=lambda _: key,
        characters_a_second=MARKED_CHARACTERS_A_SECOND,
        description="Finding mentions",
    )
    return [MentionTable(rows, list(map(Form._make, forms))) for rows, forms in tables]


def find_names(text: str, entities: Sequence[Entity], lexicon: Lexicon) -> list[Mention] | None:
    """Take the steps of `find_mentions` on one tagged text. Return None if its capitals tell nothing."""
    (scanned,), counts = add_up([scan_shard([Document("", text)], lexicon)])
    if (scan := next(scanned.scans())) is None:
        return None
    names = NameLabeler(counts, lexicon).names_from_entities([(text, scan, entities)])
    return resolve_names(plain(text), scan, names, lexicon)


class _MentionFinder:
    """Does each step only when a shard that is not in the cache asks for it."""

    def __init__(self, corpus: ShardedCorpus, tagging: Tagging) -> None:
        self._corpus, self._tagging = corpus, tagging
        self._finds_names = tagging.finds_names and not corpus.is_marked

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
    def _scanned(self) -> tuple[list[ShardScan], PhraseCounts]:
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
        labeler = NameLabeler(self._scanned[1], self._tagging.lexicon)
        if not self._tagging.everything:
            return labeler.names(partial(self._poll, labeler))
        return labeler.names_from_entities(
            (document.text, scan, tagged[n])
            for shard, scanned, tagged in zip(self._corpus.shards, self._scanned[0], self._tagged, strict=True)
            for n, (document, scan) in enumerate(zip(self._corpus.read(shard), scanned.scans(), strict=True))
            if scan
        )

    def _poll(self, labeler: NameLabeler, wanted: Mapping[str, int]) -> Votes:
        """Show the tagger the first few occurrences of each wanted name."""
        needed = dict(wanted)
        segments = {p: found for p, found in labeler.segments.items() if any(one.text in needed for one in found)}
        asked: list[dict[NameInPhrase, str]] = [{} for _ in self._corpus.shards]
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


def mark(
    text: str,
    lexicon: Lexicon,
    *,
    entities: Sequence[Entity] = (),
    names: Sequence[Mention] | None = None,
    starts: Sequence[int] = (),
    extra: Sequence[Entity] = (),
    terms: TermLists = (),
) -> MarkedText:
    """Take a plain text's `entities` as they are or, given its `names`, only the quantities; then add the rest."""
    starts = starts or sentence_starts(text, lexicon, entities if names is None else ())
    kept = [entity for entity in entities if names is None or entity[2] in QUANTITIES]
    spans = {*kept, *extra, *(find_terms(text, terms) if terms else ())}
    mentions = [Mention(start, end, label, one_line(text[start:end])) for start, end, label in spans]
    return MarkedText(text, starts, sorted([*(names or ()), *mentions]), as_given=names is None)


def mark_shard(
    documents: Sequence[Document],
    lexicon: Lexicon,
    scanned: ShardScan | None,
    names: Mapping[Phrase, Sequence[Name]],
    tagged: Tagged,
    extra: Tagged,
    terms: TermLists,
) -> tuple[Any, ...]:
    """Return the shard's `MentionTable`."""

    def marked() -> Iterator[MarkedText]:
        for n, (document, scan) in enumerate(
            zip(documents, scanned.scans() if scanned else repeat(None), strict=False)
        ):
            text = plain(document.text, keep=document.spans or ())
            yield mark(
                text,
                lexicon,
                entities=tagged.get(n, ()) if document.spans is None else document.spans,
                names=resolve_names(text, scan, names, lexicon) if scan else None,
                starts=scan.sentence_starts if scan else (),
                extra=extra.get(n, ()),
                terms=terms,
            )

    return tuple(tabulate(marked(), lexicon))
