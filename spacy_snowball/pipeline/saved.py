"""Saved pipelines: write one, open one without loading its neural parts, and build it into a wheel."""

import filecmp
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Mapping
from configparser import Error as ConfigError
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self, TypeVar

from thinc.config import Config

from ..entities.tagger import PARSING
from ..errors import SnowballError, require_extra
from ..execution.pipelines import Pipeline, locate_pipeline, own_components
from ..migrations import decode, encode
from ..output.folder import MODEL, check_output, replacing
from ..relations.model import Model

if TYPE_CHECKING:
    from spacy.language import Language

# The key in meta.json that names the stock pipeline which did the tagging.
TAGGED_BY = "snowball_tagged_by"
STATE_FILE = "state.json"
ROLES_FACTORY = "snowball_roles"


class Storable(Protocol):
    def to_data(self) -> dict[str, Any]: ...

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...


Learned = TypeVar("Learned", bound=Storable)


def encode_state(learned: Storable | None) -> bytes:
    return encode(state=learned and learned.to_data())


def decode_state(stored: bytes, kind: type[Learned], name: object) -> Learned | None:
    """Return what had been learned, if anything."""
    return decode(
        stored, lambda data: None if data["state"] is None else kind.from_data(data["state"]), f"The state of {name}"
    )


class SavedComponent(NamedTuple):
    factory: str
    config: Mapping[str, Any]
    learned: Any = None


def package_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_") or "relations"


def assemble(
    base: Pipeline,
    parts: Mapping[str, SavedComponent],
    *,
    name: str,
    description: str,
    without: Collection[str] = (),
) -> "Language":
    """Return `base`, less the components named in `without` and any of ours that it has, followed by `parts`."""
    nlp = base.fresh()  # The vocabulary of a pipeline that has seen the corpus would give it away.
    for component in {*without, *own_components(nlp)}.intersection(nlp.component_names):
        nlp.remove_pipe(component)
    for component, part in parts.items():
        added: Any = nlp.add_pipe(part.factory, component, config=dict(part.config))
        added.learned = part.learned
    meta = nlp.meta
    credit = f" Built on {nlp.lang}_{meta['name']} {meta['version']} ({meta['author']}, {meta['license']})."
    others = [needed for needed in meta.get("requirements", ()) if not needed.startswith("spacy-snowball")]
    meta.update(
        name=f"snowball_{package_name(name)}",
        version="0.1.0",
        description=description + (credit if meta["license"] else ""),
        requirements=[*others, f"spacy-snowball>={version('spacy-snowball')}"],
        performance={},
        **dict.fromkeys(("author", "email", "url", "license"), ""),
        **{TAGGED_BY: base.name if base.is_stock else ""},
    )
    return nlp


def save_pipeline(nlp: "Language", path: Path, base: Pipeline) -> None:
    """Save it with the licences of the pipeline that it was built on, which `spacy package` then takes along."""
    nlp.to_disk(path)
    with suppress(SnowballError):
        for licence in _folder_of(base.folder or base.name).glob("LICENSE*"):
            shutil.copyfile(licence, path / licence.name)


RELATION_FACTORIES = ("snowball_relations", "snowball_vs", "snowball_smt")
_FIND_NO_ENTITIES = (*PARSING, "tok2vec", "transformer", "senter", "sentencizer", "lemmatizer", "trainable_lemmatizer")


class SavedModel:
    """`name` is a pipeline's folder, the output of a run, or an installed package."""

    def __init__(self, name: str | Path) -> None:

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

    def components(self, factories: Collection[str], kind: type[Learned]) -> dict[str, SavedComponent]:
        """Return, by name, the components of the given factories that have learned something."""
        found = {}
        for name in self.named(factories):
            if learned := decode_state((self.folder / name / STATE_FILE).read_bytes(), kind, self.folder / name):
                config = {key: value for key, value in self.configs[name].items() if key != "factory"}
                found[name] = SavedComponent(self._factories[name], config, learned)
        if not found:
            raise SnowballError(f"{self.folder} has no snowball component that has learned anything.")
        return found

    def relations(self) -> dict[str, SavedComponent]:
        return self.components(RELATION_FACTORIES, Model)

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

    def load(self) -> "Language":
        import spacy

        return spacy.load(self.folder)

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
        if (package := locate_pipeline(str(name))) and (config := next(package.glob("*/config.cfg"), None)):
            return config.parent
    raise SnowballError(f"{name} is neither a folder that `learn` wrote nor an installed pipeline.")


_VERSION = re.compile(r"\d+(\.\d+)*((a|b|rc|\.post|\.dev)\d+)*")


def build_package(model: str | Path, output: Path, name: str | None = None, version: str | None = None) -> Path:
    """Run `spacy package`, and return the wheel. It is built with the installed tools, so no network is needed."""
    require_extra("package", "Building a wheel", "build", "setuptools")
    check_output(output, writes_model=False)
    if name and not package_name(name).isidentifier():
        raise SnowballError(f"--name must start with a letter, but is {name!r}.")
    if version and not _VERSION.fullmatch(version):
        raise SnowballError(f"--version must be like 1.2.0 or 1.2.0rc1, but is {version!r}.")
    source = SavedModel(model).folder.absolute()
    options = [*(("--name", package_name(name)) if name else ()), *(("--version", version) if version else ())]
    with TemporaryDirectory() as scratch, replacing(output) as folder:
        _run("spacy", "package", str(source), scratch, "--build", "none", *options)
        _run("build", "--wheel", "--no-isolation", "--outdir", str(folder), str(next(Path(scratch).iterdir())))
        wheel = next(folder.glob("*.whl")).name
    return output / wheel


def _run(*module_and_arguments: str) -> None:
    """With -P, a build.py in the working folder is not taken for the module."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", *module_and_arguments], capture_output=True, text=True, check=False
    )
    if done.returncode:
        last_lines = "\n".join((done.stdout + done.stderr).strip().splitlines()[-5:])
        raise SnowballError(f"`{' '.join(module_and_arguments[:2])}` failed:\n{last_lines}")
