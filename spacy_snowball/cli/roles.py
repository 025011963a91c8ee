"""`roles learn`, and the part of `evaluate` and `review` that concerns roles."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from . import options as o

app = Typer(help="Learn patterns that fill roles in each document.", no_args_is_help=True)

ADDED_PATTERNS = 50  # as in `roles.expansion`, which --help must not wait to import


@app.command()
def learn(
    corpus: o.Corpus,
    classes: Annotated[Path, Option(help="A table with the columns class, extract and words.", show_default=False)],
    output: o.Output,
    irrelevant: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="Irrelevant texts, if the documents carry no marks.")
    ] = None,
    keys: Annotated[bool, Option("--keys", help="Also learn from the answer keys in the `roles` field.")] = False,
    expand: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="Unmarked text on the topic, in which to find more patterns.")
    ] = None,
    added_patterns: Annotated[int, Option(min=0, help="The most that --expand adds to a role.")] = ADDED_PATTERNS,
    min_confidence: Annotated[float | None, Option(help="The least confidence of a fill. Default: 0.3.")] = None,
    text_field: o.TextField = None,
    model: o.Model = o.DEFAULT_MODEL,
    jobs: o.Jobs = None,
    cache: o.CacheFolder = o.DEFAULT_CACHE,
    scheduler: o.Scheduler = None,
    gpu_id: o.GpuId = -1,
) -> None:
    """Learn role patterns from texts marked relevant or not, and a few example words for each class."""
    from ..jobs.resources import Resources
    from ..jobs.roles import RolesRequest, RolesRun
    from ..roles.classes import read_classes
    from .summary import print_summary

    request = RolesRequest(
        corpus=corpus,
        classes=read_classes(classes),
        irrelevant=irrelevant or (),
        keys=keys,
        expand=expand or (),
        added_patterns=added_patterns,
        min_confidence=min_confidence,
        text_field=text_field,
    )
    resources = Resources(model=model, cache=cache, jobs=jobs, scheduler=scheduler, gpu_id=gpu_id)
    print_summary(RolesRun(request, output, resources).save(), output)


def evaluate(folder: Path, gold: Path | None) -> None:
    """Print precision, recall and F1 for each role."""
    from rich.console import Console
    from rich.table import Table

    from ..errors import SnowballError
    from ..jobs.fills import evaluate_roles
    from .asking import plain

    if gold is None:
        raise SnowballError("Fills are scored against answer keys. Give --gold, a corpus with a `roles` field.")
    scores = evaluate_roles(folder, gold)
    table = Table("role", "precision", "recall", "F1", "right", "wrong", "gold", box=None, pad_edge=False)
    for role, one in scores.items():
        shares = (f"{share:.3f}" for share in (one.precision, one.recall, one.f1))
        table.add_row(plain(role), *shares, *(f"{count:,}" for count in (one.right, one.wrong, one.gold)))
    table.add_row("mean", "", "", f"{sum(one.f1 for one in scores.values()) / len(scores):.3f}")
    Console().print(table)


def review(
    folder: Path, gold: Path | None = None, limit: int | None = None, cache: Path | None = None, jobs: int | None = None
) -> None:
    """Ask about the best patterns, or answer from `gold`, then learn again with the answers."""
    from rich.console import Console

    from ..jobs.roles import RolesRun
    from ..results.answers import Answer
    from ..roles.marks import read_gold
    from ..roles.review import Question
    from .asking import QUIT, SKIP, UNDO, YES_OR_NO, ask, numbered
    from .summary import print_summary

    keys = read_gold(gold)[0] if gold else None
    run = RolesRun.resume(folder, cache, jobs)
    pending = run.questions()[:limit][::-1]
    answered: list[Question] = []
    console, choices = Console(highlight=False), numbered(run.request.classes.roles) | YES_OR_NO
    while pending:
        question = pending.pop()
        pattern = question.pattern
        if keys:
            verdict = question.verdict_from(keys) or SKIP
        else:
            title = f"{len(pending) + 1:,} to go · {pattern.extractions:,} extractions · RlogF {pattern.rlogf:.2f}"
            text = f'Does "{pattern.text}" give the role {pattern.role}? A number gives it another.'
            verdict = ask(console, text, question.evidence, choices, title=title)
        if verdict == QUIT:
            break
        if verdict == UNDO:
            pending.append(question)
            if answered:
                run.answers.undo()
                pending.append(answered.pop())
        elif verdict != SKIP:
            run.answers.add(Answer("pattern", (pattern.text,), verdict))
            answered.append(question)
    print_summary(run.save(), folder)
