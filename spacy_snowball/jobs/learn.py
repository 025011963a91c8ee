"""`learn`: from a corpus and seeds to a table, a report and a pipeline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..bootstrap.seeds import check_rows
from ..bootstrap.settings import Settings, read_config
from ..bootstrap.training import check_choices
from ..corpus.examples import Examples, read_examples
from ..corpus.files import read_lines
from ..corpus.tables import read_terms
from ..errors import SnowballError, checked_confidence
from ..mentions.sources import Sources
from ..results.answers import ANSWERS, Answers
from ..results.folder import check_output, replacing
from ..results.outcome import Outcome
from .request import Request
from .resources import Resources
from .saving import save, save_joint_model
from .study import Study

Paths = str | Path | Sequence[str | Path]
Seeds = str | Path | Examples | Iterable[Sequence[str]]


def make_request(
    corpus: Paths,
    seeds: Seeds,
    *,
    negative_seeds: Seeds = (),
    label: str | None = None,
    strategy: str = "auto",
    key: str = "auto",
    types: str | None = None,
    min_confidence: float | None = None,
    config: str | Path | None = None,
    text_field: str | None = None,
    span_group: str | None = None,
    terms: Mapping[str, str | Path] | None = None,
    language_file: str | Path | None = None,
    tag_everything: bool = False,
    relationships: bool = False,
) -> Request:
    """Read the small files and check the choices, before any long work. The options are the command's."""
    check_choices(strategy, key)
    examples = _examples(seeds)
    denied = _examples(negative_seeds) if negative_seeds else None
    if denied and denied.header_may_be_a_row:  # A header that is taken for a row matches nothing, and does no harm.
        denied = denied.with_header_as_row()
    settings = read_config(Path(config)) if config else {}
    Settings.from_sections(settings)
    lists = tuple((name, tuple(read_terms(Path(path)))) for name, path in (terms or {}).items())
    return Request(
        corpus=[str(source) if source == "-" else str(Path(source).absolute()) for source in as_list(corpus)],
        seeds=examples,
        negative_seeds=check_rows(denied.rows if denied else (), len(examples.columns)),
        label=label or "_".join(examples.columns).upper().replace(" ", "_").replace("ARG1_ARG2", "RELATION"),
        strategy=strategy,
        key=key,
        types=types,
        min_confidence=checked_confidence(min_confidence),
        settings=settings,
        text_field=text_field,
        sources=Sources(span_group=span_group or "", terms=lists),
        language_additions="".join(read_lines(Path(language_file))) if language_file else "",
        tag_everything=tag_everything,
        relationships=relationships,
    )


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
) -> list[Outcome]:
    """Learn each relation into a folder of its name. If `exclusive`, each one's seeds are the others' negatives."""
    check_output(output)
    learned = []
    with resources.corpus(next(iter(requests.values())).documents()) as corpus:
        for name, request in requests.items():
            check_output(output / name)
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
        if not output.exists() or not any(output.iterdir()):
            with replacing(output):  # The folder is ours from here on, even if the run is killed.
                pass
        outcomes = [save(study, trained, output / name) for name, study, trained in learned]
        save_joint_model(study, output)
    return outcomes


def as_list(paths: Paths) -> Sequence[str | Path]:
    return [paths] if isinstance(paths, str | Path) else paths


def _examples(seeds: Seeds) -> Examples:
    if isinstance(seeds, str | Path):
        return read_examples(Path(seeds))
    if isinstance(seeds, Examples):
        return seeds
    rows = check_rows(seeds)
    return Examples(tuple(f"arg{n + 1}" for n in range(len(rows[0]))), tuple(rows))
