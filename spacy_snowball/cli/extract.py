"""The `extract` and `package` commands."""

from typing import Annotated

from typer import Argument, Option

from . import options as o

SavedModel = Annotated[str, Argument(help="DIR/model, or an installed package.", show_default=False)]


def extract(
    model: SavedModel,
    corpus: o.Corpus,
    output: o.Output,
    min_confidence: o.MinConfidence = None,
    relationships: o.Relationships = False,
    text_field: o.TextField = None,
    tag_everything: o.TagEverything = False,
    jobs: o.Jobs = None,
    cache: o.CacheFolder = o.DEFAULT_CACHE,
    scheduler: o.Scheduler = None,
    gpu_id: o.GpuId = -1,
) -> None:
    """Apply a learned model to other text."""
    from ..jobs.extract import extract
    from ..jobs.resources import Resources
    from .summary import print_summary

    outcomes = extract(
        model,
        corpus,
        output,
        Resources(cache=cache, jobs=jobs, scheduler=scheduler, gpu_id=gpu_id),
        min_confidence=min_confidence,
        text_field=text_field,
        tag_everything=tag_everything,
        relationships=relationships,
    )
    for folder, outcome in outcomes.items():
        print_summary(outcome, folder)


def package(
    model: SavedModel,
    output: o.Output,
    name: Annotated[str | None, Option(help="The package's name, to which spaCy adds the language.")] = None,
    version: Annotated[str | None, Option(help="The package's version.")] = None,
) -> None:
    """Build a learned model into a wheel that pip installs."""
    from ..jobs.package import build_package

    print(f"Built {build_package(model, output, name, version)}")
