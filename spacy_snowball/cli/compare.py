"""The `compare` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options as o
from .evaluate import print_scores


def compare(
    corpus: o.Corpus,
    seeds: o.Seeds,
    gold: Annotated[Path, Option(help="A table of true rows, with the seeds' columns.", show_default=False)],
    output: o.Output,
    negative_seeds: o.NegativeSeeds = None,
    label: Annotated[str | None, Option(help="The page's title. Default: from the seeds' header.")] = None,
    key: o.Key = "auto",
    config: o.ConfigFile = None,
    types: o.Types = None,
    span_group: o.SpanGroup = None,
    terms: o.Terms = None,
    text_field: o.TextField = None,
    model: o.Model = o.DEFAULT_MODEL,
    language_file: o.LanguageFile = None,
    tag_everything: o.TagEverything = False,
    jobs: o.Jobs = None,
    cache: o.CacheFolder = o.DEFAULT_CACHE,
    scheduler: o.Scheduler = None,
    gpu_id: o.GpuId = -1,
) -> None:
    """Score every strategy on one tagging of the corpus, and plot recall and precision."""
    from rich.console import Console

    from ..jobs.compare import compare_strategies
    from ..jobs.request import make_request
    from ..jobs.resources import Resources
    from .asking import plain

    request = make_request(
        corpus,
        seeds,
        negative_seeds=negative_seeds or (),
        label=label,
        key=key,
        types=types,
        config=config,
        text_field=text_field,
        span_group=span_group,
        terms=o.term_files(terms),
        language_file=language_file,
        tag_everything=tag_everything,
    )
    resources = Resources(model=model, cache=cache, jobs=jobs, scheduler=scheduler, gpu_id=gpu_id)
    scores = compare_strategies(request, gold, output, resources)
    console = Console(highlight=False)
    print_scores(console, "plain", {strategy: one.plain for strategy, one in scores.items()})
    print_scores(console, "Ideal, all gold keys", {strategy: one.listed for strategy, one in scores.items()})
    console.print(plain(f"Open {output / 'comparison.html'}", "bold green"), soft_wrap=True)
