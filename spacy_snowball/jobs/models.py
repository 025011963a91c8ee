"""Open a saved pipeline without loading its neural parts."""

import filecmp
import json
from collections.abc import Collection
from configparser import Error as ConfigError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..bootstrap.model import Model
from ..components.packaging import TAGGED_BY
from ..components.state import STATE_FILE, Kind, decode
from ..compute.pipelines import Pipeline, locate
from ..errors import SnowballError
from ..mentions.tagger import PARSING
from ..results.folder import MODEL

RELATION_FACTORIES = ("snowball_relations", "snowball_vs", "snowball_smt")
_FIND_NO_ENTITIES = (*PARSING, "tok2vec", "transformer", "senter", "sentencizer", "lemmatizer", "trainable_lemmatizer")


class SavedModel:
    """`name` is a pipeline's folder, the output of a run, or an installed package."""

    def __init__(self, name: str | Path) -> None:
        from confection import Config

        self.folder = _folder_of(name)
        try:
            config = Config().from_disk(self.folder / "config.cfg")
            enabled = [name for name in config["nlp"]["pipeline"] if name not in config["nlp"]["disabled"]]
            self.configs: dict[str, dict[str, Any]] = {name: config["components"][name] for name in enabled}
            self._factories = {name: config["factory"] for name, config in self.configs.items()}
            self._tagged_by = dict(json.loads((self.folder / "meta.json").read_bytes())).get(TAGGED_BY)
        except (ValueError, LookupError, TypeError, ConfigError) as error:
            raise SnowballError(
                f"The config.cfg or meta.json in {self.folder} is damaged. Learn the model again."
            ) from error

    def named(self, factories: Collection[str]) -> list[str]:
        return [name for name, factory in self._factories.items() if factory in factories]

    def learned(self, factories: Collection[str], kind: type[Kind]) -> dict[str, Kind]:
        """Return, by component, what those of the given factories have learned."""
        files = {name: self.folder / name / STATE_FILE for name in self.named(factories)}
        found = {name: one for name, path in files.items() if (one := decode(path.read_bytes(), kind, path.parent))}
        if not found:
            raise SnowballError(f"{self.folder} has no snowball component that has learned anything.")
        return found

    def relations(self) -> dict[str, Model]:
        return self.learned(RELATION_FACTORIES, Model)

    @property
    def has_recogniser(self) -> bool:
        return bool(self._recognisers)

    def pipeline(self, gpu_id: int) -> Pipeline:
        """Prefer the stock pipeline inside this one, if that is installed and unchanged: its work may be cached."""
        with suppress(SnowballError):
            if self._tagged_by and self._is_copy_of(_folder_of(self._tagged_by)):
                return Pipeline.find(self._tagged_by, gpu_id)
        repairs_names = self._recognisers == ["ner"] and bool(self.named(["snowball_names"]))
        return replace(Pipeline.find(str(self.folder), gpu_id), is_stock=repairs_names)

    @property
    def _theirs(self) -> list[str]:
        return [name for name, factory in self._factories.items() if not factory.startswith("snowball_")]

    @property
    def _recognisers(self) -> list[str]:
        return [name for name in self._theirs if self._factories[name] not in _FIND_NO_ENTITIES]

    def _is_copy_of(self, stock: Path) -> bool:
        files = [path.relative_to(self.folder) for name in self._theirs for path in (self.folder / name).rglob("*")]
        files = [path for path in files if (self.folder / path).is_file()]
        equal, _, _ = filecmp.cmpfiles(self.folder, stock, files, shallow=False)
        return len(equal) == len(files) and all((stock / name).is_dir() for name in self._theirs)


def _folder_of(name: str | Path) -> Path:
    for folder in (Path(name), Path(name) / MODEL):
        if (folder / "config.cfg").is_file():
            return folder
    with suppress(SnowballError):
        if (package := locate(str(name))) and (config := next(package.glob("*/config.cfg"), None)):
            return config.parent
    raise SnowballError(f"{name} is neither a folder that `learn` wrote nor an installed pipeline.")
