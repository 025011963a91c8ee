"""The user's answers, in a CSV file that only ever grows, and that the user may edit."""

import csv
import io
import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..corpus.files import encoding_of
from ..corpus.sheets import defuse, restore
from ..errors import SnowballError
from .folder import locked

ANSWERS_FORMAT = "1"
YES, NO, UNDO = "yes", "no", "undo"
_HEADER = ("kind", "verdict", "subject")
_HEADER_LINE = re.compile(rb'(?im)^(?:\xef\xbb\xbf)?"?kind"? *([,;\t]) *"?verdict')
# A line that has a verdict is never taken for a title, however wrong the rest of it is.
_ANSWER = re.compile(rb"(?i)\W*(?:row|pattern|same|sample|format)\W|.*[,;\t]\W*(?:yes|no|undo)\b")


@dataclass(frozen=True, slots=True)
class Answer:
    """A verdict on a subject.

    A "row" is its cells, and "same" is two names: both take yes or no. A "pattern" is its text, and takes yes, no
    or a role. A "sample" is a row's cells, and takes yes or a kind of error.
    """

    kind: str
    subject: tuple[str, ...]
    verdict: str

    def __post_init__(self) -> None:
        # Each answer stays on one line, so that damage to one cannot spread.
        object.__setattr__(self, "subject", tuple(" ".join(cell.split()) for cell in self.subject))
        if self.kind not in ("row", "pattern", "same", "sample"):
            raise SnowballError(f"The kind must be row, pattern or same, but is {self.kind!r}.")
        if not self.verdict or (self.kind in ("row", "same") and self.verdict not in (YES, NO, UNDO)):
            raise SnowballError(f"The verdict must be yes or no, but is {self.verdict!r}.")
        if not self.subject or not all(self.subject):
            raise SnowballError(f"A cell of the subject is missing: {list(self.subject)}.")
        self.check_width({"pattern": 1, "same": 2}.get(self.kind))

    def check_width(self, cells: int | None) -> None:
        if cells not in (None, len(self.subject)):
            raise SnowballError(
                f"A {self.kind!r} answer is about {cells} cell(s), but this has {list(self.subject)}. "
                "Put quotes around text that holds a comma."
            )

    @property
    def question(self) -> tuple[str, ...]:
        """What two answers share if one overrides the other."""
        return (self.kind, *(sorted(self.subject) if self.kind == "same" else self.subject))


class Answers:
    """The answers in a file, which need not exist yet. Iterating gives the latest answer to each question.

    `columns` is the number of cells in a row, where it is known.
    """

    def __init__(self, path: Path, columns: int | None = None) -> None:
        self.path = path
        self.columns = columns
        self._known: tuple[bytes, list[Answer]] = b"", []
        self._history()

    def __iter__(self) -> Iterator[Answer]:
        return iter({answer.question: answer for answer in self._history()}.values())

    def __len__(self) -> int:
        return len({answer.question for answer in self._history()})

    def _history(self) -> list[Answer]:
        """Return the answers that were not taken back. Another process may have added to the file."""
        (data, delimiter), (known, history) = self._load(), self._known
        if data == known:
            return history
        is_longer = data.startswith(known) and known.endswith(b"\n")
        done, history = (len(known.splitlines()), history.copy()) if is_longer else (0, [])
        lines = data.splitlines()
        titles = next((n for n, line in enumerate(lines) if _HEADER_LINE.match(line) or _ANSWER.match(line)), 0)
        for number, line in list(enumerate(lines, 1))[max(done, titles) :]:
            try:
                if answer := self._parse(line, delimiter):
                    _apply(answer, history)
            except SnowballError as error:
                raise SnowballError(f"Line {number} of {self.path}: {error}") from None
        self._known = data, history
        return history

    def verdicts(self, kind: str) -> dict[tuple[str, ...], str]:
        """Return the verdicts of one kind, by subject."""
        return {answer.subject: answer.verdict for answer in self if answer.kind == kind}

    def add(self, answer: Answer) -> None:
        """Record an answer. It is on the disk when this returns."""
        self._check(answer)
        try:
            with locked(self.path.parent, "answers"):
                self._append(answer)
        except OSError as error:
            raise SnowballError(
                f"Could not save this answer to {self.path}: {error.strerror}. The earlier ones are safe."
            ) from error

    def _append(self, answer: Answer) -> None:
        data, delimiter = self._load()
        text = io.StringIO()
        if not data.strip():
            csv.writer(text, lineterminator="\n").writerows([_HEADER, ("format", ANSWERS_FORMAT)])
        elif not data.endswith(b"\n"):
            text.write("\n")
        # With every cell quoted, a line that was cut short shows it.
        writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(map(defuse, (answer.kind, answer.verdict, *answer.subject)))
        with self.path.open("ab") as file:
            file.truncate(len(data))
            file.write(text.getvalue().encode("utf8" if data else "utf-8-sig", errors="replace"))
            file.flush()
            os.fsync(file.fileno())

    def undo(self, answer: Answer | None = None) -> Answer | None:
        """Take back an answer, by default the file's latest, and return it; or None if there is none."""
        if answer := answer or next(reversed(self._history()), None):
            self.add(Answer(answer.kind, answer.subject, UNDO))
        return answer

    def _check(self, answer: Answer) -> Answer:
        answer.check_width(self.columns if answer.kind in ("row", "sample") else None)
        return answer

    def _load(self) -> tuple[bytes, str]:
        """Return the file less any line of ours that a crash cut short, and its delimiter."""
        data = self.path.read_bytes() if self.path.exists() else b""
        if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise SnowballError(f'{self.path} is in UTF-16, so answers cannot be added. Save it as "CSV UTF-8".')
        delimiter = header[1].decode() if (header := _HEADER_LINE.search(data)) else ","
        last = data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :]
        if last.startswith(b'"'):
            try:
                self._parse(last, delimiter)
            except SnowballError:
                data = data.removesuffix(last)
        return data, delimiter

    def _parse(self, line: bytes, delimiter: str) -> Answer | None:
        try:
            text = line.removeprefix(BOM_UTF8).decode(encoding_of(line)).strip()
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
        except UnicodeDecodeError:
            raise SnowballError('This is not UTF-8. Save the file as "CSV UTF-8".') from None
        except csv.Error as error:
            raise SnowballError(f"The quotes do not pair up ({error}).") from None
        while cells and not cells[-1]:  # Spreadsheets pad short lines.
            cells.pop()
        kind, verdict, *subject = map(restore, cells + [""] * (2 - len(cells)))
        kind, verdict = kind.strip().lower(), verdict.strip()
        if kind == "format" and verdict != ANSWERS_FORMAT:
            raise SnowballError(f"This version reads format {ANSWERS_FORMAT}, not {verdict!r}. Upgrade spacy-snowball.")
        if not cells or kind in ("kind", "format") or kind.startswith("#"):
            return None
        if verdict.lower() in (YES, NO, UNDO):
            verdict = verdict.lower()
        return self._check(Answer(kind, tuple(subject), verdict))


def _apply(answer: Answer, history: list[Answer]) -> None:
    if answer.verdict != UNDO:
        history.append(answer)
    elif earlier := [index for index, other in enumerate(history) if other.question == answer.question]:
        del history[earlier[-1]]


def yes_or_no(answers: Iterable[Answer], kind: str) -> dict[Any, bool]:
    """Return the answers of one kind, by subject."""
    return {answer.subject: answer.verdict == YES for answer in answers if answer.kind == kind}
