"""A run's record in its output folder, from which other commands take it up, wherever the folder is now."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from ..config import Resources, Settings
from ..corpus.records import Document
from ..errors import SnowballError
from ..execution.shards import Shard
from ..lang.text import checksum
from ..migrations import Data, decode, encode

Request = TypeVar("Request", bound=Settings)
# The lists of paths in a request.
CORPORA = ("corpus", "irrelevant", "expand")


@dataclass
class Provenance:
    """What a corpus must be like to be the one that a run learned from."""

    # Each source as the user typed it, by where it is now. A document's id may be made of that.
    typed: dict[str, str] = field(default_factory=dict)
    checksum: int | None = None  # of the texts, once they have been read

    def watch(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Yield the documents under the ids that they first had, and refuse texts that have changed."""
        prefixes = [(_before_wildcards(now), _before_wildcards(typed)) for now, typed in self.typed.items()]
        total = 0
        for document in documents:
            total += checksum(document.text)
            now, typed = next((pair for pair in prefixes if document.id.startswith(pair[0])), ("", ""))
            yield replace(document, id=str(Path(typed + document.id.removeprefix(now)))) if now else document
        if self.checksum not in (None, total):
            raise SnowballError(
                f"The text in {', '.join(self.typed.values())} has changed since this run learned from it. Run the "
                "command that wrote the folder again: your answers will be kept."
            )
        self.checksum = total


class Record(NamedTuple, Generic[Request]):
    config: Request
    resources: Resources
    provenance: Provenance
    shards: Sequence[Shard]


def encode_record(folder: Path, config: Settings, resources: Resources, provenance: Provenance, **data: Any) -> bytes:
    request = config.model_dump(mode="json")
    typed = {_absolute(one): provenance.typed.get(one, one) for name in CORPORA for one in request.get(name, ())}
    request |= {name: list(map(_absolute, request[name])) for name in CORPORA if name in request}
    model = _absolute(resources.model) if Path(resources.model).is_dir() else resources.model
    place = {"folder": _absolute(folder), "typed": typed, "checksum": provenance.checksum}
    return encode(model=model, cache=_absolute(resources.cache), request=request, **place, **data)


def read_record(
    path: Path, kind: type[Request], cache: str | Path | None = None, jobs: int | None = None
) -> Record[Request]:
    """Return what a run was given. Its own cache is used, unless that is gone or the user names another."""
    if not path.is_file():
        parts = sorted(str(one.parent) for one in path.parent.glob(f"*/{path.name}"))
        cure = f"one relation's folder: {', '.join(parts)}" if parts else "the --output folder of `learn`"
        raise SnowballError(f"There is no {path}. Name {cure}.")

    def load(data: Data) -> Record[Request]:
        data = {"folder": "", "typed": {}, "checksum": None} | data

        def located(source: str) -> str:
            """Prefer what has moved along with the folder."""
            if not (data["folder"] and Path(source).is_absolute() and Path(source).drive == Path(data["folder"]).drive):
                return source
            moved = os.path.normpath(path.parent.absolute() / os.path.relpath(source, data["folder"]))
            return moved if Path(moved).exists() or any(glob.iglob(moved, recursive=True)) else source  # noqa: PTH207

        request, own = data["request"], located(data["cache"])
        request |= {name: list(map(located, request[name])) for name in CORPORA if name in request}
        running = {"cache": cache or (own if Path(own).is_dir() else None), "jobs": jobs}
        return Record(
            kind(**request),
            Resources.among({"model": located(data["model"]), **running}),
            Provenance({located(source): typed for source, typed in data["typed"].items()}, data["checksum"]),
            [Shard(*shard) for shard in data.get("shards", ())],
        )

    return decode(path.read_bytes(), load, path)


def read_again(sources: Sequence[str]) -> Sequence[str]:
    if "-" in sources:
        raise SnowballError("This run read standard input, which cannot be read again. Learn again.")
    if not sources:
        raise SnowballError("This run's texts were passed from Python, and its cache is gone. Learn again.")
    return sources


def _absolute(source: str | Path) -> str:
    return "-" if source == "-" else str(Path(source).expanduser().absolute())


def _before_wildcards(source: str) -> str:
    path = Path(source).expanduser()
    return str(path if path.exists() else Path(*takewhile(lambda part: glob.escape(part) == part, path.parts)))
