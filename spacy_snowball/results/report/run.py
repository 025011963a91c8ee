"""Write `report.html`. The rows and patterns go in as JSON, and `run.js` draws one page of them at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..outcome import Evidence, Outcome, distinct_sentences
from .page import write_page
from .plots import Plot

SENTENCES_EACH = 5
SENTENCES_IN_ALL = 60_000  # Beyond this, each row keeps fewer, though never none.
MAX_PATTERNS = 2_000
PATTERN_EXAMPLES = 3
CONFIDENCE_BINS = 20


def write_report(path: Path, outcome: Outcome) -> None:
    sentences_each = _sentences_each(outcome)
    patterns = outcome.patterns[:MAX_PATTERNS]
    rows_of: Counter[str] = Counter()
    examples: dict[str, list[Evidence]] = defaultdict(list)
    for row in outcome.rows:
        for pattern, mention in {mention.pattern: mention for mention in reversed(row.evidence)}.items():
            rows_of[pattern] += 1
            if rows_of[pattern] <= PATTERN_EXAMPLES:
                examples[pattern].append(mention)

    # Pattern texts are many times repeated, so they go by number.
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))

    def sentences(mentions: Iterable[Evidence]) -> list[tuple[object, ...]]:
        return [(m.doc_id, round(m.confidence, 2), numbers[m.pattern], m.excerpt()) for m in mentions]

    arguments = next((len(row.evidence[0].spans) for row in outcome.rows if row.evidence), len(outcome.columns))
    data = {
        "columns": outcome.columns,
        # Where the columns are not the arguments, as with roles, they cannot name a pattern's slots.
        "slots": outcome.columns if arguments == len(outcome.columns) else (),
        "rows": [
            (
                row.cells,
                round(row.confidence, 4),
                len(row.evidence),
                row.round,
                numbers[row.pattern],
                row.parent,
                sentences(distinct_sentences(row.evidence, sentences_each)),
            )
            for row in outcome.rows
        ],
        "patterns": [
            (
                numbers[p.text],
                p.learner,
                round(p.confidence, 4),
                p.support,
                rows_of[p.text],
                sentences(examples[p.text]),
            )
            for p in patterns
        ],
        "texts": list(numbers),
    }
    write_page(
        path,
        "run.html",
        outcome=outcome,
        data=data,
        given=sum(row.round == 0 for row in outcome.rows),
        mentions=sum(len(row.evidence) for row in outcome.rows),
        sentences_each=sentences_each,
        patterns_shown=len(patterns),
        plots=list(_plots(outcome)),
    )


def _sentences_each(outcome: Outcome) -> int:
    counts = [len(row.evidence) for row in outcome.rows]
    caps = range(SENTENCES_EACH, 1, -1)
    return next((cap for cap in caps if sum(min(count, cap) for count in counts) <= SENTENCES_IN_ALL), 1)


def _plots(outcome: Outcome) -> Iterator[Plot]:
    if outcome.rows:
        counts = Counter(min(int(row.confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1) for row in outcome.rows)
        bins = range(min(*counts, CONFIDENCE_BINS // 2), CONFIDENCE_BINS)
        yield Plot(
            title="Rows by confidence",
            x_title="confidence, from",
            labels=[f"{index / CONFIDENCE_BINS:.2f}" for index in bins],
            series={"rows": [counts[index] for index in bins]},
            bars=True,
        )
    if rounds := outcome.rounds:
        labels = [str(number) for number in range(1, len(rounds) + 1)]
        believed = {"in all": [r.believed for r in rounds], "new": [r.promoted for r in rounds]}
        yield Plot(title="Rows trusted to teach", x_title="round", labels=labels, series=believed)
        yield Plot(
            title="Patterns weighed", x_title="round", labels=labels, series={"patterns": [r.patterns for r in rounds]}
        )
