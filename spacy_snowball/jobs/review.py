"""`review`: improve a table by answering questions about it."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from ..bootstrap.training import Teaching, Trained
from ..results.answers import Answer
from ..results.folder import MODEL
from ..results.gold import Gold
from ..results.outcome import Outcome
from ..results.questions import Question, Questions
from .evaluate import read_gold_rows
from .models import SavedModel
from .runs import reopened
from .saving import component_name, save, save_joint_model


class Review:
    """Use it in a `with` block. Each answer is saved at once; `save` brings the table and the model up to date.

    With `wait=False`, relearning runs in the background, and a question comes from the latest that is done.
    """

    def __init__(
        self, folder: str | Path, *, wait: bool = True, cache: str | Path | None = None, jobs: int | None = None
    ) -> None:
        self._folder, self._wait = Path(folder), wait
        self._resources = ExitStack()
        self._study = self._resources.enter_context(reopened(self._folder, cache=cache, jobs=jobs))
        self._learner = self._resources.enter_context(ThreadPoolExecutor(1))
        assert self._study.answers is not None
        self.answers = self._study.answers
        self.columns = self._study.request.seeds.columns
        self._skipped: set[tuple[str, ...]] = set()
        self._turn = 0
        self._latest: tuple[Trained, Questions] | None = None
        self._running: Future[tuple[Trained, Questions]] | None = None
        self._submitted: Teaching | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def question(self, *, rows_only: bool = False) -> Question | None:
        """Return the question that is most worth asking now, or None if nothing is in doubt."""
        settled = self._skipped | {answer.question for answer in self.answers}
        return self._caught_up(self._wait)[1].next(self._turn, settled, rows_only)

    def answer(self, question: Question, yes: bool) -> None:
        self.answers.add(Answer(question.kind, question.subject, "yes" if yes else "no"))
        self._turn += 1

    def skip(self, question: Question) -> None:
        self._skipped.add(Answer(question.kind, question.subject, "no").question)
        self._turn += 1

    def undo(self) -> Answer | None:
        """Take back the latest answer, and return it."""
        self._turn = max(self._turn - 1, 0)
        return self.answers.undo()

    def answer_from_gold(self, gold: str | Path, questions: int) -> int:
        """Let a complete table of true rows answer, and return how many questions it was asked."""
        table = Outcome(label="", columns=self.columns, rows=())
        truth = Gold(read_gold_rows(Path(gold), table), self._study.collection.lexicon, similarity=1)
        for asked in range(questions):
            if (question := self.question(rows_only=True)) is None:
                return asked
            self.answer(question, bool(truth.find(question.subject)))
        return questions

    def save(self) -> Outcome:
        outcome = save(self._study, self._caught_up(wait=True)[0], self._folder)
        parent, siblings = self._folder.absolute().parent, self._study.request.siblings
        if siblings and _holds_joint_model(parent, siblings):
            save_joint_model(self._study, parent)
        return outcome

    def _caught_up(self, wait: bool) -> tuple[Trained, Questions]:
        while True:
            if self._running and (wait or self._latest is None or self._running.done()):
                self._latest, self._running = self._running.result(), None
            teaching = self._study.teaching()
            if self._running is None and teaching != self._submitted:
                self._submitted, self._running = teaching, self._learner.submit(self._learn, teaching)
            if self._latest and (self._running is None or not wait):
                return self._latest

    def _learn(self, teaching: Teaching) -> tuple[Trained, Questions]:
        trained = self._study.train(teaching=teaching)
        return trained, Questions(trained, self._study.request.min_confidence)


def _holds_joint_model(parent: Path, names: Sequence[str]) -> bool:
    """The folders may have been moved since, or their parent reused for another run."""
    if not all((folder / MODEL).is_dir() for folder in (parent, *map(parent.joinpath, names))):
        return False
    return list(SavedModel(parent).relations()) == list(map(component_name, names))
