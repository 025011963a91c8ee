"""The `learn` and `annotate` commands."""

from typing import Annotated

from typer import Option

from ..errors import SnowballError
from . import options as o


def learn(
    corpus: o.Corpus,
    output: o.Output,
    seeds: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]FILE",
            help="A table of example rows, whose header names the arguments. Repeat it for several relations.",
        ),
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
    from ..jobs.learn import learn_relation, learn_relations
    from ..jobs.request import Request, Seeds, make_request
    from ..jobs.resources import Resources
    from .summary import busy, print_summary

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
    files = o.named_files(seeds, "--seeds")
    if label and len(files) > 1:
        raise SnowballError("--label names one relation. Name each of several with --seeds NAME=FILE.")
    if exclusive and len(files) < 2:
        raise SnowballError("--exclusive is for several relations. For one, give false rows with --negative-seeds.")
    resources = Resources(model=model, cache=cache, jobs=jobs, scheduler=scheduler, gpu_id=gpu_id)
    with busy("Learning"):
        if len(files) > 1:
            requests = {name: request(path, name.upper()) for name, path in files.items()}
            outcomes = learn_relations(requests, output, resources, exclusive)
        elif seeds:
            ((name, path),) = files.items()
            label = label or (None if path == seeds[0] else name.upper())
            outcomes = {output: learn_relation(request(path, label), output, resources)}
        else:
            outcomes = {output: learn_relation(request(parse_examples(seed or ()), label), output, resources)}
    for folder, outcome in outcomes.items():
        print_summary(outcome, folder)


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
    from ..jobs.learn import opened
    from ..jobs.request import make_request
    from ..jobs.resources import Resources

    request = make_request(corpus, seeds, types=types, text_field=text_field, tag_everything=tag_everything)
    with opened(request, Resources(model=model, cache=cache, jobs=jobs, scheduler=scheduler, gpu_id=gpu_id)) as study:
        print(f"{len(study.sightings.candidates):,} candidate statements of {study.schema} are in the cache, {cache}.")
