"""`review`: improve a table, or role patterns, by answering questions."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, Self

from ..errors import SnowballError
from ..evaluation.gold import Gold, read_gold_rows
from ..output.answers import NO, YES, Answer
from ..output.outcome import Outcome
from ..roles.fills import is_roles_folder
from ..roles.inputs import read_gold
from ..runs.base import Run
from ..runs.record import read_record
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
        self.answers, self._opened_on = self._run.answers, self._on_record()
        self._learner = self._resources.enter_context(ThreadPoolExecutor(1))
        self._skipped: set[tuple[str, ...]] = set()
        self._turn = 0
        self._latest: tuple[Any, RelationQuestions | RoleQuestions] | None = None
        self._running: tuple[list[Answer], Future] | None = None
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def question(self, *, rows_only: bool = False) -> Question | None:
        """Return the question that is most worth asking now, or None if nothing is in doubt."""
        _, questions = self._latest if self.roles and self._latest else self._caught_up(self._wait)
        return questions.next(self._turn, self._skipped | {answer.question for answer in self.answers}, rows_only)

    def answer(self, question: Question, yes: bool | str) -> None:
        """In place of yes or no, a role pattern can be given one of `roles`."""
        answer = Answer(question.kind, question.subject, yes if isinstance(yes, str) else YES if yes else NO)
        if answer.verdict not in (YES, NO, *self.roles):
            raise SnowballError(
                f"An answer must be one of {', '.join((YES, NO, *self.roles))}, not {answer.verdict!r}."
            )
        self.answers.add(answer)
        self._turn += 1

    def skip(self, question: Question) -> None:
        self._skipped.add(Answer(question.kind, question.subject, NO).question)
        self._turn += 1

    def undo(self, question: Question | None = None) -> Answer | None:
        """Take back the latest answer to a question, or else the file's latest, and return it."""
        self._turn = max(self._turn - 1, 0)
        if question is None:
            return self.answers.undo()
        asked = Answer(question.kind, question.subject, NO).question
        return next((self.answers.undo(answer) for answer in self.answers if answer.question == asked), None)

    @property
    def takes_patterns(self) -> bool:
        """Does an answer about a pattern change anything?"""
        return bool(self.roles) or self._caught_up(wait=False)[0].model.takes_pattern_answers

    def unknown_names(self, names: Iterable[str]) -> list[str]:
        index = self._caught_up(wait=False)[0].occurrences.index
        return [name for name in names if not index.knows(name)]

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

    def outcome(self) -> Outcome:
        """Return the table as all the answers make it, without writing anything."""
        return self._run.outcome(self._caught_up(wait=True)[0])

    def _on_record(self) -> object:
        return read_record(self._run.folder / self._run.record, type(self._run.config)).config

    def save(self) -> Outcome:
        if self._on_record() != self._opened_on:
            raise SnowballError(
                f"{self._run.folder} was learned anew during this review, so it is left as it is. Your answers are "
                "kept: review it again to apply them."
            )
        result = self._run.save(self._caught_up(wait=True)[0])
        self._opened_on = self._on_record()
        if isinstance(self._run, RelationRun):
            self._run.update_joint_model()
        return result

    def _judge(self, gold: Path) -> Callable[[Question], bool | None]:
        if not isinstance(self._run, RelationRun):
            return partial(answer_from_keys, read_gold(gold)[0])
        truth = Gold(read_gold_rows(gold, self.columns), self._run.corpus.lexicon, similarity=1)
        return lambda question: bool(truth.find(question.subject))

    def _caught_up(self, wait: bool) -> tuple[Any, RelationQuestions | RoleQuestions]:
        """Any thread may call this. A failure is raised to those who wait for it, and the next call tries again."""
        while True:
            with self._lock:
                answers = list(self.answers)
                if self._running is None or self._running[0] != answers:
                    if self._running:
                        self._running[1].cancel()  # unless it has begun
                    self._running = answers, self._learner.submit(self._learn, answers)
                _, running = mine = self._running
            if self._latest and not (wait or running.done()):
                return self._latest
            try:
                return running.result()
            except CancelledError:
                continue
            except Exception:
                self._running = None if self._running is mine else self._running
                raise

    def _learn(self, answers: list[Answer]) -> tuple[Any, RelationQuestions | RoleQuestions]:
        fitted = self._run.fit(answers)
        if isinstance(self._run, RolesRun):
            # Answers do not change the ranking of role patterns.
            self._latest = fitted, self._latest[1] if self._latest else RoleQuestions(fitted, self._run.documents)
        else:
            self._latest = fitted, RelationQuestions(fitted, self._run.config.min_confidence)
        return self._latest
