"""Write offline pages. In `report.html` the rows and patterns are JSON, and `run.js` draws a page of them at a time."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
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


def render_template(template: str, **values: object) -> str:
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
    return pages.get_template(template).render({"version": __version__, "live": False} | values)


def write_page(path: Path, template: str, **values: object) -> None:
    path.write_text(render_template(template, **values), encoding="utf8", errors="replace")


REPORT = "report.html"
SENTENCES_EACH = 5
SENTENCES_IN_ALL = 60_000  # Beyond this, each row keeps fewer, though never none.
PATTERN_EXAMPLES, PATTERNS_WITH_SEVERAL = 3, 2_000
CONFIDENCE_BINS = 20


def write_report(path: Path, result: Result) -> None:
    sentences_each = _sentences_each(result)
    data = page_data(result, sentences_each)
    write_page(path, "run.html", result=result, data=data, sentences_each=sentences_each)


def page_data(result: Result, sentences_each: int) -> dict[str, object]:
    """Return all that the page shows of a result. Rows and patterns point at each other by number."""
    numbers = {(pattern.text, pattern.role): n for n, pattern in enumerate(result.patterns)}
    examples: list[list[object]] = [[] for _ in result.patterns]
    # For each pattern, the first of the user's own rows that has it, and that sentence.
    taught: dict[int, tuple[int, object]] = {}
    rows = []
    for position, row in enumerate(result.rows):
        by_pattern: dict[int, Evidence] = {}
        for mention in row.evidence:
            if (number := numbers.get((mention.pattern, row.role))) is not None:
                by_pattern.setdefault(number, mention)
        for number, mention in by_pattern.items():
            if row.round == 0:
                taught[number] = taught.get(number) or (position, sentence_data(mention))
            elif len(examples[number]) < (PATTERN_EXAMPLES if number < PATTERNS_WITH_SEVERAL else 1):
                examples[number].append(sentence_data(mention))
        spellings = {" ".join(name.split()) for mention in row.evidence for name in _written_names(mention)}
        origin = ("confirmed" if row.is_confirmed else "seed") * (row.round == 0)
        sentences = (
            list(map(sentence_data, distinct_sentences(row.evidence, sentences_each))) if sentences_each else None
        )
        rows.append(
            (
                row.cells,
                row.confidence,
                len(row.evidence),
                origin,
                list(by_pattern),
                sorted(spellings - set(row.cells)),
                sentences,
            )
        )
    return {
        "columns": result.columns,
        "isRoles": any(row.role for row in result.rows),
        "rows": rows,
        "patterns": [
            (one.text, one.role, one.confidence, one.rows, examples[n], taught.get(n))
            for n, one in enumerate(result.patterns)
        ],
        "totals": render_template("totals.html", result=result),
        "run": render_template("about.html", result=result, plots=list(_plots(result))),
    }


def sentence_data(mention: Evidence) -> tuple[object, ...]:
    return (
        mention.doc_id,
        round(mention.confidence, 2),
        mention.pattern,
        mention.scores.get("reader"),
        mention.excerpt(),
    )


def _written_names(mention: Evidence) -> Iterator[str]:
    return (name for name, stands_for in zip_longest(mention.names, mention.refers_to) if not stands_for)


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
    if len(rounds := result.rounds) > 1:
        labels = [str(number) for number in range(1, len(rounds) + 1)]
        believed = {"in all": [r.believed for r in rounds], "new": [r.promoted for r in rounds]}
        yield Plot(title="Rows sure enough to learn from", x_title="round", labels=labels, series=believed)
