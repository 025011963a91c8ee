"""Write the scores of several strategies, as a table and as a page of plots."""

from collections.abc import Mapping
from pathlib import Path

from ..metrics import Scores
from ..table import write_csv
from .page import write_page
from .plots import Plot


def write_comparison(folder: Path, label: str, scores: Mapping[str, Scores], notes: Mapping[str, str]) -> None:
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
