"""Find the mentions of a whole corpus, tagging no more of it than is needed."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import repeat
from typing import Any

import numpy as np

from ..corpus.passages import passages, readable
from ..corpus.records import Document, LinkedEntity
from ..execution.cache import digest, stage, stage_key
from ..execution.pipelines import Pipeline
from ..execution.shards import ShardedCorpus
from ..execution.workers import seldom_collected
from ..lang.identify import unreadable
from ..lang.lexicon import Lexicon
from ..lang.sentences import sentence_starts
from ..lang.text import one_line, plain, without_tickers
from .codes import find_codes
from .label import Name, NameLabeler, Votes
from .mentions import (
    NOUN_PHRASE,
    QUANTITIES,
    Form,
    MarkedText,
    Mention,
    MentionSources,
    MentionTable,
    clear_of,
    tabulate,
)
from .names import resolve_names, with_full_names
from .phrases import Phrase, PhraseCounts, ShardScan, add_up, scan_shard
from .references import find_references
from .tagger import NameInPhrase, find_terms, label_windows, tag_documents
from .values import VALUE_LABELS, value_reader

# A pipeline's spans, by the number of their document.
Tagged = Mapping[int, Sequence[LinkedEntity]]
# Rough rates on one core, from which to judge whether workers would pay.
SCANNED_CHARACTERS_A_SECOND = 4_000_000
MARKED_CHARACTERS_A_SECOND = 2_000_000
TAGGED_CHARACTERS_A_SECOND = 80_000
WINDOWS_A_SECOND = 2_000
# The windows that the tagger is shown. At this rate they take about a tenth of a large run.
FEWEST_LOOKS, PHRASES_FOR_A_LOOK = 8_000, 200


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

    @property
    def is_selective(self) -> bool:
        """Are documents left out that a stock pipeline would misread?"""
        return self.pipeline.is_stock and self.sources.entities and not self.sources.terms

    def prepared(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Cut long documents into passages, and leave out the unreadable."""
        if not self.is_selective:
            return passages(documents)
        return readable(passages(documents), partial(unreadable, lexicon=self.lexicon), self.pipeline.name)


@seldom_collected()
def find_mentions(corpus: ShardedCorpus, tagging: Tagging) -> list[MentionTable]:
    """Return each shard's mentions."""
    finder = _MentionFinder(corpus, tagging)
    # A name's label depends on the whole corpus. The tagger's answers, which are the costly part, do not.
    earlier = [stage_key(function) for function in (scan_shard, label_windows, tag_documents)]
    key = digest(tagging, earlier, [shard.key for shard in corpus.shards])
    tables = corpus.map(
        mark_shard,
        finder.arguments,
        key=lambda _: key,
        characters_a_second=MARKED_CHARACTERS_A_SECOND,
        description="Finding mentions",
    )
    shared = cache(lambda form: Form._make(map(sys.intern, form)))  # Most forms stand in many shards.
    return [MentionTable(rows, list(map(shared, forms)), digests) for rows, forms, digests in tables]


