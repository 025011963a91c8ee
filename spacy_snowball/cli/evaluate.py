"""The `evaluate` command."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from ..errors import SnowballError
from . import options as o

if TYPE_CHECKING:
    from rich.console import Console

    from ..jobs.evaluate import Evaluation, Sample
    from ..results.metrics import Score


def evaluate(
    folder: Annotated[Path, Argument(metavar="DIR", help="The --output folder of `learn` or `extract`.")],
    gold: Annotated[Path | None, Option(help="A table of true rows. Without it, you judge a random sample.")] = None,
    key: Annotated[str, Option(metavar="auto|first|second", help="The argument to look rows up by.")] = "auto",
    similarity: Annotated[
        float, Option(min=0.1, max=1, help="With --gold: how alike two names must be. 1 wants the same words.")
    ] = 0.8,
    as_json: Annotated[bool, Option("--json", help="With --gold: print one JSON line for each score.")] = False,
    sample: Annotated[int, Option(min=1, help="Without --gold: how many rows to judge.")] = 100,
    random_seed: Annotated[int, Option(help="Without --gold: draws another sample.")] = 0,
    jobs: o.Jobs = None,
    cache: o.MovedCache = None,
) -> None:
    """Score a table against true rows, or judge a random sample of it."""
    from rich.console import Console

    from ..jobs.evaluate import Sample, evaluate_table
    from ..jobs.fills import is_roles_folder
    from . import roles

    console = Console(highlight=False)
    if as_json and (gold is None or is_roles_folder(folder)):
        raise SnowballError("--json prints the scores of a relation's table, and needs --gold.")
    if is_roles_folder(folder):
        roles.evaluate(folder, gold)
    elif gold is None:
        drawn = Sample(folder, sample, random_seed, key)
        _judge(console, drawn)
        _print_estimate(console, drawn)
    else:
        evaluation = evaluate_table(folder, gold, key=key, similarity=similarity, cache=cache, jobs=jobs)
        if not as_json:
            _print_evaluation(console, evaluation)
        for metric, level, score in evaluation.scores.lines() if as_json else ():
            shares = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
            echo(json.dumps({"metric": metric, "occurrences": level, **shares, **asdict(score)}))
        if evaluation.why_no_levels:
            echo(f"There are no levels of occurrence: {evaluation.why_no_levels}", err=True)


def print_scores(console: "Console", heading: str, scores: Mapping[str, "Score"]) -> None:
    from rich.table import Table

    table = Table(heading, box=None, pad_edge=False)
    for name in ("precision", "recall", "F1", "right", "judged", "gold"):
        table.add_column(name, justify="right")
    for name, score in scores.items():
        shares = ("-" if share is None else f"{share:.3f}" for share in (score.precision, score.recall, score.f1))
        table.add_row(name, *shares, *(f"{count:,}" for count in (score.right, score.judged, score.wanted)))
    console.print(table)
    console.print()


def _print_evaluation(console: "Console", evaluation: "Evaluation") -> None:
    from .asking import plain

    scores = evaluation.scores
    levels = {f"Ideal, {level}+ occurrences": score for level, score in scores.levels.items()}
    print_scores(console, "metric", {"plain": scores.plain, "Ideal, all gold keys": scores.listed, **levels})
    console.print("Plain judges every row, and so takes the gold as complete.")
    console.print(plain(f"Ideal judges only the most confident row for each {evaluation.key} in the gold."))
    console.print(f"Rows that you gave ({evaluation.given:,}) are left out of the table and the gold.")


def _judge(console: "Console", sample: "Sample") -> None:
    from ..jobs.evaluate import RIGHT
    from .asking import CONTROLS, QUIT, SKIP, UNDO, ask, describe_row, numbered

    choices = {"y": RIGHT, **numbered(sample.errors), **CONTROLS}
    skipped: set[int] = set()
    while pending := set(range(len(sample.rows))) - sample.verdicts().keys() - skipped:
        number = min(pending)
        row = sample.rows[number]
        title = f"Row {number + 1} of {len(sample.rows)}: do the sentences state this? If not, what is wrong?"
        evidence = sample.evidence.get(row.cells, ())
        choice = ask(console, describe_row(sample.columns, row.cells), evidence, choices, title=title)
        if choice == QUIT:
            return
        if choice == SKIP:
            skipped.add(number)
        elif choice == UNDO:
            sample.answers.undo()
        else:
            sample.judge(row, choice)


def _print_estimate(console: "Console", sample: "Sample") -> None:
    from ..jobs.evaluate import RIGHT
    from ..results.sampling import wilson_interval
    from .asking import plain

    counts = Counter(sample.verdicts().values())
    right, judged = counts[RIGHT], counts.total()
    if not judged:
        raise SnowballError("No row was judged. Answer in a terminal, or give a table of true rows with --gold.")
    totals = {"Precision": judged}
    if 0 < counts[sample.errors[sample.key]] < judged:  # Nobody looks up a key that is junk.
        totals[f"For look-ups by {sample.columns[sample.key]}"] = judged - counts[sample.errors[sample.key]]
    console.print()
    for name, total in totals.items():
        low, high = wilson_interval(right, total)
        console.print(plain(f"{name}: {right / total:.0%} ({right} of {total}; 95% interval {low:.0%} to {high:.0%})"))
    for error in dict.fromkeys([*sample.errors, *counts]):
        if error != RIGHT:
            console.print(plain(f"  {error}: {counts[error]}"))
    if left := len(sample.rows) - judged:
        console.print(f"Rows not yet judged: {left}. Run the same command to go on.")
    console.print(plain(f"Your verdicts are in {sample.answers.path}."), soft_wrap=True)
