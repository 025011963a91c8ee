"""A run, and its record in the output folder, from which other commands take it up."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from ..config import Resources, Settings
from ..errors import SnowballError
from ..execution.shards import Shard
from ..migrations import Data, decode, encode
from ..output.answers import Answer, Answers
from ..output.folder import ANSWERS, replacing
from ..output.outcome import Outcome

Request = TypeVar("Request", bound=Settings)
Fitted = TypeVar("Fitted")


class Run(ABC, Generic[Request, Fitted]):
    """A corpus made ready to be learned from, again and again, with the answers in its output folder."""

    record: ClassVar[str]  # the file's name
    config: Request

    def __init__(self, folder: Path, resources: Resources, width: int | None = None) -> None:
        self.folder, self.resources = folder, resources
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

    def _write_record(self, scratch: Path, corpora: Iterable[str], **data: Any) -> None:
        """`corpora` are the config's lists of paths, which must be found again from any working folder."""
        request = self.config.model_dump(mode="json")
        request |= {name: _absolute(request[name]) for name in corpora}
        model, cache = _absolute([self.resources.model, self.resources.cache])
        model = model if Path(model).is_dir() else self.resources.model
        (scratch / self.record).write_bytes(encode(model=model, cache=cache, request=request, **data))


def read_record(
    path: Path, kind: type[Request], cache: str | Path | None = None, jobs: int | None = None
) -> tuple[Request, Resources, list[Shard]]:
    """Return what a run was given. Its own cache is used, unless that is gone or the user names another."""
    if not path.is_file():
        parts = sorted(str(one.parent) for one in path.parent.glob(f"*/{path.name}"))
        cure = f"one relation's folder: {', '.join(parts)}" if parts else "the --output folder of `learn`"
        raise SnowballError(f"There is no {path}. Name {cure}.")

    def load(data: Data) -> tuple[Request, Resources, list[Shard]]:
        own = data["cache"] if Path(data["cache"]).is_dir() else None
        resources = Resources.among({"model": data["model"], "cache": cache or own, "jobs": jobs})
        return kind(**data["request"]), resources, [Shard(*shard) for shard in data.get("shards", ())]

    return decode(path.read_bytes(), load, path)


def read_again(sources: Sequence[str]) -> Sequence[str]:
    if "-" in sources:
        raise SnowballError("This run read standard input, which cannot be read again. Learn again.")
    if not sources:
        raise SnowballError("This run's texts were passed from Python, and its cache is gone. Learn again.")
    return sources


def _absolute(sources: Iterable[str | Path]) -> list[str]:
    return ["-" if source == "-" else str(Path(source).expanduser().absolute()) for source in sources]
