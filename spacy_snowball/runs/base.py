"""What a run of relations and a run of roles have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from ..config import Resources, Settings
from ..output.answers import Answer, Answers
from ..output.folder import ANSWERS, destination, replacing
from ..output.outcome import Outcome
from .record import Provenance, encode_record

Request = TypeVar("Request", bound=Settings)
Fitted = TypeVar("Fitted")


class Run(ABC, Generic[Request, Fitted]):
    """A corpus made ready to be learned from, again and again, with the answers in its output folder."""

    record: ClassVar[str]  # the file's name
    config: Request

    def __init__(self, folder: Path, resources: Resources, provenance: Provenance, width: int | None = None) -> None:
        self.folder, self.resources, self.provenance = folder, resources, provenance
        self.answers = Answers(folder / ANSWERS, width)

    @abstractmethod
    def fit(self, answers: Sequence[Answer]) -> Fitted: ...

    @abstractmethod
    def outcome(self, fitted: Fitted) -> Outcome: ...

    def save(self, fitted: Fitted) -> Outcome:
        """Replace the run's outputs, all or none."""
        outcome = self.outcome(fitted)
        with replacing(self.folder) as scratch:
            outcome.write(scratch)
        return outcome

    def _write_record(self, scratch: Path, **data: Any) -> None:
        record = encode_record(destination(scratch), self.config, self.resources, self.provenance, **data)
        (scratch / self.record).write_bytes(record)
