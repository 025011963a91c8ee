"""`evaluate`: put a number on a table, from a gold table or from a sample that the user judges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..bootstrap.training import KEYS
from ..corpus.examples import read_examples
from ..errors import SnowballError
from ..language.lexicon import Lexicon, lexicon
from ..results.answers import ANSWERS, SAMPLE, Answer, Answers
from ..results.evidence import EVIDENCE, read_evidence
from ..results.folder import MODEL
from ..results.gold import Gold
from ..results.metrics import Scores, score_table, without_given
from ..results.occurrences import count_occurrences
from ..results.outcome import Outcome, Row
from ..results.sampling import draw_sample
from ..results.table import TABLE, read_table
from ..results.whirl import MIN_SIMILARITY
from .models import SavedModel
from .runs import RUN, reopened, saved_request

RIGHT = "yes"


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    scores: Scores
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
    gold = Gold(read_gold_rows(gold_path, table), language, similarity)
    given = _given_rows(folder)
    occurrences: Counter[str] = Counter()
    why_no_levels = "they need the corpus, and only `learn` records where that is"
    if (folder / RUN).is_file():
        try:
            with reopened(folder, cache=cache, jobs=jobs) as study:
                occurrences = count_occurrences(gold, key_column, study.collection.tables)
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


def read_gold_rows(path: Path, table: Outcome) -> Sequence[Sequence[str]]:
    """Return the gold in the table's columns: by name if the gold has them all, or else by position."""
    gold = read_examples(path)
    theirs, ours = ([name.casefold() for name in columns] for columns in (gold.columns, table.columns))
    if len(set(ours)) == len(ours) and set(ours) <= set(theirs):
        return [[row[theirs.index(name)] for name in ours] for row in gold.rows]
    if len(theirs) != len(ours):
        raise SnowballError(
            f"{path} has the columns {list(gold.columns)}, but the table has {list(table.columns)}. "
            "Give the gold the same header."
        )
    is_headless = gold.header_may_be_a_row and any(
        cell.casefold() in theirs for row in table.rows for cell in row.cells
    )
    return gold.with_header_as_row().rows if is_headless else gold.rows


class Sample:
    """Random rows of a table, with the user's verdicts on them so far. A verdict is RIGHT or one of `errors`."""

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
    if not (folder / RUN).is_file():
        return []
    seeds = saved_request(folder).seeds
    answers = Answers(folder / ANSWERS, len(seeds.columns)).verdicts("row")
    return [*seeds.rows, *(cells for cells, verdict in answers.items() if verdict == RIGHT)]


def _key_and_language(folder: Path, key: str) -> tuple[int, Lexicon]:
    """Ask the folder's model. Without one, or without a key, rows are looked up by their first column."""
    if key not in KEYS:
        raise SnowballError(f"The key must be auto, first or second, but is {key!r}.")
    learned, language = None, lexicon("en")
    if (folder / MODEL).is_dir():
        model = next(iter(SavedModel(folder).relations().values()))
        learned, language = model.key, model.lexicon
    return (learned if key == "auto" else KEYS[key]) or 0, language
