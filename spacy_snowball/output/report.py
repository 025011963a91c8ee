"""Write offline pages. In `report.html` the rows and patterns are JSON, and `run.js` draws a page of them at a time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import __version__
from ..result import Evidence, Result, distinct_sentences

LABEL_CHARACTERS = 40  # that fit along the x axis


@dataclass(frozen=True, slots=True, kw_only=True)
class Plot:
    """Each series has one value for each label on the x axis, or None for a gap."""

    title: str
    x_title: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float | None]]
    bars: bool = False
    shares: bool = False  # The y axis runs from 0 to 100%.

    @property
    def ticks(self) -> Sequence[float]:
        """Round values on the y axis, from 0 to just above the data."""
        if self.shares:
            return (0, 0.2, 0.4, 0.6, 0.8, 1)
        top = max([1, *(value or 0 for values in self.series.values() for value in values)])
        power = 10 ** max(0, math.floor(math.log10(top / 4)))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= top)
        return range(0, math.ceil(top) + step, step)

    @property
    def label_step(self) -> int:
        return math.ceil(sum(len(label) + 1 for label in self.labels) / LABEL_CHARACTERS)

    def print(self, value: float) -> str:
        return f"{value:.0%}" if self.shares else f"{value:,}"


def write_page(path: Path, template: str, **values: object) -> None:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    pages.filters["count"] = "{:,}".format
    pages.filters["percent"] = lambda share: "–" if share is None else f"{share:.0%}"
    page = pages.get_template(template).render(version=__version__, **values)
    path.write_text(page, encoding="utf8", errors="replace")


REPORT = "report.html"
SENTENCES_EACH = 5
SENTENCES_IN_ALL = 60_000  # Beyond this, each row keeps fewer, though never none.
MAX_PATTERNS = 2_000
PATTERN_EXAMPLES = 3
CONFIDENCE_BINS = 20


def write_report(path: Path, result: Result) -> None:
    sentences_each = _sentences_each(result)
    patterns = result.patterns[:MAX_PATTERNS]
    rows_of: Counter[str] = Counter()
    examples: dict[str, list[Evidence]] = defaultdict(list)
    for row in result.rows:
        for pattern, mention in {mention.pattern: mention for mention in reversed(row.evidence)}.items():
            rows_of[pattern] += 1
            if rows_of[pattern] <= PATTERN_EXAMPLES:
                examples[pattern].append(mention)

    # Pattern texts are many times repeated, so they go by number.
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))

    def sentences(mentions: Iterable[Evidence]) -> list[tuple[object, ...]]:
        return [(m.doc_id, round(m.confidence, 2), numbers[m.pattern], m.excerpt()) for m in mentions]

    arguments = next((len(row.evidence[0].spans) for row in result.rows if row.evidence), len(result.columns))
    data = {
        "columns": result.columns,
        # Where the columns are not the arguments, as with roles, they cannot name a pattern's slots.
        "slots": result.columns if arguments == len(result.columns) else (),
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
            for row in result.rows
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
        result=result,
        data=data,
        given=sum(row.round == 0 for row in result.rows),
        mentions=sum(len(row.evidence) for row in result.rows),
        sentences_each=sentences_each,
        patterns_shown=len(patterns),
        plots=list(_plots(result)),
    )


def _sentences_each(result: Result) -> int:
    counts = [len(row.evidence) for row in result.rows]
    caps = range(SENTENCES_EACH, 1, -1)
    return next((cap for cap in caps if sum(min(count, cap) for count in counts) <= SENTENCES_IN_ALL), 1)


def _plots(result: Result) -> Iterator[Plot]:
    if result.rows:
        counts = Counter(min(int(row.confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1) for row in result.rows)
        bins = range(min(*counts, CONFIDENCE_BINS // 2), CONFIDENCE_BINS)
        yield Plot(
            title="Rows by confidence",
            x_title="confidence, from",
            labels=[f"{index / CONFIDENCE_BINS:.2f}" for index in bins],
            series={"rows": [counts[index] for index in bins]},
            bars=True,
        )
    if rounds := result.rounds:
        labels = [str(number) for number in range(1, len(rounds) + 1)]
        believed = {"in all": [r.believed for r in rounds], "new": [r.promoted for r in rounds]}
        yield Plot(title="Rows trusted to teach", x_title="round", labels=labels, series=believed)
        yield Plot(
            title="Patterns weighed", x_title="round", labels=labels, series={"patterns": [r.patterns for r in rounds]}
        )
