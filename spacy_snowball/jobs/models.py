"""Open a saved pipeline's relations without loading its neural parts."""

from pathlib import Path
from typing import Any

from ..bootstrap.model import Model
from ..compute.pipelines import locate
from ..errors import SnowballError


def model_folder(name: str | Path) -> Path:
    """Return the folder with the `config.cfg` of a saved model, a run's output or an installed package."""
    for folder in (Path(name), Path(name) / "model"):
        if (folder / "config.cfg").is_file():
            return folder
    try:
        return next(locate(str(name)).glob("*/config.cfg")).parent  # type: ignore[union-attr]
    except (SnowballError, StopIteration, AttributeError):
        raise SnowballError(f"{name} is neither a folder that `learn` wrote nor an installed pipeline.") from None


def components(folder: Path) -> dict[str, dict[str, Any]]:
    """Return each component's config, by name."""
    from confection import Config

    config = Config().from_disk(folder / "config.cfg", interpolate=False)
    return {name: config["components"][name] for name in config["nlp"]["pipeline"]}


def read_relations(folder: Path) -> dict[str, tuple[dict[str, Any], Model]]:
    """Return the config and the model of each relation component that has learned something."""
    from ..components.stored import STATE_FILE, decode

    relations: dict[str, tuple[dict[str, Any], Model]] = {}
    for name, config in components(folder).items():
        if config.get("factory") in ("snowball_relations", "snowball_vs", "snowball_smt"):
            state = decode((folder / name / STATE_FILE).read_bytes(), folder / name)
            try:
                relations |= {name: (config, Model.from_data(state))} if state else {}
            except (LookupError, TypeError) as error:
                raise SnowballError(f"{folder / name} is damaged ({error!r}). Learn the model again.") from error
    if not relations:
        raise SnowballError(f"{folder} has no snowball component that has learned anything.")
    return relations
