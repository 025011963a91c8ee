"""What the components that learn have in common: how they save, and what they do before `fit`."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Generic, Self

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .state import STATE_FILE, Kind, decode, encode

_is_fitting = ContextVar("is_fitting", default=False)


@contextmanager
def fitting() -> Iterator[None]:
    """Read a fit's Docs in this block: they may be streaming through components that have yet to learn."""
    token = _is_fitting.set(True)
    try:
        yield
    finally:
        _is_fitting.reset(token)


class LearningPipe(Pipe, Generic[Kind]):
    """Only `learned` is saved here. Settings stay in the pipeline's config, where users can override them."""

    name: str
    kind: type[Kind]
    # Not `model`: spaCy would take that for a Thinc model.
    learned: Kind | None = None

    def annotate(self, doc: Doc, learned: Kind) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        if self.learned is not None:
            self.annotate(doc, self.learned)
        elif not _is_fitting.get():
            warnings.warn(f"{self.name!r} has learned nothing, so it finds nothing. Call its fit().", stacklevel=1)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return encode(self.learned)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.learned = decode(data, self.kind, repr(self.name))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, STATE_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, STATE_FILE).read_bytes())
