"""The commands that work on a run's output: `review`, `serve`, `evaluate`, `export` and `package`."""

import json
import signal
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, echo

from ..errors import SnowballError
from ..output.answers import UNDO, YES
from .options import FolderArgument, JobsOption, ModelArgument, MovedCacheOption, OutputOption
from .terminal import (
    CONTROLS,
    QUIT,
    SKIP,
    YES_OR_NO,
    ask,
    busy,
    describe_row,
    numbered,
    print_scores,
    print_summaries,
    say,
)

if TYPE_CHECKING:
    from ..evaluation.tables import Sample
    from ..review.questions import Question
    from ..review.session import Review

QUESTIONS_FOR_GOLD = 50


def review(
    folder: FolderArgument,
    gold: Annotated[Path | None, Option(help="A complete table of true rows, to answer in your place.")] = None,
    questions: Annotated[int | None, Option(min=0, help="Stop after so many. With --gold: 50.")] = None,
    jobs: JobsOption = None,
    cache: MovedCacheOption = None,
) -> None:
    """Answer the questions that would change the table most, and bring the table and the model up to date."""
    from ..review.session import Review

    with Review(folder, wait=gold is not None, cache=cache, jobs=jobs) as session:
        if gold:
            with busy("Answering"):
                session.answer_from_gold(gold, QUESTIONS_FOR_GOLD if questions is None else questions)
        else:
            with busy("Learning"):
                session.question()  # Only the first has to be waited for.
            _converse(session, questions)
        with busy("Your answers are saved. Updating the table"):
            result = session.save()
    print_summaries({folder: result})


def serve(
    folder: FolderArgument,
    port: Annotated[int, Option(min=0, max=65535, help="The port on this machine; 0 for any that is free.")] = 8765,
    jobs: JobsOption = None,
    cache: MovedCacheOption = None,
) -> None:
    """Review in a browser: mark rows and patterns, join names, and see the table change."""
    from ..review.server import listening
    from ..review.session import Review

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Review(folder, wait=False, cache=cache, jobs=jobs) as session:
        with listening(session, port) as server:
            say(f"Open http://{server.host}:{server.port}/ and stop this with Ctrl-C.", "bold green")
            server.serve_forever()
        if session.answers.path.exists():
            with busy("Your answers are saved. Updating the table"):
                print_summaries({folder: session.save()})


def _converse(session: "Review", limit: int | None) -> None:
    answered: list[Question] = []
    again: list[Question] = []  # Questions that an undo has reopened, the next one last.
    while len(answered) != limit and (question := again.pop() if again else session.question()):
        title, names = {
            "row": ("is this row true?", session.columns),
            "pattern": ("does this wording state the relation?", ("pattern",)),
            "same": ("are these names of one thing?", ("name", "name")),
        }[question.kind]
        if question.role:
            title = f"does this pattern give the role {question.role}? A number gives it another."
        text, choices = describe_row(names, question.subject), numbered(session.roles) | YES_OR_NO
        choice = ask(text, question.evidence, choices, title=f"Question {len(answered) + 1}: {title}")
        if choice == QUIT:
            return
        if choice == SKIP:
            session.skip(question)
        elif choice != UNDO:
            session.answer(question, choice)
            answered.append(question)
        elif answered:
            session.undo(answered[-1])
            again += [question, answered.pop()]
        else:
            say("There is nothing to undo. Earlier answers are in answers.csv, which you can edit.")
            again.append(question)


