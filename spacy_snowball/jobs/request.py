"""What the user asked `learn` for. It is kept as `run.json`, so that other commands can take up the run."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any, Self

from ..compute.shards import Shard
from ..corpus.document import Document
from ..corpus.examples import Examples
from ..corpus.reading import read_corpus
from ..errors import SnowballError
from ..mentions.sources import Sources

RUN = "run.json"
FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Request:
    """One relation, and how to learn it."""

    corpus: Sequence[str]
    seeds: Examples
    label: str
    negative_seeds: Sequence[Sequence[str]] = ()
    strategy: str = "auto"
    key: str = "auto"
    types: str | None = None
    min_confidence: float | None = None
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    text_field: str | None = None
    sources: Sources = field(default_factory=Sources)
    language_additions: str = ""
    tag_everything: bool = False
    relationships: bool = False  # also write the peers' relationships.jsonl
    siblings: Sequence[str] = ()  # the folders of all the relations that were learned in the same run

    def documents(self) -> Iterator[Document]:
        return read_corpus(self.corpus, text_field=self.text_field, span_group=self.sources.span_group or None)


@dataclass(frozen=True, kw_only=True)
class SavedRun:
    request: Request
    model: str
    cache: str
    shards: Sequence[Shard]

    def write(self, folder: Path) -> None:
        data = {"format": FORMAT, **asdict(self), "shards": [astuple(shard) for shard in self.shards]}
        (folder / RUN).write_text(json.dumps(data), encoding="utf8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (folder / RUN).is_file():
            raise SnowballError(f"There is no {folder / RUN}. Name the --output folder of `learn` for one relation.")
        try:
            data = json.loads((folder / RUN).read_bytes())
            if (version := data.pop("format")) > FORMAT:
                raise SnowballError(f"it has format {version}, so upgrade spacy-snowball")
            request, seeds = data["request"], data["request"]["seeds"]
            request["seeds"] = Examples(tuple(seeds["columns"]), tuple(map(tuple, seeds["rows"])))
            request["sources"] = Sources.from_data(request["sources"])
            return cls(**data | {"request": Request(**request), "shards": [Shard(*shard) for shard in data["shards"]]})
        except (ValueError, LookupError, TypeError) as error:
            raise SnowballError(f"Cannot read {folder / RUN}: {error}.") from error