def find_names(text: str, entities: Sequence[LinkedEntity], lexicon: Lexicon) -> list[Mention] | None:
    """Take the steps of `find_mentions` on one tagged text. Return None if its capitals tell nothing."""
    if unreadable(text, lexicon):
        return []
    text = plain(text, lexicon)
    (scanned,), counts = add_up([scan_shard([Document("", text)], lexicon)])
    if (scan := next(scanned.scans())) is None:
        return None
    names = NameLabeler(counts, lexicon).names_from_entities([(text, scan, entities)])
    return resolve_names(text, scan, names, lexicon)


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
            self._tagging.sources,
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
            phrases = sum(len(scanned.places) for scanned in self._scanned[0])
            return labeler.names(partial(self._poll, labeler), max(FEWEST_LOOKS, phrases // PHRASES_FOR_A_LOOK))
        return labeler.names_from_entities(
            (plain(document.text, self._tagging.lexicon), scan, tagged[n])
            for shard, scanned, tagged in zip(self._corpus.shards, self._scanned[0], self._tagged, strict=True)
            for n, (document, scan) in enumerate(zip(self._corpus.read(shard), scanned.scans(), strict=True))
            if scan
        )

    def _poll(self, labeler: NameLabeler, wanted: Mapping[str, int]) -> Votes:
        """Show the tagger a few occurrences of each wanted name, drawn by their texts' checksums."""
        needed = dict(wanted)
        segments = {p: found for p, found in labeler.segments.items() if any(one.text in needed for one in found)}
        asked: list[dict[NameInPhrase, str]] = [{} for _ in self._corpus.shards]
        samples = []
        for n, scanned in enumerate(self._scanned[0]):
            is_wanted = np.array([phrase in segments for phrase in scanned.phrases], dtype=bool)
            samples += [(*sample, n) for sample in scanned.samples[is_wanted[scanned.samples[:, -1]]].tolist()]
        for _, start, end, document, phrase, n in sorted(samples):
            for segment in segments[self._scanned[0][n].phrases[phrase]]:
                if needed.get(segment.text):
                    asked[n][document, start, end, segment.start, segment.end] = segment.text
                    needed[segment.text] -= 1
        answers = self._corpus.ask(
            label_windows,
            [sorted(questions) for questions in asked],
            self._tagging.pipeline,
            self._tagging.lexicon,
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
        return [{n: list(map(LinkedEntity._make, spans)) for (n,), spans in tagged.items()} for tagged in answers]


def mark(
    text: str,
    lexicon: Lexicon,
    sources: MentionSources = MentionSources(),  # noqa: B008 (frozen)
    *,
    entities: Sequence[LinkedEntity] = (),
    names: Sequence[Mention] | None = None,
    starts: Sequence[int] = (),
    extra: Sequence[LinkedEntity] = (),
) -> MarkedText:
    """Take a plain text's `entities` as they are or, given its `names`, only the quantities; then add the rest."""

    def mentions(spans: Iterable[LinkedEntity]) -> list[Mention]:
        return [
            Mention(start, end, label, one_line(text[start:end]), False, key)
            for start, end, label, key in sorted({*spans})
        ]

    values = [LinkedEntity(*value[:3]) for value in value_reader(lexicon).find(text)] if sources.values else []
    codes = mentions(find_codes(text, sources.regexes)) if sources.regexes else []
    if not (entities or names or values or codes or extra or sources.terms):
        return MarkedText(text, (0, len(text)), (), as_given=names is None)
    if names is None:
        starts = starts or sentence_starts(without_tickers(text, lexicon, entities), lexicon, entities)
        found = with_full_names(text, starts, mentions(entities), lexicon)
        others = [*codes, *clear_of(mentions(values), [*found, *codes])]
    else:
        starts = starts or sentence_starts(without_tickers(text, lexicon), lexicon)
        by_tagger = QUANTITIES - VALUE_LABELS if sources.values else QUANTITIES
        read = clear_of(mentions(values), codes)
        # "Studio 54" outreaches its number, and "6 April 1953" any name inside it.
        found = clear_of(clear_of(names, codes), read, longer=True)
        others = [*codes, *clear_of(read, found)]
        others += clear_of(mentions(entity for entity in entities if entity.label in by_tagger), others)
    others += mentions([*extra, *find_terms(text, sources.terms)] if sources.terms else extra)
    references = clear_of(find_references(text, starts, found, lexicon), [*codes, *mentions(extra)])
    return MarkedText(text, starts, sorted({*found, *others, *references}), as_given=names is None)


@stage(version=2)
def mark_shard(
    documents: Sequence[Document],
    lexicon: Lexicon,
    scanned: ShardScan | None,
    names: Mapping[Phrase, Sequence[Name]],
    tagged: Tagged,
    extra: Tagged,
    sources: MentionSources,
) -> tuple[Any, ...]:
    """Return the shard's `MentionTable`. The version also stands for the way that `names` are labelled."""

    def marked() -> Iterator[MarkedText]:
        for n, (document, scan) in enumerate(
            zip(documents, scanned.scans() if scanned else repeat(None), strict=False)
        ):
            text = plain(document.text, lexicon)
            yield mark(
                text,
                lexicon,
                sources,
                entities=tagged.get(n, ()) if document.spans is None else document.linked_spans,
                names=resolve_names(text, scan, names, lexicon) if scan else None,
                starts=scan.sentence_starts if scan else (),
                extra=extra.get(n, ()),
            )

    return tuple(tabulate(marked(), lexicon))
