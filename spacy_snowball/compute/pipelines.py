"""Load a spaCy pipeline once in each process, and say exactly which one it is."""

import re
import threading
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import SnowballError
from .cache import digest

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEFAULT_MODEL = "en_core_web_sm"
BATCH_CHARACTERS = 10_000
_STOCK_NAME = re.compile(r"[a-z]{2,3}_core_(web|news)_(sm|md|lg|trf)")
_ONE_THREAD_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, slots=True)
class Pipeline:
    """A pipeline by name: small enough to send to a worker. `fingerprint` changes whenever its files do."""

    name: str
    fingerprint: str
    gpu_id: int = -1
    # Whether it is one of spaCy's own trained pipelines, whose components and labels we know.
    is_stock: bool = False

    @classmethod
    def find(cls, name: str, gpu_id: int = -1) -> "Pipeline":
        """Locate an installed package, a folder or `blank:xx`, without loading it."""
        folder = locate(name)
        files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc") if folder else []
        contents = (digest(path.name, path.read_bytes()) for path in files)
        fingerprint = digest(name if folder is None else "", metadata.version("spacy"), *contents)
        return cls(name, fingerprint, gpu_id, is_stock=bool(_STOCK_NAME.fullmatch(name)))

    def shared(self) -> "Language":
        """Return this process's own copy. Do not change or save it: its vocabulary has seen the corpus."""
        return _load_once(self)

    @property
    def language(self) -> str:
        if _STOCK_NAME.fullmatch(self.name) or self.name.startswith("blank:"):
            return self.name.removeprefix("blank:").partition("_")[0]
        return self.shared().lang or "xx"

    def annotate(self, texts: Iterable[str], components: Collection[str]) -> Iterator["Doc"]:
        """Yield each text as a Doc, valid until the next. A stock pipeline runs only what the components need."""
        nlp = self.shared()
        needed = needed_by(nlp, components) if self.is_stock or "parser" in components else nlp.pipe_names
        ours = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory.startswith("snowball_")]
        unused = [name for name in nlp.pipe_names if name not in needed or name in ours]
        with _ONE_THREAD_AT_A_TIME, nlp.memory_zone():
            for batch in _batches(texts):
                yield from nlp.pipe(batch, disable=unused, batch_size=len(batch))

    def fresh(self) -> "Language":
        import spacy

        if self.gpu_id >= 0:
            try:
                spacy.require_gpu(self.gpu_id)
            except ValueError as error:
                raise SnowballError(f"Cannot use GPU {self.gpu_id}: {error}") from error
        try:
            return spacy.load(self.name)
        except SnowballError:
            raise
        except (OSError, ValueError, ImportError) as error:
            raise SnowballError(f"Cannot load the pipeline {self.name!r}: {error}") from error


def needed_by(nlp: "Language", components: Collection[str]) -> list[str]:
    """Return those of the components that the pipeline has, with the embedding layers that they listen to."""
    return [
        name
        for name, pipe in nlp.pipeline
        if name in components or any(listener in components for listener in getattr(pipe, "listening_components", ()))
    ]


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Batch by length, not by count: a model's memory grows with the characters that it sees at once."""
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@cache
def _load_once(pipeline: Pipeline) -> "Language":
    from thinc.api import use_ops

    if pipeline.gpu_id >= 0:
        return pipeline.fresh()
    with use_ops("numpy", use_blis=False):  # NumPy's own BLAS is a third faster on spaCy's small layers.
        return pipeline.fresh()


def locate(name: str) -> Path | None:
    if name.startswith("blank:"):
        return None
    if name.isidentifier() and (spec := util.find_spec(name)) and spec.origin:
        return Path(spec.origin).parent
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    raise SnowballError(
        f"{name!r} is neither an installed spaCy pipeline nor a folder that holds one. "
        f"To get one of spaCy's own, run: python -m spacy download {name if name.isidentifier() else DEFAULT_MODEL}"
    )
