"""`evaluate` and `compare`: score a table against gold or a judged sample, or score every strategy."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..config import KEY_COLUMNS, STRATEGIES, Resources
from ..errors import SnowballError
from ..lang.lexicon import Lexicon, lexicon
from ..output.answers import YES, Answer, Answers
from ..output.folder import ANSWERS, MODEL, SAMPLE, check_output, replacing
from ..output.report import Plot, write_page
from ..output.table import EVIDENCE, TABLE, read_evidence, read_table, write_csv
from ..pipeline.saved import SavedModel
from ..progress import tracked
from ..relations.request import RunConfig
from ..result import Result, Row
from ..runs.record import read_record
from ..runs.relations import RelationRun, opened, reopened
from .gold import MIN_SIMILARITY, Gold, read_gold_rows
from .metrics import TableScores, count_occurrences, draw_sample, score_table, without_given


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    scores: TableScores
    key: str  # the column by which the Ideal metric looks rows up
    given: int
    why_no_levels: str


def evaluate_table(
    folder: Path,
    gold_path: Path,
    *,
    key: str = "auto",
    similarity: float = MIN_SIMILARITY,
    cache: Path | None = None,
    jobs: int | None = None,
) -> Evaluation:
    """Score the table in an output folder. The levels of occurrence need the run's corpus, or its cache."""
    table = read_table(folder / TABLE)
    key_column, language = _key_and_language(folder, key)
    gold = Gold(read_gold_rows(gold_path, table.columns, table.rows), language, similarity)
    given = _given_rows(folder)
    occurrences: Counter[str] = Counter()
    why_no_levels = "they need the corpus, and only `learn` records where that is"
    if (folder / RelationRun.record).is_file():
        try:
            with reopened(folder, cache, jobs) as run:
                occurrences = count_occurrences(gold, key_column, run.corpus.tables)
            why_no_levels = "apart from the seeds, the corpus mentions no key of the gold"
        except (SnowballError, OSError) as error:
            why_no_levels = f"they need the run's corpus or its cache. {error}"
    scores = score_table(table.rows, gold, given, key_column, occurrences)
    return Evaluation(
        scores=scores,
        key=table.columns[key_column],
        given=len(given),
        why_no_levels="" if scores.levels else why_no_levels,
    )


class Sample:
    """Random rows of a table, with the user's verdicts on them so far. A verdict is YES or one of `errors`."""

    def __init__(self, folder: Path, size: int = 100, seed: int = 0, key: str = "auto") -> None:
        table = read_table(folder / TABLE)
        self.columns = table.columns
        self.key, language = _key_and_language(folder, key)
        self.rows = draw_sample(without_given(table.rows, _given_rows(folder), language), size, seed)
        if not self.rows:
            raise SnowballError(f"{folder / TABLE} has no rows to judge, other than your own.")
        self.evidence = read_evidence(folder / EVIDENCE)
        self.errors = [f"wrong {name}" for name in (*table.columns, "relationship")]
        self.answers = Answers(folder / SAMPLE, len(table.columns))

    def judge(self, row: Row, verdict: str) -> None:
        self.answers.add(Answer("sample", row.cells, verdict))

    def verdicts(self) -> dict[int, str]:
        """Return the verdicts, by position in `rows`."""
        saved = self.answers.verdicts("sample")
        return {number: saved[row.cells] for number, row in enumerate(self.rows) if row.cells in saved}


def _given_rows(folder: Path) -> list[tuple[str, ...]]:
    """Return the seeds and the rows confirmed in review. Only `learn` takes either."""
    if not (folder / RelationRun.record).is_file():
        return []
    seeds = read_record(folder / RelationRun.record, RunConfig).config.seeds
    answers = Answers(folder / ANSWERS, len(seeds.columns)).verdicts("row")
    return [*seeds.rows, *(cells for cells, verdict in answers.items() if verdict == YES)]


def _key_and_language(folder: Path, key: str) -> tuple[int, Lexicon]:
    """Ask the folder's model. Without one, or without a key, rows are looked up by their first column."""
    if key not in KEY_COLUMNS:
        raise SnowballError(f"The key must be auto, first or second, but is {key!r}.")
    learned, language = None, lexicon("en")
    if (folder / MODEL).is_dir():
        model = next(iter(SavedModel(folder).relations().values())).learned
        learned, language = model.key, model.lexicon
    return (learned if key == "auto" else KEY_COLUMNS[key]) or 0, language


def compare_strategies(
    config: RunConfig, gold_path: Path, output: Path, resources: Resources
) -> dict[str, TableScores]:
    """Write comparison.csv and comparison.html, and return the scores by strategy. No learner sees the gold."""
    check_output(output, writes_model=False)
    read_gold_rows(gold_path, config.seeds.columns)  # A faulty gold is better reported before the corpus is read.
    with opened(config, output, resources) as run:
        tables = {}
        for strategy in tracked(STRATEGIES, "Learning"):
            fitted = run.trainer.fit(strategy_name=strategy)
            tables[strategy] = fitted.rows()
    assert fitted.fit
    seeds, key = run.config.seeds, fitted.model.key or 0  # All strategies share one key.
    gold_rows = read_gold_rows(gold_path, seeds.columns, tables["auto"])
    gold = Gold(gold_rows, run.corpus.lexicon)
    occurrences = count_occurrences(gold, key, run.corpus.tables)
    scores = {strategy: score_table(rows, gold, seeds.rows, key, occurrences) for strategy, rows in tables.items()}
    notes = run.corpus.describe() | {
        "Key": fitted.fit.notes["Key"],
        "Gold": f"{gold_path.name}, {len(gold_rows):,} rows",
    }
    with replacing(output) as folder:
        write_comparison(folder, Result(label=run.config.label, columns=seeds.columns, rows=()).title, scores, notes)
    return scores


def write_comparison(folder: Path, label: str, scores: Mapping[str, TableScores], notes: Mapping[str, str]) -> None:
    """Write comparison.csv and comparison.html. All `scores`, by strategy, are on one corpus and one gold."""
    write_csv(
        folder / "comparison.csv",
        ("strategy", "metric", "occurrences", "precision", "recall", "f1", "right", "judged", "wanted"),
        (
            (strategy, metric, level, s.precision, s.recall, s.f1, s.right, s.judged, s.wanted)
            for strategy, scored in scores.items()
            for metric, level, s in scored.lines()
        ),
    )
    levels = next(iter(scores.values())).levels
    plots = [
        Plot(
            title=measure.capitalize(),
            x_title="least number of sentences that hold the true row",
            labels=list(map(str, levels)),
            series={name: [getattr(s, measure) for s in scored.levels.values()] for name, scored in scores.items()},
            shares=True,
        )
        for measure in ("recall", "precision")
    ]
    write_page(
        folder / "comparison.html",
        "comparison.html",
        label=label,
        scores=scores,
        levels=levels,
        plots=plots,
        notes=notes,
    )
