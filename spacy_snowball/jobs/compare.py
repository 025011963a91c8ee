"""`compare`: score every strategy on one tagging of a corpus."""

from pathlib import Path

from ..bootstrap.strategies import STRATEGIES
from ..compute.progress import tracked
from ..results.folder import check_output, replacing
from ..results.gold import Gold
from ..results.metrics import Scores, score_table
from ..results.occurrences import count_occurrences
from ..results.outcome import Outcome
from ..results.report.comparison import write_comparison
from ..results.tabulation import rows_of
from .evaluate import read_gold_rows
from .learn import opened
from .request import Request
from .resources import Resources
from .tagging import describe


def compare_strategies(request: Request, gold_path: Path, output: Path, resources: Resources) -> dict[str, Scores]:
    """Write comparison.csv and comparison.html, and return the scores by strategy. No learner sees the gold."""
    check_output(output, writes_model=False)
    # A faulty gold is better reported before the corpus is read.
    read_gold_rows(gold_path, Outcome(label=request.label, columns=request.seeds.columns, rows=()))
    with opened(request, resources) as study:
        tables = {}
        for strategy in tracked(STRATEGIES, "Learning"):
            trained = study.train(strategy)
            tables[strategy] = rows_of(trained.judgement, None, trained)

    seeds, key = study.request.seeds, trained.judgement.model.key or 0  # All strategies share one key.
    table = Outcome(label=study.request.label, columns=seeds.columns, rows=tables["auto"])
    gold_rows = read_gold_rows(gold_path, table)
    gold = Gold(gold_rows, study.collection.lexicon)
    occurrences = count_occurrences(gold, key, study.collection.tables)
    scores = {strategy: score_table(rows, gold, seeds.rows, key, occurrences) for strategy, rows in tables.items()}
    notes = describe(study.collection) | {
        "Key": trained.key_reason,
        "Gold": f"{gold_path.name}, {len(gold_rows):,} rows",
    }
    with replacing(output) as folder:
        write_comparison(folder, table.title, scores, notes)
    return scores
