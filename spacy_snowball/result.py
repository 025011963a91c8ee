"""The result of a run, as plain values that every output is written from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

UNNAMED = "RELATION"
_SPACES = re.compile(r"\s+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """One mention of a row. Offsets count characters of the user's own document."""

    doc_id: str
    sentence: str
    sentence_start: int
    spans: tuple[tuple[int, int], ...]  # (start, end) of each argument
    confidence: float
    pattern: str
    scores: Mapping[str, float]  # by learner
    # For each argument, the name that a pronoun or description was taken for; or else empty.
    refers_to: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        """The arguments, as this sentence spells them."""
        return [self.sentence[start - self.sentence_start : end - self.sentence_start] for start, end in self.spans]

    def pieces(self) -> list[tuple[str, int | None]]:
        """Cut the sentence into stretches, each with the index of the argument that it spells, or None."""
        pieces: list[tuple[str, int | None]] = []
        done = 0
        for (start, end), argument in sorted((span, index) for index, span in enumerate(self.spans)):
            start, end = max(start - self.sentence_start, done), max(end - self.sentence_start, done)
            pieces += [(self.sentence[done:start], None), (self.sentence[start:end], argument)]
            done = end
        return [*pieces, (self.sentence[done:], None)]

    def excerpt(self, margin: int = 160) -> list[tuple[str, int | None]]:
        """Return `pieces` for reading: on one line, and cut to `margin` characters around each argument."""
        pieces = [(_SPACES.sub(" ", text), argument) for text, argument in self.pieces()]
        for index, (text, argument) in enumerate(pieces):
            if argument is not None and self.refers_to and self.refers_to[argument]:
                pieces[index] = (f"{text} [{self.refers_to[argument]}]", argument)
        for index in range(0, len(pieces), 2):
            text = pieces[index][0]
            head = text[:margin] if index > 0 else ""
            tail = text[-margin:] if index < len(pieces) - 1 else ""
            if len(text) > len(head) + len(tail):
                pieces[index] = (f"{head.rsplit(' ', 1)[0]} … {tail.split(' ', 1)[-1]}", None)
        return pieces


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """One accepted fact."""

    cells: tuple[str, ...]
    confidence: float
    evidence: Sequence[Evidence]  # the most convincing first
    # For each argument, or else empty: an ISO date or a number and its unit; and the id that the user's spans gave it.
    values: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    round: int | None = None  # in which it was first believed: 0 for the user's own rows, None if it never taught
    pattern: str = ""  # that found it
    is_confirmed: bool = False  # The user's own by an answer, and not as a seed.
    role: str = ""  # of a fill


@dataclass(frozen=True, slots=True, kw_only=True)
class PatternSummary:
    """A pattern, with `[1]`, `[2]` and so on for the arguments."""

    text: str
    learner: str
    confidence: float
    support: int  # the believed facts that have it
    role: str = ""
    rows: int = 0  # of the table, in which it gets the credit for some mention


@dataclass(frozen=True, slots=True, kw_only=True)
class Round:
    """Totals at the end of a round."""

    patterns: int
    promoted: int  # facts newly believed in this round
    believed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class MissingSeed:
    """A seed that taught nothing, and the likely reason."""

    cells: tuple[str, ...]
    reason: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """A table, and how it came about."""

    label: str
    columns: tuple[str, ...]
    rows: Sequence[Row]  # best first
    min_confidence: float | None = None
    patterns: Sequence[PatternSummary] = ()  # those that find some row, the busiest first
    rounds: Sequence[Round] = ()
    missing_seeds: Sequence[MissingSeed] = ()
    # Short facts about the run, by heading: "Corpus", "Types", "Key", "Stopped".
    notes: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        counts = f"{len(self.rows):,} rows, {len(self.patterns):,} patterns"
        return f"<{type(self).__name__} {', '.join(self.columns)}: {counts}>"

    @property
    def title(self) -> str:
        """The label or, if that was only made from the columns, those in words: "Person, title and company"."""
        if self.label != default_label(self.columns):
            return self.label
        words = "relation" if self.label == UNNAMED else f"{', '.join(self.columns[:-1])} and {self.columns[-1]}"
        return words[0].upper() + words[1:]


def default_label(columns: Sequence[str]) -> str:
    is_numbered = all(column == f"arg{n}" for n, column in enumerate(columns, 1))
    return UNNAMED if is_numbered else re.sub(r"\W+", "_", " ".join(columns)).strip("_").upper()


def at_work(patterns: Iterable[PatternSummary], rows: Iterable[Row]) -> list[PatternSummary]:
    """Return the patterns that find some of the rows, with their counts. Of two learners' twins, the first stands."""
    counts = Counter((text, row.role) for row in rows for text in {mention.pattern for mention in row.evidence})
    found = [replace(one, rows=count) for one in patterns if (count := counts.pop((one.text, one.role), 0))]
    return sorted(found, key=lambda one: (-one.rows, -one.confidence, one.text))


def distinct_sentences(evidence: Sequence[Evidence], limit: int) -> list[Evidence]:
    """Return the first `limit` mentions that are not reprints of an earlier one."""
    distinct: dict[str, Evidence] = {}
    for mention in evidence:
        distinct.setdefault(mention.sentence, mention)
        if len(distinct) == limit:
            break
    return list(distinct.values())
