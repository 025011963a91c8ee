"""`review`: improve a table, or role patterns, by answering questions."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Self

from ..evaluation.gold import Gold, read_gold_rows
from ..output.answers import NO, YES, Answer
from ..result import Result
from ..roles.fills import is_roles_folder
from ..roles.inputs import read_gold
from ..runs.base import Run
from ..runs.relations import RelationRun, reopened
from ..runs.roles import RolesRun
from .questions import Question, RelationQuestions, RoleQuestions, answer_from_keys


class Review:
    """Use it in a `with` block. Each answer is saved at once; `save` brings the outputs up to date.

    With `wait=False`, relearning runs in the background, and a question comes from the latest that is done.
    """

    def __init__(
        self, folder: str | Path, *, wait: bool = True, cache: str | Path | None = None, jobs: int | None = None
    ) -> None:
        self._wait, self._resources = wait, ExitStack()
        self._run: Run
        self.columns: tuple[str, ...]
        self.roles: tuple[str, ...]
        if is_roles_folder(Path(folder)):
            self._run = RolesRun.reopened(Path(folder), cache, jobs)
            self.columns, self.roles = (), tuple(self._run.config.classes.roles)
        else:
            self._run = self._resources.enter_context(reopened(Path(folder), cache, jobs))
            self.columns, self.roles = self._run.config.seeds.columns, ()
        self.answers = self._run.answers
        self._learner = self._resources.enter_context(ThreadPoolExecutor(1))
        self._skipped: set[tuple[str, ...]] = set()
        self._turn = 0
        self._latest: tuple[Any, RelationQuestions | RoleQuestions] | None = None
        self._running: Future | None = None
        self._submitted: list[Answer] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def question(self, *, rows_only: bool = False) -> Question | None:
        """Return the question that is most worth asking now, or None if nothing is in doubt."""
        # Answers do not change the ranking of role patterns, so those are learned again only to be saved.
        _, questions = self._latest if self.roles and self._latest else self._caught_up(self._wait)
        return questions.next(self._turn, self._skipped | {answer.question for answer in self.answers}, rows_only)

    def answer(self, question: Question, yes: bool | str) -> None:
        """In place of yes or no, a role pattern can be given one of `roles`."""
        self.answers.add(Answer(question.kind, question.subject, yes if isinstance(yes, str) else YES if yes else NO))
        self._turn += 1

    def skip(self, question: Question) -> None:
        self._skipped.add(Answer(question.kind, question.subject, NO).question)
        self._turn += 1

    def undo(self) -> Answer | None:
        """Take back the latest answer, and return it."""
        self._turn = max(self._turn - 1, 0)
        return self.answers.undo()

    def answer_from_gold(self, gold: str | Path, questions: int) -> int:
        """Let a complete table of true rows, or answer keys, answer. Return how many questions were asked."""
        judge = self._judge(Path(gold))
        for asked in range(questions):
            if (question := self.question(rows_only=True)) is None:
                return asked
            if (yes := judge(question)) is None:
                self.skip(question)
            else:
                self.answer(question, yes)
        return questions

    def save(self) -> Result:
        result = self._run.save(self._caught_up(wait=True)[0])
        if isinstance(self._run, RelationRun):
            self._run.update_joint_model()
        return result

    def _judge(self, gold: Path) -> Callable[[Question], bool | None]:
        if not isinstance(self._run, RelationRun):
            return partial(answer_from_keys, read_gold(gold)[0])
        truth = Gold(read_gold_rows(gold, self.columns), self._run.corpus.lexicon, similarity=1)
        return lambda question: bool(truth.find(question.subject))

    def _caught_up(self, wait: bool) -> tuple[Any, RelationQuestions | RoleQuestions]:
        while True:
            if self._running and (wait or self._latest is None or self._running.done()):
                self._latest, self._running = self._running.result(), None
            if self._running is None and (answers := list(self.answers)) != self._submitted:
                self._submitted, self._running = answers, self._learner.submit(self._learn, answers)
            if self._latest and (self._running is None or not wait):
                return self._latest

    def _learn(self, answers: list[Answer]) -> tuple[Any, RelationQuestions | RoleQuestions]:
        fitted = self._run.fit(answers)
        if isinstance(self._run, RolesRun):
            return fitted, RoleQuestions(fitted, self._run.documents)
        return fitted, RelationQuestions(fitted, self._run.config.min_confidence)
