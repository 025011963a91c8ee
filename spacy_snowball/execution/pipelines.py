"""Load a spaCy pipeline once in each process, and say exactly which one it is."""

import hashlib
import re
import threading
from collections.abc import Collection, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import TYPE_CHECKING

from ..config import DEFAULT_MODEL
from ..errors import SnowballError
from .workers import one_blas_thread

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

BATCH_CHARACTERS = 10_000
_STOCK_NAME = re.compile(r"[a-z]{2,3}_core_(web|news)_(sm|md|lg|trf)")
_ONE_THREAD_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, slots=True)
class Pipeline:
    """A pipeline by name: small enough to send to a worker. `fingerprint` changes whenever its files do."""

    name: str
    fingerprint: str
    gpu_id: int = field(default=-1, repr=False)  # What has no repr is no part of a key in the cache.
    # Whether it is one of spaCy's own trained pipelines, whose components and labels we know.
    is_stock: bool = False
    # The full path of a pipeline in a folder, since a worker has another working directory.
    folder: str = field(default="", repr=False)

    @classmethod
    def find(cls, name: str, gpu_id: int = -1) -> "Pipeline":
        """Locate an installed package, a folder or `blank:xx`, without loading it."""
        folder = str(Path(name).absolute()) if locate_pipeline(name) == Path(name) else ""
        return cls(name, _fingerprint(name), gpu_id, bool(_STOCK_NAME.fullmatch(name)), folder)

    def shared(self) -> "Language":
        """Return this process's own copy. Do not change or save it: its vocabulary has seen the corpus."""
        return _load_once(self)

    @property
    def language(self) -> str:
        if _STOCK_NAME.fullmatch(self.name) or self.name.startswith("blank:"):
            return self.name.removeprefix("blank:").partition("_")[0]
        return self.shared().lang or "xx"

    def annotate(self, texts: Iterable[str], components: Collection[str]) -> Generator["Doc", None, None]:
        """Yield each text as a Doc, valid until the next. A stock pipeline runs only what the components need.

        Read to the end, or close the generator: until then no other call can begin.
        """
        nlp = self.shared()
        needed = needed_by(nlp, components) if self.is_stock or "parser" in components else nlp.pipe_names
        ours = own_components(nlp)
        unused = [name for name in nlp.pipe_names if name not in needed or name in ours]
        with _ONE_THREAD_AT_A_TIME, one_blas_thread(), nlp.memory_zone():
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
            return spacy.load(self.folder or self.name)
        except SnowballError:
            raise
        except (OSError, ValueError, ImportError) as error:
            raise SnowballError(f"Cannot load the pipeline {self.name!r}: {error}") from error


def own_components(nlp: "Language") -> list[str]:
    return [name for name in nlp.component_names if nlp.get_pipe_meta(name).factory.startswith("snowball_")]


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

    try:
        is_the_same = _fingerprint(pipeline.folder or pipeline.name) == pipeline.fingerprint
    except SnowballError:
        is_the_same = False
    if not is_the_same:  # Its answers would be cached as another pipeline's.
        raise SnowballError(
            f"The pipeline {pipeline.folder or pipeline.name!r} is missing, or is not the one that this run began "
            "with. On a cluster, every worker needs the same spaCy and the same pipeline, a folder at the same path."
        )
    if pipeline.gpu_id >= 0:
        return pipeline.fresh()
    with use_ops("numpy", use_blis=False):  # NumPy's own BLAS is a third faster on spaCy's small layers.
        return pipeline.fresh()


def _fingerprint(name: str) -> str:
    folder = locate_pipeline(name)
    hasher = hashlib.sha256(f"{metadata.version('spacy')} {'' if folder else name}".encode())
    for path in sorted(folder.rglob("*")) if folder else ():
        if path.is_file() and path.suffix != ".pyc":
            with path.open("rb") as file:
                hasher.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return hasher.hexdigest()


def locate_pipeline(name: str) -> Path | None:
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
