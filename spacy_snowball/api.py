"""The commands, as functions."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from .jobs.extract import extract as extract_to_folders
from .jobs.learn import learn_relation
from .jobs.request import Paths, Seeds, make_request
from .jobs.resources import Resources
from .results.outcome import Outcome


def learn(corpus: Paths, seeds: Seeds, output: str | Path, **options: Any) -> Outcome:
    """Learn a table, write it to `output` and return it. The options are the command's, with underscores."""
    resources = _take_resources(options)
    return learn_relation(make_request(corpus, seeds, **options), Path(output), resources)


def extract(model: str | Path, corpus: Paths, output: str | Path, **options: Any) -> list[Outcome]:
    """Apply a saved model to a corpus, write to `output` and return each relation's table, or the fills."""
    resources = _take_resources(options)
    return list(extract_to_folders(model, corpus, Path(output), resources, **options).values())


def _take_resources(options: dict[str, Any]) -> Resources:
    return Resources(**{field.name: options.pop(field.name) for field in fields(Resources) if field.name in options})
