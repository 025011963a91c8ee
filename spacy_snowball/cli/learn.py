"""The `learn` and `annotate` commands."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import SnowballError
from . import options as o


def learn(
    corpus: o.Corpus,
    output: o.Output,
    seeds: Annotated[
        list[Path] | None,
        Option(help="A table of example rows, whose header names the arguments. Repeat it for several relations."),
    ] = None,
    seed: Annotated[list[str] | None, Option(metavar="A,B", help="One example row. May be repeated.")] = None,
    negative_seeds: o.NegativeSeeds = None,
    exclusive: Annotated[bool, Option("--exclusive", help="Each relation's seeds are false of the others.")] = False,
    label: Annotated[str | None, Option(help="The relation's name. Default: from the seeds' header.")] = None,
    strategy: Annotated[
        str, Option(metavar="auto|vs|smt|union|intersection|mixture|dipre", help="How to learn.")
    ] = "auto",
    key: o.Key = "auto",
    min_confidence: o.MinConfidence = None,
    config: o.ConfigFile = None,
    relationships: o.Relationships = False,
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
    """Learn a table, and a pipeline that fills it, from text and a few example rows."""
    from ..corpus.examples import parse_examples
    from ..jobs.learn import Seeds, learn_relation, learn_relations, make_request
    from ..jobs.request import Request
    from ..jobs.resources import Resources
    from .summary import print_summary

    def request(examples: Seeds, name: str | None) -> Request:
        return make_request(
            corpus,
            examples,
            negative_seeds=negative_seeds or (),
            label=name,
            strategy=strategy,
            key=key,
            types=types,
            min_confidence=min_confidence,
            config=config,
            text_field=text_field,
            span_group=span_group,
            terms=o.term_files(terms),
            language_file=language_file,
            tag_everything=tag_everything,
            relationships=relationships,
        )

    if bool(seeds) == bool(seed):
        raise SnowballError("Give the examples in one way: as a file with --seeds, or as rows with --seed 'A,B'.")
    resources = Resources(model=model, cache=cache, jobs=jobs, scheduler=scheduler, gpu_id=gpu_id)
    if not seeds or len(seeds) == 1:
        outcome = learn_relation(request(seeds[0] if seeds else parse_examples(seed or ()), label), output, resources)
        print_summary(outcome, output)
        return
    names = [path.name.partition(".")[0] for path in seeds]
    if label or len(set(names) - {"", "model"}) < len(names):
        raise SnowballError(
            "Several relations are named after their seed files. Give those distinct names, and no --label."
        )
    requests = {name: request(path, name.upper()) for name, path in zip(names, seeds, strict=True)}
    for name, outcome in zip(names, learn_relations(requests, output, resources, exclusive), strict=True):
        print_summary(outcome, output / name)


def annotate(
    corpus: o.Corpus,
    seeds: o.Seeds,
    types: o.Types = None,
    text_field: o.TextField = None,
    model: o.Model = o.DEFAULT_MODEL,
    tag_everything: o.TagEverything = False,
    jobs: o.Jobs = None,
    cache: o.CacheFolder = o.DEFAULT_CACHE,
    scheduler: o.Scheduler = None,
    gpu_id: o.GpuId = -1,
) -> None:
    """Tag a corpus and fill the cache, so that `learn` starts warm."""
    from ..jobs.learn import make_request, opened
    from ..jobs.resources import Resources

    request = make_request(corpus, seeds, types=types, text_field=text_field, tag_everything=tag_everything)
    with opened(request, Resources(model=model, cache=cache, jobs=jobs, scheduler=scheduler, gpu_id=gpu_id)) as study:
        print(f"{len(study.sightings.candidates):,} candidate statements of {study.schema} are in the cache, {cache}.")
