"""The commands that read a corpus: `learn`, `extract`, `annotate`, `compare`, `roles learn` and `collect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..collect.settings import Filters, Limits
from ..config import ExtractOptions, LearnOptions, ReaderOptions, Resources, RolesOptions, named_files
from ..corpus.examples import parse_examples
from ..corpus.tables import read_terms
from ..errors import SnowballError
from .options import CorpusArgument, ModelArgument, OutputOption, SeedsOption, with_options
from .terminal import busy, print_scores, print_summaries, say


@with_options()
def learn(
    corpus: CorpusArgument,
    output: OutputOption,
    options: LearnOptions,
    resources: Resources,
    seeds: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]FILE",
            help="A table of example rows, whose header names the arguments. Repeat it for several relations.",
        ),
    ] = None,
    seed: Annotated[list[str] | None, Option(metavar="A,B", help="One example row. May be repeated.")] = None,
    exclusive: Annotated[bool, Option("--exclusive", help="Each relation's seeds are false of the others.")] = False,
) -> None:
    """Learn a table, and a pipeline that fills it, from text and a few example rows."""
    from ..runs.relations import learn_relation, learn_relations, read_run_config

    if bool(seeds) == bool(seed) and (seeds or not options.meaning):
        raise SnowballError("Give the examples in one way: as a file with --seeds, or as rows with --seed 'A,B'.")
    files = named_files(seeds, "--seeds")
    if options.label and len(files) > 1:
        raise SnowballError("--label names one relation. Name each of several with --seeds NAME=FILE.")
    if options.meaning and len(files) > 1:
        raise SnowballError("--meaning describes one relation. Learn each of several in a run of its own.")
    if exclusive and len(files) < 2:
        raise SnowballError("--exclusive is for several relations. For one, give false rows with --negative-seeds.")

    configs = {}
    for name, path in files.items():
        is_named = len(files) > 1 or [path] != seeds
        label = options.label or (name.upper() if is_named else "")
        configs[name] = read_run_config(corpus, path, options.model_copy(update={"label": label}))
    with busy("Learning"):
        if len(configs) > 1:
            results = learn_relations(configs, output, resources, exclusive)
        else:
            (config,) = configs.values() or [read_run_config(corpus, parse_examples(seed) if seed else None, options)]
            results = {output: learn_relation(config, output, resources)}
    print_summaries(results)


@with_options()
def extract(
    model: ModelArgument, corpus: CorpusArgument, output: OutputOption, options: ExtractOptions, resources: Resources
) -> None:
    """Apply a learned model to other text."""
    from ..runs.extract import extract_to_folders

    print_summaries(extract_to_folders(corpus, output, options, resources))


@with_options(
    "negative_seeds",
    "label",
    "strategy",
    "key",
    "min_confidence",
    "config",
    "relationships",
    *ReaderOptions.model_fields,
)
def annotate(corpus: CorpusArgument, seeds: SeedsOption, options: LearnOptions, resources: Resources) -> None:
    """Tag a corpus and fill the cache, so that `learn` starts warm."""
    from ..runs.relations import opened, read_run_config

    with opened(read_run_config(corpus, seeds, options), resources.cache, resources) as run:
        count = len(run.trainer.pair({}).statements)
    echo(f"{count:,} candidate statements of {run.trainer.schema} are in the cache, {resources.cache}.")


@with_options("strategy", "min_confidence", "relationships")
def compare(
    corpus: CorpusArgument,
    seeds: SeedsOption,
    gold: Annotated[Path, Option(help="A table of true rows, with the seeds' columns.", show_default=False)],
    output: OutputOption,
    options: LearnOptions,
    resources: Resources,
) -> None:
    """Score every strategy on one tagging of the corpus, and plot recall and precision."""
    from ..evaluation.tables import compare_strategies
    from ..runs.relations import read_run_config

    scores = compare_strategies(read_run_config(corpus, seeds, options), gold, output, resources)
    print_scores("plain", {strategy: one.plain for strategy, one in scores.items()})
    print_scores("Ideal, all gold keys", {strategy: one.listed for strategy, one in scores.items()})
    say(f"Open {output / 'comparison.html'}", "bold green")


@with_options()
def learn_roles_command(
    corpus: CorpusArgument,
    classes: Annotated[Path, Option(help="A table with the columns class, extract and words.", show_default=False)],
    output: OutputOption,
    options: RolesOptions,
    resources: Resources,
) -> None:
    """Learn role patterns from texts marked relevant or not, and a few example words for each class."""
    from ..roles.inputs import read_classes
    from ..runs.roles import RolesConfig, RolesRun

    run = RolesRun(RolesConfig(corpus=corpus, classes=read_classes(classes), **options.model_dump()), output, resources)
    print_summaries({output: run.save(run.fit(list(run.answers)))})


@with_options()
def collect(
    output: Annotated[Path, Option(help="The .jsonl file to write.")],
    filters: Filters,
    limits: Limits,
    files: Annotated[list[str] | None, Argument(help="Files, folders or globs to search.")] = None,
    actors: Annotated[Path | None, Option(help="A file of terms, one a line.")] = None,
    actions: Annotated[Path | None, Option(help="A file of terms; each is paired with each actor.")] = None,
    urls: Annotated[Path | None, Option(help="A file of URLs to fetch, one a line.")] = None,
    searxng: Annotated[str | None, Option(help="The URL of a SearXNG instance to search the web with.")] = None,
    text_field: Annotated[str | None, Option(help="The field or column of the files that holds the text.")] = None,
    sites: Annotated[
        list[str] | None, Option("--site", help="Keep only this site and its subdomains. Repeatable.")
    ] = None,
    url_words: Annotated[
        list[str] | None, Option("--exclude-url", help="Drop URLs that contain this word. Repeatable.")
    ] = None,
    max_documents: Annotated[int | None, Option(min=1, help="Stop once this many are kept.")] = None,
) -> None:
    """Gather a corpus from local files, a list of URLs or a web search."""
    from ..collect.gathering import Sources, gather
    from ..collect.queries import cross

    actor_terms, action_terms, addresses = (read_terms(path) if path else [] for path in (actors, actions, urls))
    queries = cross(actor_terms, action_terms)
    sources = Sources(queries=queries, files=files or (), text_field=text_field, urls=addresses, searxng=searxng)
    summary = gather(sources, output, filters, limits, max_documents)
    echo(f"Kept {summary.kept:,} of {summary.kept + summary.dropped.counts.total():,} documents in {output}.")
    for line in summary.dropped.lines():
        echo(f"  {line}")
