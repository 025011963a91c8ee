"""The `review` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from . import options as o

if TYPE_CHECKING:
    from ..jobs.review import Review
    from ..results.questions import Question

QUESTIONS_FOR_GOLD = 50


def review(
    folder: o.RunFolder,
    gold: Annotated[Path | None, Option(help="A complete table of true rows, to answer in your place.")] = None,
    questions: Annotated[int | None, Option(min=0, help="Stop after so many. With --gold: 50.")] = None,
    jobs: o.Jobs = None,
    cache: o.MovedCache = None,
) -> None:
    """Answer the questions that would change the table most, and bring the table and the model up to date."""
    from ..jobs.fills import is_roles_folder
    from ..jobs.review import Review
    from . import roles
    from .summary import busy, print_summary

    if is_roles_folder(folder):
        roles.review(folder, gold, questions, cache, jobs)
        return
    with Review(folder, wait=gold is not None, cache=cache, jobs=jobs) as session:
        if gold:
            with busy("Answering"):
                session.answer_from_gold(gold, QUESTIONS_FOR_GOLD if questions is None else questions)
        else:
            with busy("Learning"):
                session.question()  # Only the first has to be waited for.
            _converse(session, questions)
        with busy("Your answers are saved. Updating the table"):
            outcome = session.save()
    print_summary(outcome, folder)


def _converse(session: "Review", limit: int | None) -> None:
    from rich.console import Console

    from .asking import QUIT, SKIP, UNDO, YES, ask, describe_row

    console = Console(highlight=False)
    answered: list[Question] = []
    again: list[Question] = []  # Questions that an undo has reopened, the next one last.
    while len(answered) != limit and (question := again.pop() if again else session.question()):
        if question.kind == "row":
            title, text = "is this row true?", describe_row(session.columns, question.subject)
        elif question.kind == "pattern":
            title, text = "does this wording state the relation?", describe_row(["pattern"], question.subject)
        else:
            title, text = "are these names of one thing?", describe_row(["name", "name"], question.subject)
        choice = ask(console, text, question.evidence, title=f"Question {len(answered) + 1}: {title}")
        if choice == QUIT:
            return
        if choice == SKIP:
            session.skip(question)
        elif choice != UNDO:
            session.answer(question, choice == YES)
            answered.append(question)
        elif answered:
            session.undo()
            again += [question, answered.pop()]
        else:
            console.print("There is nothing to undo. Earlier answers are in answers.csv, which you can edit.")
            again.append(question)
