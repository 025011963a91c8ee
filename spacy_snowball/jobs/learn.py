"""`learn`: from a corpus and seeds to a table, a report and a pipeline."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..errors import SnowballError
from ..results.answers import ANSWERS, Answers
from ..results.folder import check_output, claim
from ..results.outcome import Outcome
from .request import Request
from .resources import Resources
from .saving import save, save_joint_model
from .study import Study

# A relation's name is also that of a folder and of a component.
_NAME, _TAKEN = re.compile(r"\w[\w-]*"), ("model", "names")


@contextmanager
def opened(request: Request, resources: Resources, output: Path | None = None) -> Iterator[Study]:
    """Read and tag the corpus. Answers in `output` are honoured."""
    answers = Answers(output / ANSWERS, len(request.seeds.columns)) if output else None
    resources.pipeline()  # A missing one is better reported before the corpus is read.
    with resources.corpus(request.documents()) as corpus:
        yield Study(corpus, request, resources, answers)


def learn_relation(request: Request, output: Path, resources: Resources) -> Outcome:
    check_output(output)
    with opened(request, resources, output) as study:
        trained = study.train()
        trained.require_progress(request.min_confidence, new_rows=not study.answers)
        return save(study, trained, output)


def learn_relations(
    requests: Mapping[str, Request], output: Path, resources: Resources, exclusive: bool
) -> dict[Path, Outcome]:
    """Learn each relation into a folder of its name. If `exclusive`, each one's seeds are the others' negatives."""
    for name in requests:
        if not _NAME.fullmatch(name) or name.lower() in _TAKEN:
            raise SnowballError(f"A relation cannot be called {name!r}. Name it with --seeds NAME=FILE.")
        check_output(output / name)
    check_output(output)
    learned = []
    with resources.corpus(next(iter(requests.values())).documents()) as corpus:
        for name, request in requests.items():
            width = len(request.seeds.columns)
            others = [row for other in requests.values() if other is not request for row in other.seeds.rows]
            denied = [*request.negative_seeds, *(row for row in others if exclusive and len(row) == width)]
            request = replace(request, negative_seeds=denied, siblings=list(requests))
            try:
                study = Study(corpus, request, resources, Answers(output / name / ANSWERS, width))
                trained = study.train()
                trained.require_progress(request.min_confidence, new_rows=not study.answers)
            except SnowballError as error:
                raise SnowballError(f"{name}: {error}") from error
            learned.append((name, study, trained))
        claim(output)
        outcomes = {output / name: save(study, trained, output / name) for name, study, trained in learned}
        save_joint_model(study, output)
    return outcomes
