"""The commands, as functions. `config.py` describes the options."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from .config import DEFAULT_CACHE, DEFAULT_MODEL, ExtractOptions, Key, LearnOptions, Resources
from .corpus.examples import Seeds
from .result import Result
from .runs.base import Paths, as_list
from .runs.extract import extract_to_folders
from .runs.relations import learn_relation, read_run_config


def learn(
    corpus: Paths,
    seeds: Seeds | None,
    output: str | Path,
    *,
    meaning: str | Sequence[str] = (),
    negative_seeds: Seeds | None = None,
    label: str | None = None,
    strategy: str = "auto",
    key: Key = "auto",
    min_confidence: float | None = None,
    config: str | Path | None = None,
    types: str | None = None,
    symmetric: bool = False,
    regex: Mapping[str, str] | None = None,
    span_group: str | None = None,
    terms: Mapping[str, str | Path] | None = None,
    language_file: str | Path | None = None,
    text_field: str | None = None,
    tag_everything: bool = False,
    relationships: bool = False,
    reader: str | Path | None = None,
    reader_model: str | None = None,
    reads: int | None = None,
    model: str | Path = DEFAULT_MODEL,
    jobs: int | None = None,
    cache: str | Path = DEFAULT_CACHE,
    scheduler: str | None = None,
    gpu_id: int = -1,
) -> Result:
    """Learn a table, write it to `output` and return it."""
    given = locals() | {"model": str(model)}
    return learn_relation(
        read_run_config(corpus, seeds, LearnOptions.among(given)), Path(output), Resources.among(given)
    )


def extract(
    model: str | Path,
    corpus: Paths,
    output: str | Path,
    *,
    min_confidence: float | None = None,
    text_field: str | None = None,
    tag_everything: bool = False,
    relationships: bool = False,
    reader: str | Path | None = None,
    reader_model: str | None = None,
    reads: int | None = None,
    jobs: int | None = None,
    cache: str | Path = DEFAULT_CACHE,
    scheduler: str | None = None,
    gpu_id: int = -1,
) -> list[Result]:
    """Apply a saved model to a corpus, write to `output` and return each relation's table, or the fills."""
    given = locals() | {"model": str(model)}
    return list(
        extract_to_folders(as_list(corpus), Path(output), ExtractOptions.among(given), Resources.among(given)).values()
    )