def evaluate(
    folder: FolderArgument,
    gold: Annotated[Path | None, Option(help="A table of true rows. Without it, you judge a random sample.")] = None,
    key: Annotated[str, Option(metavar="auto|first|second", help="The argument to look rows up by.")] = "auto",
    similarity: Annotated[
        float, Option(min=0.1, max=1, help="With --gold: how alike two names must be. 1 wants the same words.")
    ] = 0.8,
    as_json: Annotated[bool, Option("--json", help="With --gold: print one JSON line for each score.")] = False,
    sample: Annotated[int, Option(min=1, help="Without --gold: how many rows to judge.")] = 100,
    random_seed: Annotated[int, Option(help="Without --gold: draws another sample.")] = 0,
    jobs: JobsOption = None,
    cache: MovedCacheOption = None,
) -> None:
    """Score a table against true rows, or judge a random sample of it."""
    from ..evaluation.metrics import evaluate_fills
    from ..evaluation.tables import Sample, evaluate_table
    from ..roles.fills import is_roles_folder

    if as_json and (gold is None or is_roles_folder(folder)):
        raise SnowballError("--json prints the scores of a relation's table, and needs --gold.")
    if is_roles_folder(folder):
        if gold is None:
            raise SnowballError("Fills are scored against answer keys. Give --gold, a corpus with a `roles` field.")
        by_role = evaluate_fills(folder, gold)
        print_scores("role", by_role)
        say(f"Mean F1: {sum(score.f1 or 0 for score in by_role.values()) / len(by_role):.3f}")
        return
    if gold is None:
        _judge(Sample(folder, sample, random_seed, key))
        return
    evaluation = evaluate_table(folder, gold, key=key, similarity=similarity, cache=cache, jobs=jobs)
    scores = evaluation.scores
    if as_json:
        for metric, level, score in scores.lines():
            shares = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
            echo(json.dumps({"metric": metric, "occurrences": level, **shares, **asdict(score)}))
    else:
        levels = {f"Ideal, {level}+ occurrences": score for level, score in scores.levels.items()}
        print_scores("metric", {"plain": scores.plain, "Ideal, all gold keys": scores.listed, **levels})
        say("Plain judges every row, and so takes the gold as complete.")
        say(f"Ideal judges only the most confident row for each {evaluation.key} in the gold.")
        say(f"Rows that you gave ({evaluation.given:,}) are left out of the table and the gold.")
    if evaluation.why_no_levels:
        echo(f"There are no levels of occurrence: {evaluation.why_no_levels}", err=True)


def _judge(sample: "Sample") -> None:
    choices = {"y": YES, **numbered(sample.errors), **CONTROLS}
    skipped: set[int] = set()
    while pending := set(range(len(sample.rows))) - sample.verdicts().keys() - skipped:
        number = min(pending)
        row = sample.rows[number]
        title = f"Row {number + 1} of {len(sample.rows)}: do the sentences state this? If not, what is wrong?"
        choice = ask(describe_row(sample.columns, row.cells), sample.evidence.get(row.cells, ()), choices, title=title)
        if choice == QUIT:
            break
        if choice == SKIP:
            skipped.add(number)
        elif choice == UNDO:
            sample.answers.undo()
        else:
            sample.judge(row, choice)
    _print_estimate(sample)


def _print_estimate(sample: "Sample") -> None:
    from ..evaluation.metrics import wilson_interval

    counts = Counter(sample.verdicts().values())
    right, judged = counts[YES], counts.total()
    if not judged:
        raise SnowballError("No row was judged. Answer in a terminal, or give a table of true rows with --gold.")
    totals = {"Precision": judged}
    if 0 < counts[sample.errors[sample.key]] < judged:  # Nobody looks up a key that is junk.
        totals[f"For look-ups by {sample.columns[sample.key]}"] = judged - counts[sample.errors[sample.key]]
    say("")
    for name, total in totals.items():
        low, high = wilson_interval(right, total)
        say(f"{name}: {right / total:.0%} ({right} of {total}; 95% interval {low:.0%} to {high:.0%})")
    for error in dict.fromkeys([*sample.errors, *counts]):
        if error != YES:
            say(f"  {error}: {counts[error]}")
    if left := len(sample.rows) - judged:
        say(f"Rows not yet judged: {left}. Run the same command to go on.")
    say(f"Your verdicts are in {sample.answers.path}.")


def export(
    folder: FolderArgument,
    output: Annotated[Path, Option("--output", "-o", help="The file to write.", show_default=False)],
    file_format: Annotated[
        str | None, Option("--format", metavar="docbin|prodigy", help="Default: by the suffix, .spacy or .jsonl.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")] = False,
    jobs: JobsOption = None,
    cache: MovedCacheOption = None,
) -> None:
    """Write the accepted mentions, with hard negatives, as training data."""
    from ..runs.export import export_training_data

    sentences = export_training_data(folder, output, file_format, overwrite=overwrite, cache=cache, jobs=jobs)
    accepted, rejected = sum(len(one.accepted) for one in sentences), sum(len(one.rejected) for one in sentences)
    echo(f"Wrote {len(sentences):,} sentences, with {accepted:,} relations and {rejected:,} negatives, to {output}.")


def package(
    model: ModelArgument,
    output: OutputOption,
    name: Annotated[str | None, Option(help="The package's name, to which spaCy adds the language.")] = None,
    version: Annotated[str | None, Option(help="The package's version.")] = None,
) -> None:
    """Build a learned model into a wheel that pip installs."""
    from ..pipeline.saved import build_package

    echo(f"Built {build_package(model, output, name, version)}")
