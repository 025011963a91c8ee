"""The commands, as functions. `config.py` describes the options."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from .config import DEFAULT_CACHE, DEFAULT_MODEL, ExtractOptions, Key, LearnOptions, Resources
from .corpus.examples import Seeds, as_examples
from .corpus.memory import Corpus, Texts, files_or_texts
from .output.outcome import Outcome
from .runs.extract import extract_all, extract_to_folders
from .runs.relations import learn_relation, read_run_config


def learn(
    corpus: Corpus,
    seeds: Seeds | None = None,
    output: str | Path | None = None,
    *,
    columns: Sequence[str] | None = None,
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
) -> Outcome:
    """Learn a table from files or texts and return it. With an `output`, also write it there."""
    given = locals() | {"model": str(model)}
    source = files_or_texts(corpus)
    files, texts = ([], source) if isinstance(source, Texts) else (source, None)
    request = read_run_config(files, as_examples(seeds, columns), LearnOptions.among(given))
    return learn_relation(request, None if output is None else Path(output), Resources.among(given), texts)


def extract(
    model: str | Path,
    corpus: Corpus,
    output: str | Path | None = None,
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
) -> list[Outcome]:
    """Apply a saved model to a corpus, and return each relation's table, or the fills."""
    given = locals() | {"model": str(model)}
    source, options, resources = files_or_texts(corpus), ExtractOptions.among(given), Resources.among(given)
    if output is None:
        return list(extract_all(source, options, resources).values())
    return list(extract_to_folders(source, Path(output), options, resources).values())
