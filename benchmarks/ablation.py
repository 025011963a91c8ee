"""Take out each part of `auto` in turn, and see what the table loses.

python benchmarks/ablation.py TASKS SCORER
"""

import argparse
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from harness import print_table, tasks_in

from spacy_snowball.relations import occurrences, stack
from spacy_snowball.relations.constraints import LocalRivals
from spacy_snowball.relations.learners import features
from spacy_snowball.relations.learners.labels import CrossDocumentCheck, KeyedLabels
from spacy_snowball.relations.learners.weighted import WeightedLearner

TASKS = ("headquarters-1987", "executives", "side-effects", "work-for", "kill")
Change = AbstractContextManager[Any]


def wrapped(owner: Any, name: str, wrapper: Callable[..., Any]) -> Change:
    original = getattr(owner, name)
    return patch.object(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))


def only_features(keep: Callable[[str], bool]) -> Change:
    return wrapped(features, "surface_features", lambda real, *args: (list(filter(keep, row)) for row in real(*args)))


def changes() -> Iterator[tuple[str, Change, str]]:
    """Yield each part's name, a change that takes it out, and any settings that do."""
    yield "Nothing", nullcontext(), ""
    yield "Rounds after the first", nullcontext(), "[loop]\nmax_rounds = 1"
    yield (
        "CrossDocumentCheck from other documents only",
        wrapped(CrossDocumentCheck, "find", lambda real, *args, other_document: real(*args, other_document=False)),
        "",
    )
    yield "Allowing for chance", wrapped(KeyedLabels, "_chance", lambda real, *args: real(*args) * 0 + 1e-3), ""
    yield "Patterns with gaps, and stems", only_features(lambda one: "…" not in one and "*" not in one), ""
    yield (
        "The prior on distance",
        wrapped(WeightedLearner, "_priors", lambda real, *args: (real(*args)[0] * 0, real(*args)[1])),
        "",
    )
    yield (
        "Skipping lists and asides",
        wrapped(
            features,
            "surface_features",
            lambda real, contexts, *args: real([one._replace(core=one.middle) for one in contexts], *args),
        ),
        "",
    )
    yield "The path learner", nullcontext(), "[auto]\nmax_parsed = 0"
    yield "Rivals within a document", patch.object(LocalRivals, "compare", lambda _, own: (own, own)), ""
    yield "Choosing one direction", patch.object(stack, "mirrors", lambda facts: np.full(len(facts), -1)), ""
    yield "The base rate", patch.object(stack, "HIGHEST_BASE_RATE", 0), ""
    yield "Sharing between spellings", patch.object(occurrences, "merge_kindred", lambda f, _: np.arange(len(f))), ""
    yield "Pooling a fact's statements", patch.object(stack, "WORTH_OF_REPEATS", 0), ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tasks", "scorer"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    tasks = [tasks_in(paths.tasks, paths.scorer)[name] for name in TASKS]
    rows = []
    with TemporaryDirectory() as folder:
        config = Path(folder, "settings.cfg")
        for name, change, settings in changes():
            config.write_text(settings or "[auto]")
            with change:
                rows.append((name, *(task.score(task.learn(Path(folder), config=config).rows)["f1"] for task in tasks)))
    print_table(("F1 without", *(f"`{name}`" for name in TASKS)), rows)


if __name__ == "__main__":
    main()
