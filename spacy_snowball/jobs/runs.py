"""Keep a record of a run in its output folder, so that other commands can take it up."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

from ..compute.cache import Cache
from ..compute.shards import Shard, ShardedCorpus
from ..errors import SnowballError
from ..results.answers import ANSWERS, Answers
from .request import Request
from .resources import Resources
from .study import Study

RUN = "run.json"
FORMAT = 1


def write_record(path: Path, resources: Resources, **data: Any) -> None:
    model, cache = absolute([resources.model, resources.cache])
    where = {"model": model if Path(model).is_dir() else resources.model, "cache": cache}
    path.write_text(json.dumps({"format": FORMAT, **where, **data}), encoding="utf8")


@contextmanager
def read_record(path: Path) -> Iterator[dict[str, Any]]:
    """Yield a record's data. Whatever the block finds amiss in it is reported as damage to the file."""
    if not path.is_file():
        parts = sorted(str(one.parent) for one in path.parent.glob(f"*/{path.name}"))
        cure = f"one relation's folder: {', '.join(parts)}" if parts else "the --output folder of `learn`"
        raise SnowballError(f"There is no {path}. Name {cure}.")
    try:
        data = json.loads(path.read_bytes())
        if data["format"] <= FORMAT:
            yield data
            return
    except (ValueError, LookupError, TypeError) as error:
        raise SnowballError(f"{path} is damaged ({error!r}). Learn again: your answers will be kept.") from error
    raise SnowballError(f"{path} has format {data['format']}, but this version reads {FORMAT}. Upgrade spacy-snowball.")


def recorded_resources(data: dict[str, Any], cache: str | Path | None, jobs: int | None) -> Resources:
    """Use the run's own cache, unless it is gone or the user names another."""
    resources = Resources(model=str(data["model"]), jobs=jobs)
    return replace(resources, cache=cache or data["cache"]) if cache or Path(data["cache"]).is_dir() else resources


def absolute(sources: Iterable[str | Path]) -> list[str]:
    return ["-" if source == "-" else str(Path(source).expanduser().absolute()) for source in sources]


def save_run(folder: Path, study: Study) -> None:
    request = asdict(study.request) | {"corpus": absolute(study.request.corpus)}
    write_record(folder / RUN, study.resources, request=request, shards=list(map(astuple, study.corpus.shards)))


def saved_request(folder: Path) -> Request:
    with read_record(folder / RUN) as data:
        return Request.from_data(data["request"])


@contextmanager
def reopened(folder: Path, *, cache: str | Path | None = None, jobs: int | None = None) -> Iterator[Study]:
    """Take up the run in an output folder: from the cache if that still has its text, or else from its corpus."""
    with read_record(folder / RUN) as data:
        request, shards = Request.from_data(data["request"]), [Shard(*shard) for shard in data["shards"]]
        resources = recorded_resources(data, cache, jobs)
    answers = Answers(folder / ANSWERS, len(request.seeds.columns))
    with resources.workers() as workers:
        stored = Cache(Path(resources.cache))
        if all(stored.get(shard.key) is not None for shard in shards):
            corpus = ShardedCorpus(shards, stored, workers)
        elif "-" in request.corpus:
            raise SnowballError(
                f"The corpus came from standard input, and {stored.folder} no longer has it. Learn again."
            )
        else:
            corpus = ShardedCorpus.store(request.documents(), stored, workers)
        yield Study(corpus, request, resources, answers)
