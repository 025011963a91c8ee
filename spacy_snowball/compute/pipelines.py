"""Load a spaCy pipeline once in each process, and say exactly which one it is."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import SnowballError
from .cache import digest

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_MODEL = "en_core_web_sm"


@dataclass(frozen=True, slots=True)
class Pipeline:
    """A pipeline by name: small enough to send to a worker. `fingerprint` changes whenever its files do."""

    name: str
    fingerprint: str
    gpu_id: int = -1

    @classmethod
    def find(cls, name: str, gpu_id: int = -1) -> "Pipeline":
        """Locate an installed package, a folder or `blank:xx`, without loading it."""
        folder = _folder(name)
        files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc") if folder else []
        contents = (digest(path.name, path.read_bytes()) for path in files)
        return cls(name, digest(name if folder is None else "", metadata.version("spacy"), *contents), gpu_id)

    def shared(self) -> "Language":
        """Return this process's own copy. Do not change or save it: its vocabulary has seen the corpus."""
        return _load_once(self)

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


@cache
def _load_once(pipeline: Pipeline) -> "Language":
    return pipeline.fresh()


def _folder(name: str) -> Path | None:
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
